// Turns what a system lists into the files that a checkpoint should hold.
import type { Stats } from "node:fs";
import ignore from "ignore";
import type { Settings } from "../../api/context.ts";
import { cacheFolder, stateFolder } from "../../base/folders.ts";
import type { Machine } from "../../base/machine.ts";
import { baseName, isWithin, joinPath } from "../../base/paths.ts";
import type { Inventory } from "../../vcs/archive.ts";
import { physicalPath } from "../../vcs/discovery.ts";
import { isStoreName } from "../../vcs/recognition.ts";
import { hasContent, namesInFolder, statOf } from "../disk.ts";
import { isUntracked, type WorkFile } from "../format.ts";

export type Listed = Inventory["files"][number];

export interface FoundFile extends Pick<WorkFile, "path" | "state"> {
  /** Undefined for a file that has been deleted. */
  readonly stats: Stats | undefined;
}

export interface Findings {
  readonly files: FoundFile[];
  /** The tops of the repositories inside the tree. */
  readonly nested: string[];
  readonly excluded: string[];
  readonly unreadable: string[];
  /** Time ran out before every path had been looked at. */
  isCutShort: boolean;
}

/** Whether the config leaves a path out of checkpoints. A folder's path ends in a slash. */
export function exclusionOf({ checkpoints }: Settings): (path: string) => boolean {
  const { exclude: patterns = [] } = checkpoints || {};
  if (patterns.length === 0) return () => false;
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
  return (path) => matcher.ignores(path);
}

/** Earlier paths of `listed` are looked at first, and the contents of folders last. */
export function findFiles(
  root: string,
  listed: readonly Listed[],
  { machine, settings }: { readonly machine: Machine; readonly settings: Settings },
  deadline: number,
): Findings {
  const findings: Findings = { files: [], nested: [], excluded: [], unreadable: [], isCutShort: false };
  const isExcluded = exclusionOf(settings);
  // In a repository at the home folder, the store would otherwise copy itself.
  const ownFolders = [stateFolder, cacheFolder].map((folder) => physicalPath(folder(machine.env), machine));
  const waiting = new Map(listed.map(({ path, state }) => [path, state]));

  function visit(path: string, state: Listed["state"]): void {
    const file = joinPath(root, path);
    if (ownFolders.some((folder) => isWithin(folder, file))) return;
    const stats = statOf(file);
    const isFolder = stats?.isDirectory() ?? false;
    if (isExcluded(isFolder ? `${path}/` : path)) findings.excluded.push(path);
    else if (hasContent(stats)) findings.files.push({ path, state: state === "deleted" ? "untracked" : state, stats });
    else if (isFolder && state !== "deleted") enter(path, state);
    else if (!isUntracked({ state })) findings.files.push({ path, state, stats: undefined });
  }

  function enter(folder: string, state: Listed["state"]): void {
    const names = namesInFolder(joinPath(root, folder));
    if (isStoreName(baseName(folder)) || names.some(isStoreName)) return void findings.nested.push(folder);
    for (const name of names) {
      const path = `${folder}/${name}`;
      const isRegenerable = state === "ignored" && settings.isRegenerable(name);
      if (!isRegenerable && !waiting.has(path)) waiting.set(path, state);
    }
  }

  for (const [path, state] of waiting) {
    findings.isCutShort = Date.now() > deadline;
    if (findings.isCutShort) break;
    try {
      visit(path, state);
    } catch {
      findings.unreadable.push(path);
    }
  }
  return findings;
}
