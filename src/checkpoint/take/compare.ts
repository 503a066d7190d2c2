// Finds what differs between two checkpoints of a working tree.
import { once } from "../../base/once.ts";
import { isWithin, joinPath } from "../../base/paths.ts";
import { ignoringFailure } from "../../state/layout.ts";
import { CLOCK_SLACK_MS, hasContent, stampOf, statOf } from "../disk.ts";
import {
  type Checkpoint,
  type Content,
  type Difference,
  type Differences,
  type FileDifference,
  isSameContent,
  isUntracked,
  keyOfMark,
  type WorkFile,
} from "../format.ts";
import type { Store } from "../store/store.ts";
import type { Tree } from "../tree.ts";
import { changedElsewhere } from "./linked.ts";

type Pair = Difference<Checkpoint>;

/** The items of both lists, side by side under their keys. */
function paired<Item>(
  before: readonly Item[],
  after: readonly Item[],
  keyOf: (item: Item) => string,
): [key: string, Difference<Item | undefined>][] {
  const pairs = new Map<string, Difference<Item | undefined>>();
  for (const item of before) pairs.set(keyOf(item), { before: item, after: undefined });
  for (const item of after) pairs.set(keyOf(item), { before: pairs.get(keyOf(item))?.before, after: item });
  return [...pairs];
}

function isNewToTheSystem(file: WorkFile): boolean {
  return isUntracked(file) || file.state === "added";
}

/** What was at a path that the earlier checkpoint does not list. Undefined if it has only come into sight. */
function unlistedBefore(
  file: WorkFile,
  { before, after }: Pair,
  wasTracked: (path: string) => boolean,
): Content | undefined {
  if (!isNewToTheSystem(file)) return "committed";
  if (before.isCrowded || before.skipped.some((path) => isWithin(path, file.path))) {
    const stats = ignoringFailure(() => statOf(joinPath(after.location.root, file.path)));
    return stats && stats.ctimeMs >= before.time - CLOCK_SLACK_MS ? "unsaved" : undefined;
  }
  return wasTracked(file.path) ? "committed" : "absent";
}

/** A file is also new to the system once its removal is staged, or a commit that lacks it is checked out. */
function trackedBefore(
  { before, after }: Pair,
  { archive }: Tree,
  packs: readonly string[],
): (path: string) => boolean {
  const { commit } = before.head;
  const staged = new Set(after.staged.map(({ path }) => path));
  const isSuspect = (file: WorkFile): boolean =>
    commit !== after.head.commit || (file.state !== "added" && staged.has(file.path));
  const tracked = once(() => {
    const paths = after.files.filter((file) => isNewToTheSystem(file) && isSuspect(file)).map(({ path }) => path);
    if (commit === undefined || paths.length === 0) return new Set<string>();
    return new Set(ignoringFailure(() => archive.committedVersions(commit, paths, packs).keys()) ?? paths);
  });
  return (path) => tracked().has(path);
}

/** What is at a path that the later checkpoint does not list. Undefined if it has only passed out of sight. */
function unlistedAfter(file: WorkFile, { before, after }: Pair): Content | undefined {
  const path = joinPath(after.location.root, file.path);
  // Its folder has become a repository, perhaps by `rm -rf` and a clone, whose own record starts only now.
  const isInNested = after.nested.some((top) => isWithin(top, path));
  if (!isInNested && after.skipped.some((top) => isWithin(top, file.path))) return undefined;
  const stats = ignoringFailure(() => statOf(path));
  if (!hasContent(stats)) return "absent";
  if (isInNested) return stampOf(stats) === file.stamp ? undefined : "unsaved";
  // A committed file counts as untracked for as long as its removal is staged.
  const mayBeCommitted = (): boolean =>
    before.head.commit !== after.head.commit || before.staged.some(({ path }) => path === file.path);
  if (isUntracked(file) && !mayBeCommitted()) return undefined;
  return stampOf(stats) === file.stamp ? file.content : "committed";
}

function hasChanged(before: WorkFile, after: WorkFile): boolean {
  const isComparable = before.content !== "unsaved" && after.content !== "unsaved";
  return isComparable ? !isSameContent(before.content, after.content) : before.stamp !== after.stamp;
}

/**
 * When the commit changes, so does the meaning of `committed`, and an undo must know which files stayed as they were.
 * An untracked one that neither commit has is left out, or each commit would add them all to the history again.
 */
function worthNoting(
  { before, after }: Pair,
  { archive }: Tree,
  packs: readonly string[],
): (file: WorkFile) => boolean {
  if (before.head.commit === after.head.commit) return () => false;
  const between = once(() =>
    ignoringFailure(() => new Set(archive.pathsBetween(before.head.commit, after.head.commit, packs))),
  );
  return (file) => file.content !== "unsaved" && (!isUntracked(file) || (between()?.has(file.path) ?? true));
}

function compareFiles(pair: Pair, tree: Tree, packs: readonly string[]): FileDifference[] {
  const wasTracked = trackedBefore(pair, tree, packs);
  const isWorthNoting = worthNoting(pair, tree, packs);
  return paired(pair.before.files, pair.after.files, ({ path }) => path).flatMap(([path, { before, after }]) => {
    if (before && after) {
      const isNoted = hasChanged(before, after) || isWorthNoting(before);
      return isNoted ? { path, before: before.content, after: after.content } : [];
    }
    const was = before?.content ?? (after && unlistedBefore(after, pair, wasTracked));
    const now = after?.content ?? (before && unlistedAfter(before, pair));
    return was && now ? { path, before: was, after: now } : [];
  });
}

/** Undefined when nothing does. */
export function compare(pair: Pair, tree: Tree, records: Store): Differences | undefined {
  const { before, after } = pair;
  const packs = records.blobs.pathsOf(after.packs);
  const isElsewhere = once(() => changedElsewhere(before, records));
  const files = compareFiles(pair, tree, packs);
  const staged = paired(before.staged, after.staged, ({ path }) => path)
    .filter(([, each]) => each.before?.entry !== each.after?.entry)
    .map(([path, each]) => ({ path, ...each }));
  const marks = paired(before.marks, after.marks, keyOfMark)
    .map(([, each]) => each)
    .filter((each) => each.before?.target !== each.after?.target && !isElsewhere()(each));
  const hasHeadMoved = before.head.commit !== after.head.commit || before.head.ref !== after.head.ref;
  const isSameStore = before.hasStore === after.hasStore && before.storeId === after.storeId;
  const store = isSameStore ? undefined : after.hasStore ? "replaced" : "deleted";
  if (files.length + staged.length + marks.length === 0 && !hasHeadMoved && !store) return undefined;

  const moved = marks.flatMap((each) => (each.after && each.after.kind !== "parked" ? each.after : []));
  const commits =
    moved.length > 0 && isSameStore && ignoringFailure(() => tree.archive.newCommits(moved, before.marks, packs));
  return {
    bases: { before: before.head.commit, after: after.head.commit },
    files,
    staged,
    marks,
    head: hasHeadMoved ? { before: before.head, after: after.head } : undefined,
    commits: commits || [],
    store,
  };
}
