// The files of a workspace before the call, as jj's next snapshot will see them.

import type { FileStake } from "../../api/effects.ts";
import { once } from "../../base/once.ts";
import { joinPath } from "../../base/paths.ts";
import type { Pass } from "../../engine/model.ts";
import { versionOnDisk } from "../../work/files.ts";
import { hasConflictMarkers } from "../../work/lines.ts";
import { type Change, NO_FILE } from "../../work/types.ts";
import type { Inventory } from "../archive.ts";
import { differences } from "../git/archive/changes.ts";
import { Store } from "../git/archive/store.ts";
import { committedVersions } from "../git/archive/versions.ts";
import { viewOf } from "./archive/view.ts";
import { Workspace } from "./archive/workspace.ts";
import { isConflictData } from "./commits.ts";
import { maySet } from "./config.ts";
import { askJj, askSetting } from "./run.ts";

const MAX_NEW_FILE_BYTES: number = 1024 * 1024;

export interface FileWork extends Change {
  readonly stake: FileStake;
}

/** Paths are from the top of the workspace. */
export interface Files {
  readonly workspace: Workspace;
  inventory(): Inventory;
  /** What differs from the parent of `@` and is, or will be, part of `@`. */
  tracked(): readonly string[];
  /** What no snapshot takes: ignored files, and new ones that are too large. */
  untracked(): readonly string[];
  /** What the next snapshot will change in `@`. */
  pending(): readonly string[];
  workIn(paths: readonly string[]): FileWork[];
}

export function filesOf(root: string, { machine, settings }: Pass): Files {
  const workspace = new Workspace(root, machine, settings);
  const store = once(() => new Store(viewOf(root, workspace.gitStore, { local: [], remote: [] }, machine), machine));
  const inventory = once(() => workspace.list("all", machine.remainingMs()));
  const states = once(() => new Map(inventory().files.map(({ path, state }) => [path, state])));
  const snapshotted = once(() => {
    const { id, parents } = workspace.current;
    const paths = differences(store(), parents[0], id).map(({ after }) => after.path);
    return new Set(paths.filter((path) => !isConflictData(path)));
  });
  const tracksNew = once(
    () => !maySet("auto-track", root, machine) || askSetting("snapshot.auto-track", root, machine) !== "none()",
  );
  const maxBytes = once(() => (maySet("max-new-file-size", root, machine) ? Infinity : MAX_NEW_FILE_BYTES));

  function isTracked(path: string): boolean {
    const state = states().get(path);
    const info = machine.info(joinPath(root, path));
    if (info?.kind === "directory") return false;
    if (snapshotted().has(path) || (state !== "untracked" && state !== "ignored")) return true;
    return state === "untracked" && (info?.size ?? 0) <= maxBytes() && tracksNew();
  }

  /** jj writes a conflict out with markers, and that is no edit. */
  function showsConflict(path: string): boolean {
    const content = workspace.current.isConflicted ? versionOnDisk(joinPath(root, path), machine).read() : undefined;
    return content !== undefined && hasConflictMarkers(content);
  }

  const touched = once(() => [...new Set([...states().keys(), ...snapshotted()])]);
  const candidates = once(() => touched().filter((path) => isTracked(path) && !showsConflict(path)));
  const pending = once(() => {
    const doubtful = candidates().filter((path) => snapshotted().has(path));
    const versions = committedVersions(store(), workspace.current.id, doubtful);
    return candidates().filter((path) => {
      if (!snapshotted().has(path)) return true;
      const was = versions.get(path) ?? NO_FILE;
      const now = versionOnDisk(joinPath(root, path), machine);
      if (was === NO_FILE || now === NO_FILE) return was !== now;
      return was.isExecutable !== now.isExecutable || !now.read()?.equals(was.read() ?? Buffer.alloc(0));
    });
  });
  const tracked = once(() => {
    if (workspace.current.parents.length < 2) return candidates();
    // What a merge takes from its other parents is not its own.
    const own = askJj(machine, root, ["diff", "-T", String.raw`self.path() ++ "\0"`]).split("\0");
    return candidates().filter((path) => own.includes(path) || pending().includes(path));
  });

  function workIn(paths: readonly string[]): FileWork[] {
    const { commit } = inventory().head;
    const bases = commit && committedVersions(store(), commit, paths);
    return paths.map((name) => {
      const path = joinPath(root, name);
      const base = bases?.get(name);
      const state = base ? "modified" : states().get(name) === "ignored" ? "ignored" : "untracked";
      const stake: FileStake = { kind: "file", root, path, state, committed: () => base?.read() };
      const result = versionOnDisk(path, machine);
      return { path, base: base ?? NO_FILE, result, isCommitted: false, madeOn: commit, stake };
    });
  }

  const untracked = once(() => [...states().keys()].filter((path) => !isTracked(path)));
  return { workspace, inventory, tracked, untracked, pending, workIn };
}
