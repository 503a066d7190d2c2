// Tells which commits are new or have been let go, and packs those that only this machine has.
import type { CommitSummary } from "../../../api/effects.ts";
import type { CommitId } from "../../../work/types.ts";
import type { Mark, Pack, Released } from "../../archive.ts";
import { SMALL_STORE_BYTES, SMALL_STORE_OBJECTS } from "../../archiving.ts";
import { CommitList, type Linked } from "../commit-list.ts";
import { isObjectId } from "../disk/refs.ts";
import { changesInStash, changesOver } from "./changes.ts";
import { readRemoteTips, STASH } from "./marks.ts";
import type { Store } from "./store.ts";

const DISK_BLOCK_KB: number = 4;

/** Every ref and every working tree's HEAD. A stash keeps commits from being collected, but nobody sees them there. */
export const VISIBLE: readonly string[] = [`--exclude=${STASH}`, "--all"];

export function excluding(id: string): string {
  return `^${id}`;
}

type Commit = CommitSummary & Linked;

/** The commits that `revisions` select and the `held` refs do not reach, newest first. */
export function walk(store: Store, revisions: readonly string[], held: readonly string[]): Commit[] {
  if (revisions.length === 0) return [];
  const args = ["rev-list", "--date-order", "--format=%H %P%x09%s", "--ignore-missing", "--stdin", "--not", ...held];
  return store.lines(args, revisions).flatMap((line) => {
    const tab = line.indexOf("\t");
    // Each commit also has a heading, which has no tab.
    const [id, ...parents] = tab < 0 ? [] : line.slice(0, tab).split(" ").filter(isObjectId);
    return id ? { id, parents, subject: line.slice(tab + 1) } : [];
  });
}

function summaryOf({ id, subject }: Commit): CommitSummary {
  return { id, subject };
}

/** The parents just outside a run of commits. */
function edgesOf(run: readonly Commit[]): CommitId[] {
  const inside = new Set(run.map(({ id }) => id));
  return [...new Set(run.flatMap(({ parents }) => parents.filter((parent) => !inside.has(parent))))];
}

export function newCommits(
  store: Store,
  marks: readonly Mark[],
  earlier: readonly Mark[],
  packs: readonly string[],
): CommitSummary[] {
  const known = new Set(earlier.map(({ target }) => target));
  const tips = marks.filter(({ kind, target }) => kind !== "parked" && !known.has(target)).map(({ target }) => target);
  if (tips.length === 0) return [];
  const revisions = [...tips, ...Array.from(known, excluding)];
  return walk(store.holding([...tips, ...known], packs), revisions, ["--remotes"]).map(summaryOf);
}

/** The visible commit that a run of hidden ones stands on. After merges from a trunk, it is the last that was merged. */
function baseOf(store: Store, run: readonly Commit[]): CommitId | undefined {
  const edges = edgesOf(run);
  return edges.length > 1 ? store.lines(["merge-base", "--independent", ...edges]).find(isObjectId) : edges[0];
}

/** Hundreds of branches take as many processes as one. */
export function released(repository: Store, marks: readonly Mark[], packs: readonly string[]): Released[] {
  const store = repository.holding(
    marks.map(({ target }) => target),
    packs,
  );
  const tips = peel(
    store,
    marks.flatMap(({ kind, target }) => (kind === "parked" ? [] : target)),
  );
  const hidden = new CommitList(walk(store, [...tips.values()], VISIBLE));
  const runs = [...tips].flatMap(([target, tip]) => {
    const commits = isObjectId(tip) ? hidden.between([tip]) : [];
    return commits.length > 0 ? { target, commits, to: tip, from: baseOf(store, commits) } : [];
  });
  const changes = changesOver(store, runs);
  const byTarget = new Map(
    runs.map(({ target, commits }, at): [string, Released] => [
      target,
      { commits: commits.map(summaryOf), changes: changes[at] ?? [] },
    ]),
  );
  return marks.map(({ kind, target }) =>
    kind === "parked"
      ? { commits: [], changes: changesInStash(store, target) }
      : (byTarget.get(target) ?? { commits: [], changes: [] }),
  );
}

function isSmall(store: Store): boolean {
  const counts = new Map(store.lines(["count-objects", "-v"]).map((line) => line.split(": ", 2) as [string, string]));
  const count = (name: string): number => Number(counts.get(name));
  // A loose object takes a whole block, however little is in it.
  const kilobytes = count("size-pack") + Math.max(0, count("size") - count("count") * DISK_BLOCK_KB);
  return (
    !counts.has("alternate") &&
    count("count") + count("in-pack") <= SMALL_STORE_OBJECTS &&
    kilobytes * 1024 <= SMALL_STORE_BYTES
  );
}

/** For each of these ids that the store has: what it is, or what it is a tag of. */
function peel(store: Store, ids: readonly string[]): Map<string, string> {
  if (ids.length === 0) return new Map();
  const answers = store.lines(
    ["cat-file", "--batch-check=%(objectname)"],
    ids.map((id) => `${id}^{}`),
  );
  return new Map(ids.flatMap((id, index) => (isObjectId(answers[index] ?? "") ? [[id, answers[index] ?? ""]] : [])));
}

/** A pack covers an `ID` with all its history, except from any `^ID` down, which was left to a remote. */
export function pack(store: Store, marks: readonly Mark[], covers: readonly string[]): Pack | undefined {
  const covered = new Set(covers);
  const targets = [...new Set(marks.map(({ target }) => target))];
  const leanedOn = covers.filter((entry) => entry.startsWith("^")).map((entry) => entry.slice(1));
  if (leanedOn.length === 0 && targets.every((id) => covered.has(id))) return undefined;

  const remoteTips = readRemoteTips(store);
  const pushed = remoteTips.length === 0 || isSmall(store) ? [] : remoteTips;
  const peeled = peel(store, [...new Set([...targets, ...covers.filter(isObjectId), ...pushed])]);
  const exclusions = (ids: readonly string[]): string[] => ids.filter((id) => peeled.has(id)).map(excluding);
  const local = pushed.length + leanedOn.length > 0 ? walk(store, [...targets, ...exclusions(pushed)], []) : undefined;
  const unpushed = new Set(local?.map(({ id }) => id) ?? peeled.values());
  // Where a remote has since lost what a pack leaned on, the earlier packs no longer add up, so this one starts over.
  const orphaned = leanedOn.filter((id) => unpushed.has(id) && !covered.has(id));
  const packed = orphaned.length > 0 ? [] : covers;
  const held = new Set(packed);
  // Nothing tells whether a remote has an annotated tag.
  const wanted = targets.filter((id) => peeled.has(id) && !held.has(id) && (unpushed.has(id) || peeled.get(id) !== id));
  const [like] = wanted;
  if (like === undefined) return undefined;

  const prefix = `${store.machine.scratch()}/history`;
  const args = [
    "pack-objects",
    "--revs",
    "--quiet",
    "--delta-base-offset",
    "--missing=allow-promisor",
    "--max-pack-size=1024g",
    prefix,
  ];
  const [name] = store.borrowing(like).lines(args, [...wanted, ...exclusions([...packed, ...pushed])]);
  const tagged = wanted.flatMap((id) => peeled.get(id) ?? []).filter((id) => !unpushed.has(id));
  const edges = [...edgesOf(local ?? []), ...tagged].map(excluding);
  return {
    file: `${prefix}-${name}.pack`,
    covers: [...new Set([...wanted, ...orphaned, ...edges])].filter((entry) => !covered.has(entry)),
  };
}
