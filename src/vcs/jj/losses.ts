// The work that a command would lose, or hide where only the operation log has it.
import type { Advice, CommitsStake, Effect, Stake } from "../../api/effects.ts";
import { isWithin, joinPath, relativePath } from "../../base/paths.ts";
import type { Pass } from "../../engine/model.ts";
import type { World } from "../../shell/world.ts";
import { filesHolder, versionOnDisk } from "../../work/files.ts";
import { losesWork } from "../../work/loss.ts";
import { lostAmong } from "../../work/survival.ts";
import { type Change, type Holder, NO_FILE } from "../../work/types.ts";
import { copiesOf, originOf } from "../changes.ts";
import type { Location } from "../discovery.ts";
import { released, VISIBLE as VISIBLE_REFS, walk } from "../git/archive/history.ts";
import { Store } from "../git/archive/store.ts";
import { stagedVersions } from "../git/archive/versions.ts";
import { commitHolders, viewOf } from "./archive/view.ts";
import { idsOf, isConflictData, readCommits, subjectOf, VISIBLE } from "./commits.ts";
import type { Files, FileWork } from "./files.ts";
import type { Rehearsal, Stage } from "./rehearsal.ts";
import { adviceOf, filesetOf, hazard, type JjStep, sameWorkspace } from "./step.ts";

const MAX_SPARED_FILES: number = 12;

/** The files that stay as they are, and the copies that the call has made where `isTaken` does not reach. */
function holdersOnDisk(
  staying: () => string[],
  isTaken: (path: string) => boolean,
  world: World,
  pass: Pass,
): Holder[] {
  const isCopied = (path: string): boolean => copiesOf(path, world).some((copy) => copy !== path && !isTaken(copy));
  return [
    { versionsFor: (change) => (!change.isCommitted && isCopied(change.path) ? [change.result] : []) },
    filesHolder(staying, pass.machine),
  ];
}

function absolute({ workspace }: Files, paths: readonly string[]): string[] {
  return paths.map((path) => joinPath(workspace.root, path));
}

/** The commits under `tip` that `view` does not see, if some change of theirs is held nowhere. */
export function lostCommits(tip: string, view: Location, holders: readonly Holder[], pass: Pass): CommitsStake[] {
  const { root } = view;
  const store = new Store(view, pass.machine);
  const changes = released(store, [{ kind: "tip", name: tip, target: tip, label: "" }], [])[0]?.changes ?? [];
  const nameOf = ({ path }: Change): string => relativePath(root, path);
  const paths = lostAmong(
    changes.filter((change) => !isConflictData(nameOf(change))),
    holders,
  ).map(nameOf);
  if (paths.length === 0) return [];
  const commits = walk(store, [tip, "--", ...paths.filter((path) => !path.includes("\n"))], VISIBLE_REFS);
  const described = commits.map(({ id, subject }) => ({ id, subject: subject || "(no description)" }));
  return [{ kind: "commits", root, tip: commits[0]?.id ?? tip, ref: undefined, commits: () => described }];
}

function restoringOthers(step: JjStep, files: Files, stakes: readonly Stake[]): Advice[] {
  const { jj, turn } = step;
  const isPlain = jj.options.given.every(({ name }) => name === "repository") && jj.options.operands.length === 0;
  const staked = new Set(stakes.flatMap((stake) => (stake.kind === "file" ? stake.path : [])));
  const others = absolute(files, files.tracked()).filter((path) => !staked.has(path));
  if (!["restore", "abandon"].includes(turn.name) || !isPlain || others.length === 0) return [];
  const filesets = others.slice(0, MAX_SPARED_FILES).map((path) => filesetOf(path, turn.cwd));
  return adviceOf(step, "Restore only the rest", ["restore", ...sameWorkspace(step), ...filesets]);
}

function undoNotes({ turn }: JjStep, files: Files): string[] {
  if (turn.name !== "undo" || files.pending().length === 0) return [];
  return [
    "jj first snapshots the edits, so that is what `undo` would undo. Reverse your command with another instead.",
  ];
}

