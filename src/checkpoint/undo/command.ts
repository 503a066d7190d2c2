// Writes the guard's own commands so that they run in an agent's shell, where it may not be on the PATH.
import { realpathSync } from "node:fs";
import { quoteAll } from "../../api/text.ts";
import { launcherPath } from "../../base/installation.ts";
import type { Environment } from "../../base/machine.ts";
import { findProgram } from "../../base/programs.ts";
import { ignoringFailure } from "../../state/layout.ts";
import type { Agent } from "../format.ts";

const NAME: string = "vcs-steering";

export function ownCommand(env: Environment, ...args: readonly string[]): string {
  const realPath = (path: string): string | undefined => ignoringFailure(() => realpathSync(path));
  const found = findProgram(NAME, env);
  const isOnPath = found !== undefined && realPath(found) === realPath(launcherPath());
  return quoteAll([...(isOnPath ? [NAME] : ["node", launcherPath()]), ...args]);
}

/** What `undo --by` takes for exactly this agent and its subagents. */
export function nameOfAgent({ conversation, subagent }: Agent): string {
  return subagent === undefined ? conversation : `${conversation}/${subagent}`;
}

export function undoOwnCommand(agent: Agent, path: string, since: number, env: Environment): string {
  return ownCommand(env, "undo", "--by", nameOfAgent(agent), "--since", new Date(since).toISOString(), `./${path}`);
}
