// Whether answering a request could run a config's code. It records nothing, and in doubt it says yes.
import type { Call } from "../api/context.ts";
import { LocalMachine } from "../base/local-machine.ts";
import type { Machine } from "../base/machine.ts";
import { ownCodeIn } from "../config/disarm.ts";
import { policiesElsewhere } from "../config/elsewhere.ts";
import { inspectPolicy } from "../config/load.ts";
import { hasTrustedAny } from "../config/projects.ts";
import { findUserConfig } from "../config/user-file.ts";
import { areQuickOn } from "../engine/backtracking.ts";
import { mayWatch } from "../engine/watch.ts";
import { stepsOf, testsRules } from "../guard/judge.ts";
import type { GuardOptions } from "../guard/types.ts";
import type { Request } from "./requests.ts";

function reachesCode(call: Call, moment: "before" | "after", machine: Machine): boolean {
  const { policy, configs } = inspectPolicy(call.cwd, machine.env);
  const code = ownCodeIn(configs);
  if (code.some(({ isOpaque }) => isOpaque)) return true;
  if (code.length === 0 && !hasTrustedAny(machine.env)) return false;
  // The walk tests the observers' patterns, which are not yet known to be quick.
  const steps = stepsOf({ ...policy, observers: [] }, call, { machine });
  if (policiesElsewhere(call.cwd, steps, machine.env).some((there) => ownCodeIn(there.configs).length > 0)) return true;
  const patterns = code.flatMap((each) => each.patterns);
  if (!areQuickOn(patterns, call, steps)) return true;
  if (!code.some(({ hasFunctions }) => hasFunctions)) return false;
  if (moment === "before") return testsRules(policy, call, { machine });
  return policy.observers.some((observer) => mayWatch(observer, call, steps));
}

export function needsJudge(request: Request, { env, deadlineMs }: GuardOptions): boolean {
  const machine = new LocalMachine(env, deadlineMs);
  try {
    if (!findUserConfig(env) && !hasTrustedAny(env)) return false;
    if ("use" in request) return request.use.calls.some((call) => reachesCode(call, request.moment, machine));
    return ownCodeIn(inspectPolicy(request.cwd, env).configs).some(({ isOpaque }) => isOpaque);
  } catch {
    return true;
  } finally {
    machine.close();
  }
}
