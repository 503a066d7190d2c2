// Hands a finished call to the observers that watch it.

import type { Observer, ToolResultEvent } from "../api/config.ts";
import type { Call, ObserverContext } from "../api/context.ts";
import { messageOf } from "../base/limits.ts";
import { fingerprintOf } from "./context.ts";
import { requireFresh } from "./freshness.ts";
import { callInTime } from "./in-time.ts";
import { isMissing, Journal } from "./journal.ts";
import type { Policy } from "./policy.ts";
import type { Runtime } from "./runtime.ts";
import { Trace, watchMark } from "./trace.ts";
import { watchesCall, watchesOnlySuccess, watchesStatus, watchesStep } from "./watch.ts";

export interface CallResult {
  readonly exitCode: number | undefined;
  readonly output?: unknown;
}

function ranWatchedStep(observer: Observer, trace: Trace, journal: Journal): boolean {
  if (!trace.steps.some((step) => watchesStep(observer, step))) return false;
  if (!trace.result || !watchesOnlySuccess(observer)) return true;
  // `npm test || true` exits 0 too: the call's success must prove the command's.
  const mark = { event: watchMark(observer.name), in: "tool_call" } as const;
  return trace.result.ok.every((world) => isMissing(mark, world, journal) === false);
}

/** Returns a line for each observer that failed. The others still run. */
export async function observe(policy: Policy, call: Call, result: CallResult, runtime: Runtime): Promise<string[]> {
  const input = call.tool === "bash" ? { command: call.command } : { path: call.path, content: call.content };
  const event: ToolResultEvent = { toolName: call.tool, input, output: result.output, exitCode: result.exitCode };
  const journal = new Journal(runtime.events);
  let trace: Trace | undefined;
  const contextFor = (observer: Observer): ObserverContext => ({
    cwd: call.cwd,
    get agentLoopIndex(): number {
      return journal.promptCount();
    },
    appendEntry: (type, data) => journal.append(type, data),
    findEntries: (type) => journal.entries(type),
    fingerprint(): string {
      const watched = trace?.steps.findLast((step) => watchesStep(observer, step));
      if (watched && trace?.result && watchesOnlySuccess(observer))
        requireFresh(trace.result.ok, watchMark(observer.name), watched.root());
      return fingerprintOf(runtime, (watched ?? call).cwd);
    },
  });

  function hasRun(observer: Observer): boolean {
    trace ??= new Trace(policy, call, runtime, false, []);
    return ranWatchedStep(observer, trace, journal);
  }

  const watching = policy.observers.filter(
    (observer) => watchesStatus(observer, result.exitCode) && watchesCall(observer, call, () => hasRun(observer)),
  );
  // Events are recorded in the order of their commands, which `since` depends on.
  const positionOf = (observer: Observer): number =>
    trace?.steps.findLastIndex((step) => watchesStep(observer, step)) ?? -1;
  const failures: string[] = [];
  for (const observer of watching.toSorted((left, right) => positionOf(left) - positionOf(right))) {
    try {
      await callInTime(runtime, observer.onResult, event, contextFor(observer));
    } catch (error) {
      failures.push(`The observer ${observer.name} failed: ${messageOf(error)}`);
    }
  }
  journal.commit();
  return failures;
}
