// How a system lists, saves and restores what its repositories hold. Checkpoints and rescue copies use nothing else.
import type { Settings } from "../api/context.ts";
import type { CommitSummary, FileState } from "../api/effects.ts";
import type { Machine } from "../base/machine.ts";
import type { Change, CommitId, Version } from "../work/types.ts";
import type { Location } from "./discovery.ts";

// All paths here are from the top of the working tree, and spelt as `base/names.ts` describes.
// Marks and staged entries are stored as JSON, so their fields are part of the checkpoint format.

/** What is checked out. */
export interface Head {
  /** Undefined before the first commit. */
  readonly commit: CommitId | undefined;
  /** The name of the `ref` mark that is current, if one is. */
  readonly ref: string | undefined;
}

/** Something in the store that keeps work alive, and that a command can move or drop. */
export interface Mark {
  /** A `ref` is a local branch, tag or bookmark, a `tip` is history with no name, and `parked` is a stash or shelf. */
  readonly kind: "ref" | "tip" | "parked";
  /** Unique among the marks of its kind, and the same for as long as the thing lasts. A tip is named by its commit. */
  readonly name: string;
  /** What it points at. A `ref` or `tip` points at a commit, or at a tag of one. */
  readonly target: string;
  /** For people: `branch spike`, `stash: WIP on main`, `shelf later`. */
  readonly label: string;
  /** What else the system needs to put it back. Two marks that differ only in this are the same mark. */
  readonly detail?: unknown;
}

/** What the next commit is set to do with one path: a version in git's index, or a Mercurial `add` or `remove`. */
export interface Staged {
  readonly path: string;
  /** Means something to the system alone. It differs whenever the entry does. */
  readonly entry: string;
  /** Whether it has content of its own, which `stagedVersions` reads. */
  readonly hasContent: boolean;
}

export interface Inventory {
  readonly head: Head;
  /** Parked changes come oldest first, which is the order to restore them in. */
  readonly marks: readonly Mark[];
  readonly staged: readonly Staged[];
  /**
   * Whatever is not as committed, other than ignored things that can be rebuilt. An ignored folder, a nested repository
   * and a submodule with changes may each be listed as one path.
   */
  readonly files: readonly { readonly path: string; readonly state: FileState | "deleted" }[];
}

/** Commits and parked changes, in one file of the system's own format. */
export interface Pack {
  /** In the machine's scratch folder. */
  readonly file: string;
  /** What later packs may leave out, and where this one leans on a remote. Every entry goes back in `covered`. */
  readonly covers: readonly string[];
}

/** What a restore asks for. `from` and `to` have one kind and name, and one is missing where there is no such mark. */
export interface Move {
  readonly from: Mark | undefined;
  readonly to: Mark | undefined;
}

/**
 * One working tree, for one look at it or one step of a restore. `packs` are the files of earlier packs, oldest first.
 * A method that takes them falls back on them for whatever the repository no longer has.
 * Reading changes nothing in the repository and starts none of its programs. Any failure throws.
 */
export interface Archive {
  /** One process. `tracked` leaves out untracked and ignored files, for a tree that has too many to list. */
  list(scope: "all" | "tracked", timeoutMs: number): Inventory;
  /** Changes whenever the head, a mark, a staged entry or what a remote has may have. It starts no process. */
  stamp(): string;
  /** The tops of the other working trees on this store. It starts no process. */
  linkedTrees(): readonly string[];
  /** Absolute paths of the small files that a new store would need to be this one again, such as its config. */
  settingsFiles(): readonly string[];

  /** Has no entry for a path that the commit lacks. The content is as a checkout would write it. */
  committedVersions(
    commit: CommitId,
    paths: readonly string[],
    packs: readonly string[],
  ): Map<string, CommittedVersion>;
  stagedVersions(staged: readonly Staged[], packs?: readonly string[]): Map<string, Version>;
  /** The paths that differ between two commits. Undefined stands for no files at all. */
  pathsBetween(from: CommitId | undefined, to: CommitId | undefined, packs: readonly string[]): readonly string[];
  /** The paths that these commits themselves change. */
  pathsChangedBy(commits: readonly string[], packs?: readonly string[]): readonly string[];
  /** When a commit was made, in milliseconds. */
  timeOf(target: string): number;
  /** The newest commit that is no newer than this, among the current one and its first parents. */
  latestCommitBy(timeMs: number): CommitId | undefined;
  /** The commits that `marks` reach, and that neither `earlier` marks nor any remote did. Newest first. */
  newCommits(marks: readonly Mark[], earlier: readonly Mark[], packs?: readonly string[]): readonly CommitSummary[];
  /**
   * What each mark kept alive, now that it has moved or gone: nothing, if something visible still reaches it all.
   * For a stash or shelf it is all that it holds, whether or not it has gone.
   */
  released(marks: readonly Mark[], packs: readonly string[]): Released[];

  /**
   * Packs what the marks reach, less what earlier packs cover and what a remote has. A small repository is packed
   * whole. Undefined when that leaves nothing. Throws rather than pass a limit. Give it every mark, whenever the stamp
   * has changed: a remote can lose history while no mark moves.
   */
  pack(marks: readonly Mark[], covered: readonly string[], limits: PackLimits): Pack | undefined;

  /**
   * Makes an empty store where the old one has been deleted, or joins a linked tree to its store again. It leaves the
   * working files alone. `like` is one of its targets, and `settings` are the contents of its `settingsFiles`.
   */
  createStore(like: string | undefined, settings: ReadonlyMap<string, Buffer>): void;
  /**
   * Makes the marks' history present, and no other, and proves that it is whole down to the first commit or the edge of
   * a shallow clone. It writes no ref. Throws, saying what to fetch, if some of it is in neither the store nor the packs.
   */
  revive(marks: readonly Mark[], packs: readonly string[]): void;
  /** Whether every commit that `from` reaches would still be visible after the move. */
  keepsEveryCommit(move: Move): boolean;
  /**
   * Creates, moves or drops each mark, if it is still as `from` says. It touches no file of the working tree. Gives false
   * where its name cannot be had, or where it is checked out in another working tree. A tip is created only if
   * it can be visible with no name, and dropped only if that hides no commit of a system that keeps unnamed heads.
   */
  moveMarks(moves: readonly Move[], packs: readonly string[]): boolean[];
  /** The same ref under a new name that says `label`, for when its own is taken. */
  besideMark(mark: Mark, label: string): Mark;
  /**
   * Makes a commit current without touching any file of the working tree. Staged entries of the paths that differ from
   * `from`, the commit that the files were last checked out at, are reset.
   */
  moveHead(from: CommitId | undefined, to: Head): void;
  /** Sets what is staged for each path. With no `staged`, it is put back as in the current commit. */
  stage(entries: readonly { path: string; staged?: Staged; content?: Buffer }[]): void;
}

export interface Released {
  /** Newest first. */
  readonly commits: readonly CommitSummary[];
  /** The net change to each file. */
  readonly changes: readonly Change[];
}

export interface CommittedVersion extends Version {
  readonly isLink: boolean;
}

export interface PackLimits {
  readonly maxBytes: number;
  readonly timeoutMs: number;
}

export type OpenArchive = (location: Location, machine: Machine, settings: Settings) => Archive;
