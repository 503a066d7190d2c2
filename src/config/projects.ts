// Finds the projects around a directory: each folder at or above it that has a config, or had one that was trusted.
import { existsSync, realpathSync } from "node:fs";
import { stateFolder } from "../base/folders.ts";
import { LocalMachine } from "../base/local-machine.ts";
import type { Environment } from "../base/machine.ts";
import { baseName, joinPath, parentOf, resolvePath } from "../base/paths.ts";
import { sharedRootOf } from "../vcs/recognition.ts";
import { isPresent } from "./compiled.ts";
import { mirrorFolder } from "./notices.ts";

export const PROJECT_CONFIG: string = "steering.config.ts";

export interface Project {
  readonly root: string;
  /** The config's path from `root`. Undefined when there is none. */
  readonly entry: string | undefined;
  /** Where its approval is or would be stored. All worktrees of a repository share it. */
  readonly recordPath: string;
  readonly trusted: boolean;
}

export function findEntry(root: string): string | undefined {
  if (existsSync(joinPath(root, PROJECT_CONFIG))) return PROJECT_CONFIG;
  if (!existsSync(joinPath(root, ".pi"))) return undefined;
  return [".pi/steering.ts", ".pi/steering/index.ts"].find((entry) => existsSync(joinPath(root, entry)));
}

/** The directory with its links resolved, or its nearest ancestor that still exists. */
function existingFolder(directory: string): string {
  try {
    return resolvePath(realpathSync.native(directory));
  } catch {
    const parent = parentOf(directory);
    return parent === undefined ? directory : existingFolder(parent);
  }
}

function foldersDownTo(directory: string): string[] {
  const folders: string[] = [];
  for (let at: string | undefined = existingFolder(directory); at; at = parentOf(at)) folders.push(at);
  return folders.reverse();
}

/** Beside the record of approval, and apart from it, so that no version takes the one for the other. */
export function declinedPathOf({ recordPath }: Project): string {
  return `${parentOf(recordPath)}/declined-config`;
}

export function hasTrustedAny(env: Environment): boolean {
  return isPresent(`${stateFolder(env)}/trust`);
}

/** Outermost first. A nested repository is a subfolder like any other. */
export function findProjects(directory: string, env: Environment): Project[] {
  const folders = foldersDownTo(directory);
  const entries = folders.map(findEntry);
  if (!entries.some(Boolean) && !hasTrustedAny(env)) return [];
  const projects = new Map<string, Project>();
  const machine = new LocalMachine(env);
  /** The folder's path in the main working tree, which all the linked ones have in common. */
  let identity: string | undefined;
  for (const [depth, root] of folders.entries()) {
    identity = sharedRootOf(root, machine) ?? (identity === undefined ? root : joinPath(identity, baseName(root)));
    const recordPath = `${mirrorFolder("trust", identity, env)}/approved-config.json`;
    const trusted = isPresent(recordPath);
    // A worktree inside its own main checkout takes that one's place.
    if (trusted || entries[depth]) projects.set(identity, { root, entry: entries[depth], recordPath, trusted });
  }
  return [...projects.values()];
}
