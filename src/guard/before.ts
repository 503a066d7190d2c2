// Judges a tool use, and if it may run, makes it undoable.
import type { Finding } from "../api/context.ts";
import type { Machine } from "../base/machine.ts";
import { ownCommand } from "../checkpoint/undo/command.ts";
import { loadPolicy } from "../config/load.ts";
import { type Decision, logDecisions } from "../state/log.ts";
import { RunningMark } from "../state/running.ts";
import { answerFor, mayRun, withNews, withScopeOfBlock } from "./answer.ts";
import { type Examined, examineUnder } from "./examine.ts";
import { eventsOf } from "./observers.ts";
import { overlapping } from "./overlap.ts";
import { type Keeping, keepingFor, Writing } from "./record.ts";
import { askAboutUncovered, noticeOf, type Safeguard, safeguard } from "./safeguard.ts";
import { summaryOf } from "./summary.ts";
import type { Answer, GuardOptions, ToolUse } from "./types.ts";
import { keyOfUse } from "./use.ts";

type Guarded = Examined & Safeguard;

export function runningMarkOf(use: ToolUse, { env }: GuardOptions): RunningMark {
  return new RunningMark(env, use.conversation.id ?? "", keyOfUse(use));
}

function decisionsOf(
  { call, steps, findings, overridden, copy }: Guarded,
  answer: Answer,
  use: ToolUse,
  { host }: GuardOptions,
): Decision[] {
  const stops = findings.flatMap(({ action, rule, reason }) =>
    action === "warn" ? [] : { kind: action, rule, reason },
  );
  const overrides = (answer.decision === "block" ? [] : overridden).map(({ rule, why }) => ({
    kind: "override" as const,
    rule,
    reason: why,
    rescue: copy?.id,
  }));
  if (stops.length + overrides.length === 0) return [];
  const origin = { host, conversation: use.conversation.id, cwd: call.cwd, command: summaryOf(call, steps) };
  return [...stops, ...overrides].map((decision) => ({ ...decision, ...origin }));
}

function findingsOf(guarded: readonly Guarded[]): Finding[] {
  return guarded.flatMap(({ findings }) => findings);
}

function withFinding(guarded: Guarded, finding: Finding | undefined): Guarded {
  return finding ? { ...guarded, findings: [...guarded.findings, finding] } : guarded;
}

interface Prepared {
  readonly guarded: readonly Guarded[];
  readonly isRecorded: boolean;
}

/**
 * Saves the rescue copies and takes the checkpoints, or finds that the person must be asked. A call that they are asked
 * about may run with no further word to the guard, so it is prepared for too.
 */
function prepare(use: ToolUse, examined: readonly Examined[], keeping: Keeping, canAsk: boolean): Prepared {
  const passes = (guarded: readonly Guarded[]): boolean => mayRun(findingsOf(guarded), canAsk);
  if (!passes(examined)) return { guarded: examined, isRecorded: false };
  const copied = examined.map((each) => {
    const { copy, finding } = safeguard(each, keeping.surroundings);
    return withFinding({ ...each, copy }, finding);
  });
  const writing = passes(copied) ? Writing.of(copied, keeping) : undefined;
  const [first, ...rest] = copied;
  if (!writing || !first) return { guarded: copied, isRecorded: false };
  const rescued = copied.flatMap(({ copy }) => copy?.covers ?? []);
  const uncovered = keeping.protectsWork ? writing.uncovered(rescued) : [];
  const guarded = [withFinding(first, askAboutUncovered(uncovered, first.call.cwd)), ...rest];
  if (passes(guarded)) writing.begin(use, rescued);
  return { guarded, isRecorded: passes(guarded) };
}

export async function before(use: ToolUse, canAsk: boolean, machine: Machine, options: GuardOptions): Promise<Answer> {
  const { env } = options;
  const loaded = use.calls.map((call) => ({ call, inspection: loadPolicy(call.cwd, env) }));
  const [first] = loaded;
  if (!first) return { ...answerFor([], [], canAsk), needsNoLook: true };
  const keeping = keepingFor(use.conversation, first.call.cwd, first.inspection.policy, machine, options);
  const mark = runningMarkOf(use, options);
  const running = overlapping(mark, use.id !== undefined, machine);
  const judging = { machine, events: eventsOf(use.conversation, env), running, owners: keeping.owners };
  const examined: Examined[] = [];
  for (const { call, inspection } of loaded) examined.push(await examineUnder(inspection, call, judging));
  // After the rules, or the news would die with a judge that one of them had stuck.
  keeping.recorder?.catchUp();
  const { guarded, isRecorded } = prepare(use, examined, keeping, canAsk);

  const notices = new Set([
    ...loaded.flatMap(({ inspection }) => inspection.notices),
    ...guarded.flatMap(({ copy }) => (copy ? noticeOf(copy, ownCommand(env, "rescue", "restore")) : [])),
  ]);
  const steps = guarded.flatMap((each) => each.steps);
  const answer = withScopeOfBlock(answerFor(findingsOf(guarded), [...notices], canAsk), steps);
  const mutates = steps.some((step) => step.mutates);
  if (answer.decision !== "allow" || !mutates) mark.clear();
  const decisions = guarded.flatMap((each) => decisionsOf(each, answer, use, options));
  logDecisions(env, decisions);
  const isWatched = guarded.some((each) => each.isWatched);
  return { ...withNews(answer, keeping.recorder?.news), needsNoLook: !isRecorded && !mutates && !isWatched };
}
