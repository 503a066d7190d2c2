// The list of hosts. A new one is a folder beside this file, and a line here.
import type { Host } from "./setup/types.ts";

/** On demand, so that a hook runs none of it. */
const SETUPS: Readonly<Record<string, () => Promise<{ readonly setup: Host }>>> = {
  claude: () => import("./claude/setup.ts"),
  codex: () => import("./codex/setup.ts"),
  copilot: () => import("./copilot/setup.ts"),
  cursor: () => import("./cursor/setup.ts"),
  gemini: () => import("./gemini/setup.ts"),
  opencode: () => import("./opencode/setup.ts"),
  pi: () => import("./pi/setup.ts"),
};

export const HOST_NAMES: readonly string[] = Object.keys(SETUPS);

export function loadHosts(): Promise<Host[]> {
  return Promise.all(Object.values(SETUPS).map(async (load) => (await load()).setup));
}
