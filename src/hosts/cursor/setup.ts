import { homeFolder } from "../../base/folders.ts";
import { IS_WINDOWS } from "../../base/programs.ts";
import type { Moment } from "../hooks/exchange.ts";
import { hookCommand, plainCommand } from "../setup/commands.ts";
import { type HookFormat, hookWiring } from "../setup/hook-wiring.ts";
import { HOOK_SECONDS } from "../setup/programs.ts";
import { type SharedHook, sharedCommand } from "../setup/shared.ts";
import type { Host } from "../setup/types.ts";
import { EVENTS, SHELL_EVENT } from "./protocol.ts";

const SHARED: SharedHook = {
  host: "cursor",
  own: '"$HOME/.cursor/hooks.json"',
  refusal: (reason) => ({ permission: "deny", agent_message: reason, user_message: reason }),
  notice: (message) => ({ additional_context: `${message} Tell the person.` }),
};

function matcherFor(moment: Moment, event: string): object {
  if (moment === "after") return { matcher: "Shell|Write|Delete" };
  return event === "preToolUse" ? { matcher: "Write|Delete" } : {};
}

export const HOOKS: HookFormat = {
  events: EVENTS,
  entry: (moment, event) => ({
    // Its shell on Windows is not documented, and `failClosed` needs none.
    command: IS_WINDOWS ? plainCommand("cursor") : hookCommand("cursor", moment),
    timeout: HOOK_SECONDS,
    ...(moment === "before" && { failClosed: true }),
    ...matcherFor(moment, event),
  }),
  // No `failClosed`: it would refuse every call of someone who lacks the guard.
  sharedEntry: (moment, event) => ({
    command: sharedCommand(SHARED, moment),
    timeout: HOOK_SECONDS,
    ...matcherFor(moment, event),
  }),
  required: { version: 1 },
  // At the shell's event the matcher is tested on the command, so any matcher leaves some out.
  shellTool: "",
  sample: (command, cwd) => ({ hook_event_name: SHELL_EVENT, workspace_roots: [cwd], cwd, command }),
  refusalIn: (reply) => reply.permission === "deny" && reply.agent_message,
};

export const setup: Host = {
  name: "cursor",
  title: "Cursor",
  programs: ["cursor", "cursor-agent"],
  folder: (scope, { env, project }) => `${scope === "user" ? homeFolder(env) : project}/.cursor`,
  file: "hooks.json",
  wiring: hookWiring(HOOKS),
  activation: (scope) => (scope === "project" ? "Trust this workspace in Cursor, or it skips the hooks." : undefined),
};
