import { existsSync } from "node:fs";
import type { Settings } from "../../../api/context.ts";
import type { Machine } from "../../../base/machine.ts";
import { fieldsOf } from "../../../base/names.ts";
import type { CommitId } from "../../../work/types.ts";
import type { Archive, Mark } from "../../archive.ts";
import { countdown, diskNow, stampOf, withinLimits } from "../../archiving.ts";
import type { Location } from "../../discovery.ts";
import { workTreesOnDisk } from "../disk/layout.ts";
import { differences } from "./changes.ts";
import { newCommits, pack, released } from "./history.ts";
import { listTree } from "./inventory.ts";
import { REFTABLE, refMark, STASH } from "./marks.ts";
import { keepsEveryCommit, moveMarks } from "./moves.ts";
import { createStore, moveHead, revive, stage } from "./restore.ts";
import { Store } from "./store.ts";
import { committedVersions, stagedVersions } from "./versions.ts";

const SHARED_STATE: readonly string[] = ["refs", "packed-refs", `logs/${STASH}`, REFTABLE];
const OWN_STATE: readonly string[] = ["HEAD", "index", REFTABLE];
const SHARED_SETTINGS: readonly string[] = [
  "config",
  "shallow",
  "info/exclude",
  "info/attributes",
  "objects/info/alternates",
];
const OWN_SETTINGS: readonly string[] = ["commondir", "gitdir", "config.worktree", "info/sparse-checkout"];

function filesOf(store: Store, shared: readonly string[], own: readonly string[]): string[] {
  const { gitDir, commonDir } = store.layout();
  return [...shared.map((name) => `${commonDir}/${name}`), ...own.map((name) => `${gitDir}/${name}`)];
}

function settingsFiles(store: Store): string[] {
  const { store: path } = store.location;
  const pointer = store.layout().gitDir === path ? [] : [path];
  return [...pointer, ...filesOf(store, SHARED_SETTINGS, OWN_SETTINGS)].filter((file) => existsSync(file));
}

function linkedTrees(store: Store): string[] {
  return workTreesOnDisk(store.layout().commonDir, diskNow(store.machine)).flatMap(({ workTree }) =>
    workTree && workTree !== store.location.root && existsSync(`${workTree}/.git`) ? workTree : [],
  );
}

function besideMark({ kind, name, target }: Mark, label: string): Mark {
  const folder = name.startsWith("refs/tags/") ? "tags" : "heads";
  const shortName = kind === "ref" ? name.replace(/^refs\/(heads\/|tags\/)?/, "") : target.slice(0, 12);
  return refMark(`refs/${folder}/${label}/${shortName}`, target);
}

export function openGitArchive(location: Location, machine: Machine, settings: Settings): Archive {
  const tree = new Store(location, machine);
  // What is packed, and proved whole, is the real history, not what `git replace` shows.
  const store = tree.with({ GIT_NO_REPLACE_OBJECTS: "1" });
  return {
    list: (scope, timeoutMs) => listTree(tree.with({}, countdown(timeoutMs)), scope, settings),
    stamp: () => stampOf(filesOf(store, SHARED_STATE, OWN_STATE)),
    linkedTrees: () => linkedTrees(store),
    settingsFiles: () => settingsFiles(store),

    committedVersions: (commit, paths, packs) => committedVersions(store.holding([commit], packs), commit, paths),
    stagedVersions: (staged, packs = []) => stagedVersions(store, staged, packs),
    pathsBetween(from, to, packs) {
      const commits = [from, to].filter((commit) => commit !== undefined);
      return differences(store.holding(commits, packs), from, to).map(({ after }) => after.path);
    },
    pathsChangedBy(commits, packs = []) {
      const args = [
        "diff-tree",
        "--stdin",
        "--root",
        "-r",
        "-c",
        "-z",
        "--name-only",
        "--no-commit-id",
        "--no-renames",
      ];
      return commits.length === 0 ? [] : [...new Set(fieldsOf(store.holding(commits, packs).run(args, commits)))];
    },
    timeOf: (target) => 1000 * Number.parseInt(store.lines(["rev-list", "-1", "--timestamp", target, "--"]).join(), 10),
    latestCommitBy(timeMs) {
      const until = `--until=@${Math.floor(timeMs / 1000)} +0000`;
      const [commit] = store.lines(["rev-list", "-1", "--first-parent", "--ignore-missing", until, "HEAD", "--"]);
      return commit as CommitId | undefined;
    },
    newCommits: (marks, earlier, packs = []) => newCommits(store, marks, earlier, packs),
    released: (marks, packs) => released(store, marks, packs),
    pack(marks, covered, limits) {
      const made = pack(store.with({}, countdown(limits.timeoutMs)), marks, covered);
      return made && withinLimits(made, limits);
    },

    createStore: (like, saved) => createStore(store, like, saved),
    revive: (marks, packs) => revive(store, marks, packs),
    keepsEveryCommit: (move) => keepsEveryCommit(store, move),
    moveMarks: (moves, packs) => moveMarks(store, moves, packs),
    besideMark,
    moveHead: (from, to) => moveHead(store, from, to),
    stage: (entries) => stage(store, entries),
  };
}
