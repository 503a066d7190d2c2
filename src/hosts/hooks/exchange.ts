// The contract between the hook and each host's protocol.
import type { Environment } from "../../base/machine.ts";
import type { Answer, ToolResult } from "../../guard/types.ts";
import type { Payload } from "../payload.ts";
import type { Tools } from "../tools.ts";

export type Moment = "before" | "after" | "prompt" | "start";
export type Events = Readonly<Record<string, Moment>>;

/** What the hook's process hands back to the host. */
export interface Reply {
  /** Printed as JSON. Without it, nothing is printed. */
  readonly json?: object;
  /** Printed before it, each as a line of JSON. */
  readonly preamble?: readonly object[];
  /** For an event that only exit status 2 can stop. */
  readonly refusal?: string;
}

/**
 * Most hosts send these fields: `hook_event_name`, `session_id`, `agent_id`, `cwd`, `tool_name`, `tool_input`,
 * `tool_use_id` and `duration_ms`. A protocol says what its host does otherwise.
 */
export interface Protocol {
  /** A payload that names no event is taken for the first. */
  readonly events: Events;
  readonly tools: Tools;
  /** Whether the host runs shell calls in zsh. */
  usesZsh?(env: Environment): boolean;
  /** Variables that the host sets for its shell, and not for its hooks. */
  readonly shellVariables?: Environment;
  /** It has no `tool_use_id`, or none that is the same before a call and after it. */
  readonly sendsNoUseId?: boolean;
  /** The event at which the host puts an ask to the person. */
  readonly asksAt?: string;
  /** When the host drops what is said to the model. It is then said after the next call. */
  readonly deafAt?: Moment;
  /** The host can keep the guard running. */
  readonly hasResident?: boolean;
  /** Other hosts load this one's hooks too, and each must be answered in its own form. */
  readonly hasGuests?: boolean;
  /** Whether a payload that came to another host's hook is this host's. */
  recognises?(payload: Payload): boolean;
  /** The usual fields, where the host has them under other names. It never throws. */
  restate?(payload: Payload): Payload;
  result(payload: Payload): ToolResult;
  reply(answer: Answer, exchange: Exchange): Reply;
}

/** One payload, with the usual fields. */
export interface Exchange {
  readonly host: string;
  readonly protocol: Protocol;
  readonly payload: Payload;
  readonly event: string;
  /** Undefined for an event that is not judged. */
  readonly moment: Moment | undefined;
}

export function openExchange(host: string, protocol: Protocol, sent: Payload): Exchange {
  const { events } = protocol;
  const payload = { ...sent, ...protocol.restate?.(sent) };
  const event = typeof payload.hook_event_name === "string" ? payload.hook_event_name : (Object.keys(events)[0] ?? "");
  return { host, protocol, payload, event, moment: Object.hasOwn(events, event) ? events[event] : undefined };
}

/** What goes to standard output. */
export function printed({ preamble = [], json }: Reply): string {
  return [...preamble, json ?? []]
    .flat()
    .map((line) => `${JSON.stringify(line)}\n`)
    .join("");
}

export function isToolMoment(moment: Moment | undefined): moment is "before" | "after" {
  return moment === "before" || moment === "after";
}

/** One text, or undefined, which JSON leaves out. */
export function joined(...texts: readonly string[]): string | undefined {
  return texts.filter(Boolean).join("\n") || undefined;
}

/** The reply that several hosts take. It never says "allow", which would skip the person's own permission prompt. */
export function usualReply({ decision, message, notices }: Answer, { event: hookEventName }: Exchange): Reply {
  const systemMessage = joined(...notices);
  if (decision === "allow" && !message) return systemMessage ? { json: { systemMessage } } : {};
  const verdict = { permissionDecision: decision === "ask" ? "ask" : "deny", permissionDecisionReason: message };
  const said = decision === "allow" ? { additionalContext: message } : verdict;
  return { json: { hookSpecificOutput: { hookEventName, ...said }, systemMessage } };
}
