// Judges a call under the configuration that is in force wherever it acts. Saves no copy and logs nothing.
import type { Call, Finding } from "../api/context.ts";
import { LocalMachine } from "../base/local-machine.ts";
import type { Environment } from "../base/machine.ts";
import { policiesElsewhere } from "../config/elsewhere.ts";
import { type Inspection, inspectPolicy } from "../config/load.ts";
import { describeNotice } from "../config/notices.ts";
import type { Overridden } from "../engine/evaluate.ts";
import type { Step } from "../engine/step.ts";
import { mayWatch } from "../engine/watch.ts";
import { decisionOf, strictestFirst } from "./answer.ts";
import { type Judgement, type JudgeOptions, judge } from "./judge.ts";

export interface Examined extends Judgement {
  readonly call: Call;
  /** Some observer may want its result. */
  readonly isWatched: boolean;
}

/** Nobody knows which rules a config holds that has never loaded, so repositories are left as they are. */
function refusals({ broken }: Inspection, steps: readonly Step[]): Finding[] {
  if (!broken || !steps.some((step) => step.mutates)) return [];
  const reason =
    "[steering:broken-config] Blocked on purpose: this command changes a repository, and a vcs-steering config " +
    `cannot be loaded:\n  ${broken}\nAsk the person to fix it. Commands that only read still run.`;
  return [{ rule: "broken-config", action: "block", reason }];
}

export async function examineUnder(here: Inspection, call: Call, options: JudgeOptions): Promise<Examined> {
  const judgement = await judge(here.policy, call, options);
  const found = [...refusals(here, judgement.steps), ...judgement.findings];
  let { overridden } = judgement;
  const elsewhere = policiesElsewhere(call.cwd, judgement.steps, options.machine.env);
  for (const there of elsewhere) {
    const other = await judge(there.policy, call, options);
    found.push(...refusals(there, there.steps), ...other.findings);
    overridden = mergeOverrides([...overridden, ...other.overridden]);
  }
  const findings = strictestFirst(found).filter(
    ({ rule }, index, all) => all.findIndex((each) => each.rule === rule) === index,
  );
  const observers = [here, ...elsewhere].flatMap(({ policy }) => policy.observers);
  const isWatched = observers.some((observer) => mayWatch(observer, call, judgement.steps));
  return { ...judgement, call, verdict: decisionOf(findings), findings, overridden, isWatched };
}

function mergeOverrides(overrides: readonly Overridden[]): Overridden[] {
  const merged = new Map<string, Overridden>();
  for (const each of overrides) {
    merged.set(each.rule, { ...each, effects: [...(merged.get(each.rule)?.effects ?? []), ...each.effects] });
  }
  return [...merged.values()];
}

/** The verdict that a hook would give in a new conversation, and what the person should know about their configs. */
export async function examine(call: Call, env: Environment): Promise<Examined & { readonly notices: string[] }> {
  const machine = new LocalMachine(env);
  try {
    const inspection = inspectPolicy(call.cwd, env);
    const notices = inspection.configs.flatMap(({ notice }) => (notice ? describeNotice(notice) : []));
    return { ...(await examineUnder(inspection, call, { machine, dryRun: true })), notices };
  } finally {
    machine.close();
  }
}
