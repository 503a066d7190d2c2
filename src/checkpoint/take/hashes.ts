// The hashes of a few files, on disk and as committed, for comparing them without a listing.
import { joinPath } from "../../base/paths.ts";
import type { CommittedVersion } from "../../vcs/archive.ts";
import { versionOnDisk } from "../../work/files.ts";
import type { CommitId, Version } from "../../work/types.ts";
import type { Hash } from "../format.ts";
import { hashOf } from "../store/blobs.ts";
import type { Tree } from "../tree.ts";

const MAX_REMEMBERED: number = 5000;

export interface Committed extends Omit<CommittedVersion, "read"> {
  readonly hash: Hash | undefined;
}

/** An agent edits the same few files again and again, so a process that lives on asks about each only once. */
const remembered: Map<string, Committed | undefined> = new Map();

function hashIn(version: Version): Hash | undefined {
  const content = version.read();
  return content && hashOf(content);
}

export function hashOnDisk(path: string, { root, machine }: Tree): Hash | undefined {
  return hashIn(versionOnDisk(joinPath(root, path), machine));
}

/** In the order of `paths`. Undefined for one that the commit lacks. */
export function committedAt(
  paths: readonly string[],
  commit: CommitId,
  { root, archive }: Tree,
): (Committed | undefined)[] {
  const keyOf = (path: string): string => `${commit} ${root}/${path}`;
  if (remembered.size > MAX_REMEMBERED) remembered.clear();
  const unknown = paths.filter((path) => !remembered.has(keyOf(path)));
  const versions = unknown.length > 0 ? archive.committedVersions(commit, unknown, []) : undefined;
  for (const path of unknown) {
    const version = versions?.get(path);
    remembered.set(
      keyOf(path),
      version && { isExecutable: version.isExecutable, isLink: version.isLink, hash: hashIn(version) },
    );
  }
  return paths.map((path) => remembered.get(keyOf(path)));
}
