import type { Agent } from "../checkpoint/format.ts";
import { digest } from "../state/digest.ts";
import type { Conversation, ToolUse } from "./types.ts";

export function agentOf({ id, subagent }: Conversation, host: string): Agent {
  return { host, conversation: id ?? "", subagent };
}

/** Pairs a use's beginning with its end. With no id, what it acts on does that: its directory may have changed by then. */
export function keyOfUse({ id, calls, conversation }: ToolUse): string {
  const subjects = calls.map((call) => (call.tool === "bash" ? call.command : call.path));
  return id ?? digest([...subjects, conversation.subagent].join("\0"));
}
