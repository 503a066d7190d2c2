// jj's archive is git's, read through a view. Only what changes the repository goes through jj.
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import type { Settings } from "../../../api/context.ts";
import { uniqueName, writeAtomically } from "../../../base/files.ts";
import type { Machine } from "../../../base/machine.ts";
import { once } from "../../../base/once.ts";
import { resolvePath } from "../../../base/paths.ts";
import type { Archive, Head, Mark, Move } from "../../archive.ts";
import { diskNow, stampOf } from "../../archiving.ts";
import { type Location, physicalPath } from "../../discovery.ts";
import { VISIBLE, walk } from "../../git/archive/history.ts";
import { openGitArchive } from "../../git/archive/index.ts";
import { Store } from "../../git/archive/store.ts";
import { askingIn, isConflictData, only, readCommits } from "../commits.ts";
import { mainRootOf, repoFolderOf } from "../location.ts";
import { printedBy } from "../run.ts";
import { bareStore, viewOf } from "./view.ts";
import {
  bookmarkMark,
  hasLostCommits,
  hasRepository,
  isBranch,
  ON_WORKING_COPY,
  shortName,
  Workspace,
} from "./workspace.ts";

/** jj lists its workspaces in a protocol buffer, in which each path is a string that starts with `../`. */
function linkedTrees(root: string, machine: Machine): string[] {
  const disk = diskNow(machine);
  const repo = repoFolderOf(root, disk);
  const index = disk.readBytes(`${repo}/workspace_store/index`) ?? Buffer.alloc(0);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the tag of the field, and its length.
  const paths = [...index.toString("latin1").matchAll(/\x12([\0-\x7f])(?=\.\.\/|\/)/g)].map((match) =>
    index.toString("utf8", match.index + 2, match.index + 2 + match[0].charCodeAt(1)),
  );
  const roots = [resolvePath(repo, "../.."), ...paths.map((path) => physicalPath(resolvePath(repo, path), disk))];
  return [...new Set(roots)].filter((each) => each !== root && existsSync(`${each}/.jj/repo`));
}

/** A restore is the one use of jj that may snapshot. */
function change(root: string, machine: Machine, ...args: string[]): void {
  printedBy(machine.run("jj", ["--no-pager", "--color=never", ...args], { cwd: root }));
}

/** jj knows a commit only once a ref has led to it. */
function introduce({ root, gitStore, machine }: Workspace, commit: string, work: () => void): void {
  const store = bareStore(gitStore, machine);
  const ref = "refs/tags/vcs-steering-restoring";
  const keeping = ["--config=git.abandon-unreachable-commits=false", "git", "import"];
  store.run(["update-ref", ref, commit]);
  try {
    change(root, machine, ...keeping);
  } finally {
    store.run(["update-ref", "-d", ref]);
  }
  change(root, machine, ...keeping);
  work();
}

function revisionOf({ target, detail }: Mark): string {
  return detail === ON_WORKING_COPY ? "@" : target;
}

function moveMark(workspace: Workspace, { from, to }: Move): boolean {
  const { root, machine } = workspace;
  const mark = to ?? from;
  if (!mark) return true;
  if (mark.kind === "tip") {
    if (to) introduce(workspace, to.target, () => {});
    return true;
  }
  const current = workspace.marks().find(({ name }) => name === mark.name)?.target;
  if (current === to?.target) return true;
  if (current !== from?.target) return false;
  const name = JSON.stringify(shortName(mark.name));
  const setting = isBranch(mark.name) ? ["bookmark", "set", "--allow-backwards"] : ["tag", "set", "--allow-move"];
  const removal = isBranch(mark.name) ? ["bookmark", "forget"] : ["tag", "delete"];
  if (to) introduce(workspace, to.target, () => change(root, machine, ...setting, "-r", revisionOf(to), "--", name));
  else change(root, machine, ...removal, `exact:${name}`);
  return true;
}

/** jj cannot give `@` another parent and leave the files alone, so their content is put back at once. */
function moveHead(workspace: Workspace, { commit }: Head): void {
  const { root, machine } = workspace;
  const move = (): void => {
    change(root, machine, "status");
    const { id, parents } = only(readCommits(askingIn(root, diskNow(machine)), { current: "@" }).current);
    if (parents[0] === commit) return;
    change(root, machine, "rebase", "-r", "@", "-d", commit ?? "root()");
    change(root, machine, "restore", "--from", id);
  };
  if (commit) introduce(workspace, commit, move);
  else move();
}

