// Finds a program on the PATH.
import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import type { Environment } from "./machine.ts";
import { isAbsolute, resolvePath } from "./paths.ts";

export const IS_WINDOWS: boolean = process.platform === "win32";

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