/** Compares the repository before the call with the rehearsal, in which the step has just been played. */
export function harmsOf(step: JjStep, rehearsal: Rehearsal, mayDiscard: boolean): Effect[] {
  const { stage, world, turn } = step;
  const { pass } = stage;
  const { root } = turn;
  const files = stage.filesAt(root);
  const before = (revset: string): string => `at_operation(${rehearsal.start}, ${revset})`;
  const after = readCommits(rehearsal.askIn(root), {
    current: "present(@)",
    heads: "visible_heads()",
    hiddenHeads: `heads(${before(`${VISIBLE} ~ (present(@) & visible_heads())`)} ~ ${VISIBLE})`,
    immutable: `${before("immutable()")} ~ ${VISIBLE}`,
    displaced: `${before("working_copies() ~ present(@)")} ~ working_copies()`,
  });
  const isUndoing = ["undo", "redo", "operation restore", "operation revert"].includes(turn.name);
  const effects: Effect[] = [];
  if (after.immutable.length > 0 && !isUndoing) {
    const items = after.immutable.map((commit) => `${commit.change.slice(0, 8)} ${subjectOf(commit)}`);
    const notes = ["Others may have built on them. Add a new commit on top instead."];
    effects.push(hazard("rewrites-public", { summary: "would rewrite immutable commits", items, notes }));
  }
  if (after.displaced.length > 0 && isUndoing) {
    const notes = ["All workspaces share one log. Find your own operation in `jj op log`, and run `jj op revert ID`."];
    effects.push(hazard("silent-trap", { summary: "would undo what was done in another workspace", notes }));
  }
  if (!mayDiscard) return effects;

  const local = idsOf(after.heads).filter((id) => !rehearsal.standIns.has(id));
  const sight = { head: after.current[0]?.id, local, remote: files.workspace.remoteTips() };
  const view = viewOf(root, rehearsal.copy.gitStore, sight, pass.machine);
  const holders = [
    ...holdersOnDisk(
      () => absolute(files, files.untracked()),
      (path) => isWithin(root, path),
      world,
      pass,
    ),
    ...files.workspace.parkedHolders(),
    ...commitHolders(view, pass.machine, pass.settings),
  ];
  // Without a snapshot the workspace goes stale, and catching up keeps the old commit with the pending edits.
  const goesStale = !turn.snapshots && files.pending().length > 0;
  const isSaved = rehearsal.played.some((each) => each.root === root && each.name === "diff" && each.keepsFiles);
  const work = goesStale || isSaved ? [] : files.workIn(files.tracked());
  const unheld = new Set(lostAmong<FileWork>(work, holders));
  // A file that survives, such as a backup, may hold the change of one that does not.
  const survivors = filesHolder(() => work.flatMap((each) => (unheld.has(each) ? [] : each.path)), pass.machine);
  const stakes = [
    ...lostAmong<FileWork>([...unheld], [survivors]).map(({ stake }) => stake),
    ...after.hiddenHeads.flatMap(({ id }) => lostCommits(id, view, [...holders, survivors], pass)),
  ];
  if (stakes.length === 0) return effects;
  const sparing = (spared: readonly Stake[]): Advice[] => restoringOthers(step, files, spared);
  const loss = losesWork({ stakes, sparing, isWorstCase: turn.isOpaque }, pass);
  const explain: typeof loss.explain = (chosen) => {
    const explanation = loss.explain(chosen);
    return { ...explanation, notes: [...undoNotes(step, files), ...(explanation.notes ?? [])] };
  };
  return [...effects, { ...loss, explain }];
}

/** Whether an earlier command of the call has snapshotted the workspace. */
export function isSnapshotted(root: string, world: World, stage: Stage): boolean {
  return stage.turnsAt(root, world).some((turn) => turn.root === root && turn.snapshots);
}

/** What is lost when the files at or under `target` go, behind jj's back. `@` keeps its snapshot only if `isLeft`. */
export function fileLosses(root: string, target: string, isLeft: boolean, world: World, stage: Stage): FileWork[] {
  const { pass } = stage;
  const files = stage.filesAt(root);
  const isTaken = (path: string): boolean => isWithin(target, path);
  const isDoomed = (name: string): boolean =>
    isTaken(joinPath(root, name)) && originOf(joinPath(root, name), world) !== undefined;
  const isKept = stage.turnsAt(root, world).some((turn) => turn.root === root && turn.keepsFiles);
  const unsaved = isLeft ? (isSnapshotted(root, world, stage) ? [] : files.pending()) : isKept ? [] : files.tracked();
  const doomed = [...unsaved, ...files.untracked()].filter(isDoomed);
  if (doomed.length === 0) return [];
  const staying = (): string[] =>
    absolute(files, [...files.tracked(), ...files.untracked()]).filter((path) => !isTaken(path));
  return lostAmong<FileWork>(files.workIn(doomed), [
    ...holdersOnDisk(staying, isTaken, world, pass),
    ...files.workspace.holders(),
  ]);
}

/** A command that changes anything resets git's index, with any version that only it holds. */
export function stagedLosses({ stage, turn }: JjStep): Effect[] {
  const { machine, settings } = stage.pass;
  const { root } = turn;
  const files = stage.filesAt(root);
  const { staged } = files.inventory();
  const git = files.workspace.colocatedGit;
  if (!git || staged.length === 0) return [];
  const versions = stagedVersions(new Store(git, machine), staged, []);
  const changes = files.workIn([...versions.keys()]).map((work) => {
    const result = versions.get(relativePath(root, work.path)) ?? NO_FILE;
    return { ...work, result };
  });
  const inFiles: Holder = { versionsFor: ({ path }) => [versionOnDisk(path, machine)] };

  const unheld = lostAmong(changes, [inFiles]);
  const lost = unheld.length > 0 ? lostAmong(unheld, commitHolders(files.workspace.view(), machine, settings)) : [];
  const stakes = lost.map(
    ({ path, base, result }): Stake => ({ kind: "staged", root, path, content: result.read, committed: base.read }),
  );
  return stakes.length > 0 ? [losesWork({ stakes }, stage.pass)] : [];
}