/** The operation log is not saved, so a new one starts. */
function createStore(root: string, machine: Machine, settings: ReadonlyMap<string, Buffer>): void {
  const pointer = settings.get(`${root}/.jj/repo`);
  if (pointer)
    throw new Error(`jj cannot join ${root} to its repository again. Run \`jj workspace add\` for a new folder`);
  mkdirSync(root, { recursive: true });
  const colocation = settings.has(`${root}/.git/config`) ? "--colocate" : "--no-colocate";
  const hadGit = existsSync(`${root}/.git`);
  // A log that has lost its commits is of no use to jj, but would be again with a copy of that `.git`.
  const aside = hasLostCommits({ root }, machine) ? `${root}/.jj-${uniqueName()}` : undefined;
  if (aside) renameSync(`${root}/.jj`, aside);
  try {
    change(root, machine, "--config=snapshot.auto-track=none()", "git", "init", colocation);
  } finally {
    if (aside) renameSync(aside, existsSync(`${root}/.jj`) ? `${root}/.jj/earlier` : `${root}/.jj`);
  }
  for (const [file, content] of settings) {
    const isKept = hadGit && file.startsWith(`${root}/.git/`) && existsSync(file);
    if (!isKept && !(existsSync(file) && readFileSync(file).equals(content))) writeAtomically(file, content);
  }
}

export function openJjArchive({ root, store }: Location, machine: Machine, settings: Settings): Archive {
  const open = (): Workspace => new Workspace(root, machine, settings);
  const asGit = (location: Location): Archive => openGitArchive(location, machine, settings);
  const workspace = once(open);
  const real = (): Archive => asGit(workspace().colocatedGit ?? bareStore(workspace().gitStore, machine).location);
  const missing: Location = { system: "git", root, store: `${store}/repo/store/git` };
  /** Reading files takes no refs, and so no process of jj's. */
  const objects = once(() =>
    asGit(
      hasRepository(root, machine) ? viewOf(root, workspace().gitStore, { local: [], remote: [] }, machine) : missing,
    ),
  );
  const history = once(() => asGit(hasRepository(root, machine) ? workspace().view() : missing));
  const isFile = (path: string): boolean => !isConflictData(path);
  return {
    list: (scope, timeoutMs) => open().list(scope, timeoutMs),
    stamp: () => stampOf([workspace().operations]) + real().stamp(),
    linkedTrees: () => linkedTrees(root, machine),
    settingsFiles() {
      if (mainRootOf(root, diskNow(machine))) return [`${store}/repo`];
      const ids = [`${store}/repo/config-id`, `${store}/repo/config.toml`, `${store}/workspace-config-id`];
      return [...real().settingsFiles(), ...ids.filter((file) => existsSync(file))];
    },

    committedVersions: (commit, paths, packs) => objects().committedVersions(commit, paths, packs),
    stagedVersions: (staged, packs) => objects().stagedVersions(staged, packs),
    pathsBetween: (from, to, packs) => objects().pathsBetween(from, to, packs).filter(isFile),
    pathsChangedBy: (commits, packs) => objects().pathsChangedBy(commits, packs).filter(isFile),
    timeOf: (target) => objects().timeOf(target),
    latestCommitBy: (timeMs) => history().latestCommitBy(timeMs),
    newCommits: (marks, earlier, packs) => history().newCommits(marks, earlier, packs),
    released(marks, packs) {
      const found = marks.some(({ kind }) => kind === "parked")
        ? marks.flatMap((mark) => (mark.kind === "parked" ? real() : history()).released([mark], packs))
        : history().released(marks, packs);
      return found.map(({ commits, changes }) => ({
        commits,
        changes: changes.filter(({ path }) => isFile(path.slice(root.length + 1))),
      }));
    },
    pack: (marks, covered, limits) => history().pack(marks, covered, limits),

    createStore: (_, saved) => createStore(root, machine, saved),
    revive: (marks, packs) => real().revive(marks, packs),
    keepsEveryCommit({ from, to }) {
      // A commit stays visible with no name on it.
      return from?.kind !== "parked" || from.target === to?.target;
    },
    moveMarks: (moves, packs) =>
      moves.map((move) => {
        const { from, to } = move;
        if ((to ?? from)?.kind === "parked") return real().moveMarks([move], packs).every(Boolean);
        if (to) real().revive([to], packs);
        const view = new Store(open().view(), machine);
        const isVisible = to?.kind === "tip" && walk(view, [to.target], VISIBLE).length === 0;
        return isVisible || moveMark(open(), move);
      }),
    besideMark: ({ kind, name, target }: Mark, label) =>
      bookmarkMark(`${label}/${kind === "ref" ? shortName(name) : target.slice(0, 12)}`, target),
    moveHead: (_, to) => moveHead(open(), to),
    stage: (entries) => (workspace().isColocated ? real().stage(entries) : undefined),
  };
}
