import { existsSync } from "node:fs";
import type { Settings } from "../../../api/context.ts";
import type { Machine } from "../../../base/machine.ts";
import { parentOf } from "../../../base/paths.ts";
import type { CommitId } from "../../../work/types.ts";
import type { Archive, Mark } from "../../archive.ts";
import { countdown, stampOf } from "../../archiving.ts";
import type { Location } from "../../discovery.ts";
import { storePath } from "../disk.ts";
import { newCommits, pack, released } from "./history.ts";
import { bookmarkMark, historyFiles, listTree } from "./inventory.ts";
import { createStore, keepsEveryCommit, moveHead, moveMark, revive, stage } from "./restore.ts";
import { renamedShelf } from "./shelves.ts";
import { anyOf, Store } from "./store.ts";
import { committedVersions, pathsBetween } from "./versions.ts";

const OWN_STATE: readonly string[] = ["dirstate", "bookmarks.current", "shelved"];
const SETTINGS: readonly string[] = [
  "requires",
  "store/requires",
  "hgrc",
  "hgrc-not-shared",
  "sharedpath",
  "shared",
  "sparse",
];

function besideMark(mark: Mark, label: string): Mark {
  if (mark.kind === "parked") return renamedShelf(mark, label);
  return bookmarkMark(
    `${label}/${mark.kind === "ref" ? mark.name : mark.target.slice(0, 12)}`,
    mark.target,
    mark.detail,
  );
}

export function openHgArchive({ root }: Location, machine: Machine, settings: Settings): Archive {
  const store = new Store(root, machine);
  const within = (timeoutMs: number): Store => new Store(root, machine, countdown(timeoutMs));
  const holding = (nodes: readonly (string | undefined)[], packs: readonly string[]): Store =>
    store.holding(
      nodes.filter((node) => node !== undefined),
      packs,
    ).store;
  return {
    list: (scope, timeoutMs) => listTree(within(timeoutMs), scope, settings),
    stamp: () => stampOf([...historyFiles(store), ...OWN_STATE.map((name) => storePath(root, name))]),
    // A share knows its source, but a source has no record of its shares.
    linkedTrees: () => [parentOf(store.source) ?? root].filter((top) => top !== root),
    settingsFiles: () => SETTINGS.map((name) => storePath(root, name)).filter((file) => existsSync(file)),

    committedVersions: (commit, paths, packs) => committedVersions(holding([commit], packs), commit, paths),
    stagedVersions: () => new Map(),
    pathsBetween: (from, to, packs) => pathsBetween(holding([from, to], packs), from, to),
    pathsChangedBy(commits, packs = []) {
      const paths = commits.length === 0 ? [] : holding(commits, packs).log(anyOf(commits), "{join(files, '\\0')}");
      return [...new Set(paths)].filter((path) => path !== "");
    },
    timeOf: (target) => 1000 * Number.parseInt(store.log(target, "{date|hgdate}").join(), 10),
    latestCommitBy(timeMs) {
      const [node] = store.log(`max(_firstancestors(.) and date("<${Math.floor(timeMs / 1000)} 0") - null)`);
      return node as CommitId | undefined;
    },
    newCommits: (marks, earlier, packs = []) => newCommits(store, marks, earlier, packs),
    released: (marks, packs) => marks.map((mark) => released(store, mark, packs)),
    pack: (marks, covered, limits) => pack(within(limits.timeoutMs), marks, covered, limits),

    createStore: (_like, saved) => createStore(store, saved),
    revive: (marks, packs) => revive(store, marks, packs),
    keepsEveryCommit: (move) => keepsEveryCommit(store, move),
    moveMarks: (moves, packs) => moves.map((move) => moveMark(store, move, packs)),
    besideMark,
    moveHead: (from, to) => moveHead(store, from, to),
    stage: (entries) => stage(store, entries),
  };
}
