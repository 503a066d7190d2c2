// Lets the commonest calls go by without the models or the record: those that only read, and that nothing watches.
// It never stops a call. Whatever it does not pass, the guard judges.
import type { Call } from "../api/context.ts";
import { LocalMachine } from "../base/local-machine.ts";
import type { Machine } from "../base/machine.ts";
import { Calls, keyOfCall } from "../checkpoint/store/calls.ts";
import { type Outline, outlineAt } from "../config/outline.ts";
import { hasTrustedAny } from "../config/projects.ts";
import { areQuickOn } from "../engine/backtracking.ts";
import { selects } from "../engine/select.ts";
import { Step } from "../engine/step.ts";
import { mayWatch } from "../engine/watch.ts";
import type { Interpreter } from "../shell/types.ts";
import { walk } from "../shell/walk.ts";
import { World } from "../shell/world.ts";
import { kindAt, namesAt } from "../vcs/changes.ts";
import { harmlessReaderOf } from "../vcs/reading.ts";
import type { GuardOptions, ToolUse } from "./types.ts";
import { agentOf, keyOfUse } from "./use.ts";

function giveUp(): never {
  throw new Error("only the guard can tell");
}

/** It does not know what a system's command prints, so it may not know a word or a folder that the models would. */
function readingSteps(call: Call, { wrappers }: Outline, machine: Machine): Step[] {
  if (call.tool !== "bash") giveUp();
  const steps: Step[] = [];
  const interpreter: Interpreter = {
    run(command, world) {
      const { reading } = harmlessReaderOf(command, world, machine) ?? giveUp();
      const prediction = { ok: [world], failed: [world], reading };
      steps.push(new Step(call, command, world, prediction, (reading ?? command).cwd, { repositoryAt: giveUp }));
      return prediction;
    },
    kind: (path, world) => kindAt(path, world, machine),
    list: (directory, world) => namesAt(directory, world, machine),
    read: giveUp,
  };
  const { command: source, dialect, cwd } = call;
  const { unparsed } = walk({ source, dialect, cwd, worlds: [World.initial], interpreter, machine, wrappers });
  return unparsed.length === 0 ? steps : giveUp();
}

function isIgnoredBy({ rules, observers, ownPatterns }: Outline, call: Call, steps: readonly Step[]): boolean {
  if (rules.length + observers.length === 0) return true;
  return (
    steps.every(({ command }) => command?.args.every(({ value }) => value !== undefined)) &&
    areQuickOn(ownPatterns, call, steps) &&
    !rules.some((rule) => steps.some((step) => selects(rule, step))) &&
    !observers.some((observer) => mayWatch(observer, call, steps))
  );
}

function isOfNoConcern(call: Call, machine: Machine): boolean {
  const { env } = machine;
  const outlineIn = (directory: string): Outline => outlineAt(directory, env) ?? giveUp();
  const here = outlineIn(call.cwd);
  const steps = readingSteps(call, here, machine);
  const away = [...new Set(steps.map(({ cwd }) => cwd))].filter((cwd) => cwd !== call.cwd);
  const elsewhere = away.length > 0 && hasTrustedAny(env) ? away.map((cwd) => outlineIn(cwd ?? giveUp())) : [];
  // Another project's wrappers would make it another walk.
  if (elsewhere.some(({ wrappers }) => JSON.stringify(wrappers) !== JSON.stringify(here.wrappers))) return false;
  return [here, ...elsewhere].every((outline) => isIgnoredBy(outline, call, steps));
}

/** Whether the guard would have nothing to say and nothing to record, before this use or after it. */
export function passesScreen(use: ToolUse, { env, host }: GuardOptions): boolean {
  const machine = new LocalMachine({ ...env, ...use.shellVariables });
  try {
    const calls = new Calls(env);
    const agent = agentOf(use.conversation, host);
    const isLookDue = calls.open(agent).length > 0 || calls.find(keyOfCall(agent, keyOfUse(use))) !== undefined;
    return !isLookDue && use.calls.every((call) => isOfNoConcern(call, machine));
  } catch {
    return false;
  } finally {
    machine.close();
  }
}
