// Tells, without listing a working tree, that its last checkpoint will still do, or that nothing in it can have been lost.
import { joinPath, relativePath } from "../../base/paths.ts";
import { versionOnDisk } from "../../work/files.ts";
import type { CommitId } from "../../work/types.ts";
import { CLOCK_SLACK_MS, changeTimeOf, hasContent, stampOf, statOf } from "../disk.ts";
import { type Checkpoint, type Hash, isSaved, type WorkFile } from "../format.ts";
import { hashOf } from "../store/blobs.ts";
import type { Tree } from "../tree.ts";

const MAX_REMEMBERED: number = 5000;

/** An agent edits the same few files again and again, so a process that lives on asks about each only once. */
const committedHashes: Map<string, Hash | undefined> = new Map();

function hashIn(content: Buffer | undefined): Hash | undefined {
  return content && hashOf(content);
}

function isAnyAsCommitted(paths: readonly string[], commit: CommitId, { root, archive, machine }: Tree): boolean {
  const keyOf = (path: string): string => `${commit} ${path}`;
  if (committedHashes.size > MAX_REMEMBERED) committedHashes.clear();
  const unknown = paths.filter((path) => !committedHashes.has(keyOf(path)));
  const versions = unknown.length > 0 ? archive.committedVersions(commit, unknown, []) : undefined;
  for (const path of unknown) committedHashes.set(keyOf(path), hashIn(versions?.get(path)?.read()));
  return paths.some(
    (path) => committedHashes.get(keyOf(path)) === hashIn(versionOnDisk(joinPath(root, path), machine).read()),
  );
}

export function mayHaveLostFiles({ files, head, hasStore }: Checkpoint, tree: Tree): boolean {
  if (tree.hasStore !== hasStore) return true;
  const edited: string[] = [];
  for (const { path, state, content, stamp } of files) {
    if (!isSaved(content)) continue;
    const stats = statOf(joinPath(tree.root, path));
    if (stampOf(stats) === stamp) continue;
    if (!hasContent(stats) || (stats.size === 0 && content.size > 0)) return true;
    if (state === "modified" || state === "conflicted") edited.push(path);
  }
  return edited.length > 0 && head.commit !== undefined && isAnyAsCommitted(edited, head.commit, tree);
}

export function mayHaveLostWork(checkpoint: Checkpoint, tree: Tree): boolean {
  return (tree.hasStore && tree.archive.stamp() !== checkpoint.storeStamp) || mayHaveLostFiles(checkpoint, tree);
}

function isAsRecorded(file: string, { content, stamp, isFresh }: WorkFile, { machine }: Tree): boolean {
  const stats = statOf(file);
  if (!isSaved(content)) return content === "absent" && !stats;
  return stampOf(stats) === stamp && (!isFresh || hashIn(versionOnDisk(file, machine).read()) === content.hash);
}

/**
 * Whether a new checkpoint would say the same of these paths. One that is there and is not listed may be as committed,
 * but only a listing can tell.
 */
export function stillCovers(checkpoint: Checkpoint, tree: Tree, paths: readonly string[]): boolean {
  if (checkpoint.isCrowded || !tree.hasStore || tree.archive.stamp() !== checkpoint.storeStamp) return false;
  const listed = new Map(checkpoint.files.map((file) => [file.path, file]));
  return paths.every((path) => {
    const recorded = listed.get(relativePath(tree.root, path));
    if (recorded) return isAsRecorded(path, recorded, tree);
    // If its folder has changed, it may be a committed file that someone has just deleted.
    return !statOf(path) && changeTimeOf(path) < checkpoint.time - CLOCK_SLACK_MS;
  });
}
