// A compiled config, and whether the files that it was made from still say the same.
import { lstatSync, readFileSync, realpathSync } from "node:fs";
import { resolvePath } from "../base/paths.ts";

/** The version of the stored records, and of the names that `Compiled.code` is run with. */
export const FORMAT: number = 1;

/**
 * A file's whole text, where a link led, or that an import passed over a name that had no file.
 * Comparing text needs no hash, and no size or time stamp can fool it.
 * Paths are relative to the config's `root`, so that they also apply in a linked worktree.
 */
export type Source =
  | { readonly path: string; readonly text: string }
  | { readonly path: string; readonly target: string }
  | { readonly path: string; readonly isAbsent: true };

export interface ConfigFile {
  /** The project's root, or the folder of the user's config. */
  readonly root: string;
  /** Relative to `root`. */
  readonly entry: string;
}

export interface Inputs extends ConfigFile {
  readonly sources: readonly Source[];
}

export interface Compiled extends Inputs {
  /** The config and all that it imports, as the body of a function. */
  readonly code: string;
  readonly warnings: readonly string[];
  /** Loading it only builds values. Absent from the records of the first release. */
  readonly isInert?: boolean;
}

export function pathOf(file: ConfigFile): string {
  return resolvePath(file.root, file.entry);
}

/** A dangling link counts, and so does a path that cannot be examined: each is a broken file, not an absent one. */
export function isPresent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ENOTDIR";
  }
}

export function isUnchanged(source: Source, root: string): boolean {
  const path = resolvePath(root, source.path);
  try {
    if ("isAbsent" in source) return !isPresent(path);
    if ("text" in source) return readFileSync(path, "utf8") === source.text;
    return resolvePath(realpathSync.native(path)) === resolvePath(root, source.target);
  } catch {
    return false;
  }
}

/** Undefined when the record is missing, damaged or from a later release. */
export function readRecord<Content>(path: string): Partial<Content> | undefined {
  try {
    const record = JSON.parse(readFileSync(path, "utf8"));
    return record.format === FORMAT ? record : undefined;
  } catch {
    return undefined;
  }
}

export function isCompiled(value: Partial<Compiled> | undefined): value is Compiled {
  return (
    typeof value?.code === "string" &&
    typeof value.root === "string" &&
    typeof value.entry === "string" &&
    Array.isArray(value.sources) &&
    Array.isArray(value.warnings)
  );
}
