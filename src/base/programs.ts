// Finds programs, and ends them.
import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import type { Environment } from "./machine.ts";
import { isAbsolute, resolvePath } from "./paths.ts";

export const IS_WINDOWS: boolean = process.platform === "win32";
export const HAS_PROCESS_GROUPS: boolean = !IS_WINDOWS;

export function findProgram(
  name: string,
  env: Environment,
  exists: (path: string) => boolean = existsSync,
): string | undefined {
  const endings = IS_WINDOWS ? [".exe", ".cmd"] : [""];
  return (env.PATH ?? env.Path ?? "")
    .split(delimiter)
    .filter(isAbsolute)
    .flatMap((folder) => endings.map((ending) => resolvePath(folder, name + ending)))
    .find(exists);
}

/** For a child that was started as the leader of a group: ends it, and all that it has started. */
export function killGroup(leader: number | undefined): void {
  try {
    if (leader && HAS_PROCESS_GROUPS) process.kill(-leader, "SIGKILL");
  } catch {
    // None of them is left.
  }
}
