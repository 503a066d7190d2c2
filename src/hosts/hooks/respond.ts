// Carries one payload to the guard, and its answer back.
import type { Environment } from "../../base/machine.ts";
import { resolvePath } from "../../base/paths.ts";
import { answerToFailure } from "../../guard/failure.ts";
import type { Answer, Conversation, Guard, GuardOptions, ToolUse } from "../../guard/types.ts";
import { keyOfUse } from "../../guard/use.ts";
import { isPayload, optionalNumber, optionalText, type Payload, text, unpacked } from "../payload.ts";
import { callsOf, inZsh } from "../tools.ts";
import { Awaited } from "./awaited.ts";
import { type Exchange, joined, type Reply } from "./exchange.ts";

export const SILENCE: Answer = { decision: "allow", message: "", notices: [] };

export function parsePayload(input: string): Payload {
  let payload: unknown;
  try {
    // PowerShell puts a byte order mark before what it pipes, which `trim` removes.
    payload = JSON.parse(input.trim());
  } catch {
    // The parser's own message quotes the input, which may hold a secret.
    throw new Error(`the host's payload is ${input.trim() ? "not valid JSON" : "empty"}`);
  }
  if (!isPayload(payload)) throw new Error("the host's payload is not a JSON object");
  return payload;
}

function conversationOf(payload: Payload): Conversation {
  return {
    id: optionalText(payload, "session_id"),
    subagent: optionalText(payload, "agent_id"),
    // Our own field: see hooks/ask.ts.
    unansweredSince: optionalNumber(payload, "unanswered_since"),
  };
}

/** It has no calls if the tool is not one that the guard looks at. */
export function useOf({ protocol, payload }: Exchange, env: Environment): ToolUse {
  const conversation = conversationOf(payload);
  const cwd = resolvePath(text(payload, "cwd"));
  const given = callsOf(protocol.tools, text(payload, "tool_name"), unpacked(payload.tool_input), cwd);
  const calls = protocol.usesZsh?.(env) ? inZsh(given) : given;
  const sentId = optionalText(payload, "tool_use_id");
  // A payload that lacks its host's usual id comes from a script, which never runs the call or reports its end.
  const id = protocol.sendsNoUseId ? keyOfUse({ conversation, id: sentId, calls }) : sentId;
  return { conversation, id, calls, shellVariables: protocol.shellVariables };
}

export function awaitedIn({ payload }: Exchange, env: Environment): Awaited {
  return new Awaited(env, optionalText(payload, "session_id"));
}

type Responder = Pick<GuardOptions, "env" | "livesOn">;

async function consult(exchange: Exchange, guard: () => Guard, { env, livesOn }: Responder): Promise<Answer> {
  const { protocol, payload, event, moment } = exchange;
  if (moment === undefined) return SILENCE;
  if (moment === "start" || moment === "prompt") {
    const conversation = conversationOf(payload);
    // The task that a subagent is given is no prompt of the person's.
    return guard()[conversation.subagent ? "start" : moment](conversation, resolvePath(text(payload, "cwd")));
  }
  const use = useOf(exchange, env);
  if (use.calls.length === 0) return SILENCE;
  const key = keyOfUse(use);
  const awaited = awaitedIn(exchange, env);
  if (moment === "after") {
    const held = awaited.finish(key);
    const result = { durationMs: optionalNumber(payload, "duration_ms"), ...protocol.result(payload) };
    const answer = await guard().after(use, result);
    return { ...answer, message: joined(...held, answer.message) ?? "" };
  }
  // A host may run the call of a hook that dies, so a hook marks it first. A resident's call would go to the hook.
  const unmark = livesOn ? undefined : awaited.add(key);
  const answer = await guard().before(use, { canAsk: event === protocol.asksAt });
  if (answer.needsNoLook || answer.decision === "block") unmark?.();
  else if (livesOn) awaited.add(key);
  return answer;
}

export async function respond(exchange: Exchange, guard: () => Guard, responder: Responder): Promise<Reply> {
  const { protocol, moment } = exchange;
  const answer = await consult(exchange, guard, responder);
  if (moment === protocol.deafAt && answer.decision === "allow" && answer.message)
    awaitedIn(exchange, responder.env).hold(answer.message);
  return protocol.reply(answer, exchange);
}

export function respondToFailure(exchange: Exchange, error: unknown): Reply {
  return exchange.protocol.reply(answerToFailure("hook", exchange.moment, error), exchange);
}
