// Hands a finished call to the observers of every place where it acted.
import type { Call } from "../api/context.ts";
import type { Environment } from "../base/machine.ts";
import { policiesElsewhere } from "../config/elsewhere.ts";
import { inspectPolicy } from "../config/load.ts";
import { hasTrustedAny } from "../config/projects.ts";
import type { EventStore } from "../engine/events.ts";
import { openEvents } from "../state/events.ts";
import { type JudgeOptions, observe, stepsOf } from "./judge.ts";
import type { Conversation, ToolResult } from "./types.ts";

/** Or a rule that fires only once would let a call through, having noted a message that nobody was shown. */
function withoutUnanswered(store: EventStore, since: number): EventStore {
  const until = Date.now();
  return {
    append: (event) => store.append(event),
    read: (types) => store.read(types).filter(({ timestamp }) => timestamp <= since || timestamp >= until),
  };
}

export function eventsOf({ id, events, unansweredSince }: Conversation, env: Environment): EventStore | undefined {
  const store = events ?? (id === undefined ? undefined : openEvents(env, id));
  return store && unansweredSince !== undefined ? withoutUnanswered(store, unansweredSince) : store;
}

/** Returns a line for each observer that failed. */
export async function runObservers(call: Call, result: ToolResult, options: JudgeOptions): Promise<string[]> {
  const { machine } = options;
  const { policy } = inspectPolicy(call.cwd, machine.env);
  const observers = new Map(policy.observers.map((observer) => [observer.name, observer]));
  if (hasTrustedAny(machine.env)) {
    // Or `cd app && npm test` could never satisfy the rule that stops `cd app && git push`.
    const steps = stepsOf(policy, call, options);
    for (const there of policiesElsewhere(call.cwd, steps, machine.env)) {
      for (const observer of there.policy.observers) observers.set(observer.name, observer);
    }
  }
  if (observers.size === 0) return [];
  return observe({ ...policy, observers: [...observers.values()] }, call, result, options);
}
