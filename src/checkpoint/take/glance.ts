// Tells, without listing a working tree, that nothing in its last checkpoint can have been lost.
import { joinPath } from "../../base/paths.ts";
import type { CommitId } from "../../work/types.ts";
import { hasContent, stampOf, statOf } from "../disk.ts";
import { type Checkpoint, isSaved } from "../format.ts";
import type { Tree } from "../tree.ts";
import { committedAt, hashOnDisk } from "./hashes.ts";

function isAnyAsCommitted(paths: readonly string[], commit: CommitId, tree: Tree): boolean {
  const committed = committedAt(paths, commit, tree);
  return paths.some((path, at) => committed[at]?.hash === hashOnDisk(path, tree));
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
