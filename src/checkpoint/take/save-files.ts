// Copies the files that have changed into the store, within the bounds.
import type { Stats } from "node:fs";
import { groupBy } from "../../base/group.ts";
import { foldersAbove, joinPath } from "../../base/paths.ts";
import { ignoringFailure } from "../../state/layout.ts";
import { LARGE_FILE_BYTES, MAX_CHECKPOINT_FILES, MAX_FILE_BYTES, MEGABYTE } from "../bounds.ts";
import { isSettledBy, stampOf, statOf } from "../disk.ts";
import { isSaved, isUntracked, type SavedFolder, type WorkFile } from "../format.ts";
import type { Blobs } from "../store/blobs.ts";
import type { FoundFile } from "./find-files.ts";
import type { Gap } from "./gaps.ts";

const BULK_FILES: number = MAX_CHECKPOINT_FILES / 20;

export interface Saving {
  readonly root: string;
  readonly blobs: Blobs;
  readonly previous: ReadonlyMap<string, WorkFile>;
  readonly maxBytes: number;
  readonly deadline: number;
  readonly isAtPrompt: boolean;
  /** Whether the call is about to replace or delete this file. It then goes first, and is never put off. */
  isUrgent(path: string): boolean;
  noteGap(gap: Gap): void;
}

/** The new files of a top folder that has very many, as an install or an unpacked archive leaves. */
function bulkAmong(found: readonly FoundFile[]): Set<FoundFile> {
  const byFolder = groupBy(found.filter(isUntracked), ({ path }) => path.slice(0, path.indexOf("/") + 1));
  return new Set([...byFolder.values()].filter(({ length }) => length > BULK_FILES).flat());
}

/**
 * Urgent files, then those up to a megabyte with the newest first, then larger ones with the smallest first. Bulk
 * follows the other small files, or its arrival would push out older work. With too many files it comes last.
 */
function inOrder(found: readonly FoundFile[], { isUrgent }: Saving): FoundFile[] {
  const bulk = bulkAmong(found);
  const handicap = found.length > MAX_CHECKPOINT_FILES ? MAX_FILE_BYTES : 1;
  const ranked = found.map((file) => ({
    file,
    size: isUrgent(file.path) ? 0 : Math.max(file.stats?.size ?? 0, MEGABYTE) + (bulk.has(file) ? handicap : 0),
    time: file.stats?.ctimeMs ?? Number.MAX_SAFE_INTEGER,
  }));
  return ranked.sort((left, right) => left.size - right.size || right.time - left.time).map(({ file }) => file);
}

/** What was saved before, if that will do. */
function reused({ path, state }: FoundFile, stats: Stats, saving: Saving): WorkFile | undefined {
  const stamp = stampOf(stats);
  const old = saving.previous.get(path);
  if (old?.isForgotten && old.stamp === stamp) return { ...old, state };
  if (!old || !isSaved(old.content)) return undefined;
  if (old.stamp === stamp && !old.isFresh) {
    return { ...old, state, large: saving.isAtPrompt ? undefined : old.large };
  }
  const canWait = old.large && old.stamp !== stamp && !saving.isAtPrompt && !saving.isUrgent(path);
  return canWait && stats.size > LARGE_FILE_BYTES ? { ...old, state, large: "outdated" } : undefined;
}

function copied({ path, state }: FoundFile, stats: Stats, roomBytes: number, saving: Saving): WorkFile {
  const stamp = stampOf(stats);
  const unsaved = (reason: Gap["reason"]): WorkFile => {
    saving.noteGap({ reason, path });
    return { path, state, stamp, content: "unsaved" };
  };
  if (stats.size > MAX_FILE_BYTES) return unsaved("large");
  if (stats.size > roomBytes) return unsaved("total");
  if (Date.now() > saving.deadline) return unsaved("slow");
  try {
    const freshness = isSettledBy(stats.ctimeMs, Date.now()) ? undefined : ({ isFresh: true } as const);
    const content = saving.blobs.saveFile(joinPath(saving.root, path), stats);
    return { path, state, stamp, content, ...freshness, large: stats.size > LARGE_FILE_BYTES ? "saved" : undefined };
  } catch (error) {
    const { code, path: culprit } = error as NodeJS.ErrnoException;
    const isInTree = culprit?.startsWith(saving.blobs.folder) === false && (code === "EACCES" || code === "ENOENT");
    return unsaved(isInTree ? "unreadable" : "store");
  }
}

/** Sorted by path. Past the bound on their number, the rest are left out. */
export function saveFiles(found: readonly FoundFile[], saving: Saving): WorkFile[] {
  let roomBytes = saving.maxBytes;
  const files = inOrder(found, saving)
    .slice(0, MAX_CHECKPOINT_FILES)
    .map((file): WorkFile => {
      const { path, state, stats } = file;
      if (!stats) return { path, state, stamp: "", content: "absent" };
      const saved = reused(file, stats, saving) ?? copied(file, stats, roomBytes, saving);
      if (isSaved(saved.content)) roomBytes -= saved.content.size;
      return saved;
    });
  return files.sort((left, right) => (left.path < right.path ? -1 : 1));
}

/** A private folder must not come back open to everyone. */
export function unusualFolders(root: string, files: readonly WorkFile[]): SavedFolder[] {
  const usual = statOf(root)?.mode;
  return [...foldersAbove(files.map(({ path }) => path))].flatMap((path) => {
    const stats = ignoringFailure(() => statOf(joinPath(root, path)));
    return stats?.isDirectory() && stats.mode !== usual ? { path, mode: stats.mode } : [];
  });
}
