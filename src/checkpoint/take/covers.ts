// Tells, without listing a working tree, that its last checkpoint will do for a call whose files are known.
import { joinPath, relativePath } from "../../base/paths.ts";
import { isExecutableMode } from "../../work/files.ts";
import { changeTimeOf, isSettledBy, stampOf, statOf } from "../disk.ts";
import { type Checkpoint, isSaved, type WorkFile } from "../format.ts";
import type { Tree } from "../tree.ts";
import { committedAt, hashOnDisk } from "./hashes.ts";

/** Past this many, a listing is quicker than reading each file's committed version. */
const MAX_COMPARED_FILES: number = 20;

function isAsRecorded({ path, content, stamp, isFresh }: WorkFile, tree: Tree): boolean {
  const stats = statOf(joinPath(tree.root, path));
  if (!isSaved(content)) return content === "absent" && !stats;
  return stampOf(stats) === stamp && (!isFresh || hashOnDisk(path, tree) === content.hash);
}

/** If its folder has changed, it may be a committed file that someone has just deleted. */
function hasBeenAbsent(file: string, { time }: Checkpoint): boolean {
  return !statOf(file) && isSettledBy(changeTimeOf(file), time);
}

function areAsCommitted(paths: readonly string[], { head }: Checkpoint, tree: Tree): boolean {
  if (paths.length === 0) return true;
  const stats = paths.map((path) => statOf(joinPath(tree.root, path)));
  if (head.commit === undefined || paths.length > MAX_COMPARED_FILES || !stats.every((each) => each?.isFile()))
    return false;
  const versions = committedAt(paths, head.commit, tree);
  return paths.every((path, at) => {
    const { hash, isLink, isExecutable } = versions[at] ?? {};
    const isSameKind = !isLink && isExecutable === isExecutableMode(stats[at]?.mode ?? 0);
    return isSameKind && hash !== undefined && hash === hashOnDisk(path, tree);
  });
}

/** Whether a new checkpoint would say the same of these files, whose paths are absolute. */
export function stillCovers(checkpoint: Checkpoint, tree: Tree, files: readonly string[]): boolean {
  if (checkpoint.isCrowded || !tree.hasStore || tree.archive.stamp() !== checkpoint.storeStamp) return false;
  const listed = new Map(checkpoint.files.map((file) => [file.path, file]));
  const unlisted: string[] = [];
  for (const file of files) {
    const path = relativePath(tree.root, file);
    const recorded = listed.get(path);
    if (recorded && !isAsRecorded(recorded, tree)) return false;
    if (!recorded && !hasBeenAbsent(file, checkpoint)) unlisted.push(path);
  }
  return areAsCommitted(unlisted, checkpoint, tree);
}
