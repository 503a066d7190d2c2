import { MAX_PATH_LENGTH } from "./limits.ts";
import type { Machine } from "./machine.ts";
import { isAbsolute, isWindowsPath, resolvePath } from "./paths.ts";
import { unlessUnknowable } from "./unknown.ts";

/**
 * What a program that runs in `cwd` opens when it is given `path`. Unlike `cd`, it follows links before it applies `..`,
 * except on Windows. Undefined for a relative path where `cwd` is not known.
 */
export function openedPath(cwd: string | undefined, path: string, machine: Machine): string | undefined {
  if (cwd === undefined && !isAbsolute(path)) return undefined;
  const base = cwd ?? path;
  if (!path.includes("..") || isWindowsPath(base) || path.length > MAX_PATH_LENGTH) return resolvePath(base, path);
  const [first, ...others] = path.split(/(?<=^|\/)\.\.(?=\/|$)/);
  return others.reduce(
    (folder, rest) => resolvePath(unlessUnknowable(() => machine.realPath(folder)) ?? folder, `..${rest}`),
    resolvePath(base, first),
  );
}
