// Takes back chosen entries: their files, staged versions and marks, in each tree that they changed.
import { groupBy } from "../../base/group.ts";
import { joinPath } from "../../base/paths.ts";
import { ignoringFailure } from "../../state/layout.ts";
import type { Mark } from "../../vcs/archive.ts";
import { versionOnDisk } from "../../work/files.ts";
import { lostAmong } from "../../work/survival.ts";
import { Contents } from "../contents.ts";
import type { Checkpoint, Entry, FileDifference } from "../format.ts";
import { chooserOf, type Happening } from "../history.ts";
import { confirmationAmong } from "../owners/writers.ts";
import { attempt, hasFailed, type Outcome, type Result } from "../restore/outcome.ts";
import { recordedAs } from "../restore/record.ts";
import { createStore, missingFiles } from "../restore/store.ts";
import { Writer } from "../restore/writer.ts";
import type { Blobs } from "../store/blobs.ts";
import { Calls } from "../store/calls.ts";
import { Store } from "../store/store.ts";
import { type Surroundings, type Tree, withTree } from "../tree.ts";
import { FilePlan, type PlannedFile } from "./files.ts";
import { type StoreUndo, undoMarks } from "./marks.ts";
import { marksToRevive, type Net, netOf } from "./net.ts";
import { undoStaged } from "./staged.ts";

export interface UndoOptions {
  /** Absolute. With any, only those files are put back. */
  readonly paths: readonly string[];
  readonly isDryRun: boolean;
  /** The top of the working tree that the person is in. */
  readonly startedIn: string | undefined;
  onProgress?(done: number, total: number): void;
  /** Shown each file before it is written. */
  onPlanned?(file: PlannedFile): void;
}

export interface Undone {
  /** That of the undo's own entries. Undefined if it has none. */
  readonly id: string | undefined;
  readonly outcomes: readonly Outcome[];
}

/** An entry leaves out the committed files that a checkout changed, since the two commits say which they are. */
function allDifferences(
  { files, head, bases, store, commits, marks }: Entry,
  { archive }: Tree,
  packs: readonly string[],
): readonly FileDifference[] {
  if (!head || store || bases.before === bases.after) return files;
  const listed = new Set(files.map(({ path }) => path));
  const others = archive.pathsBetween(bases.before, bases.after, packs).filter((path) => !listed.has(path));
  const hasOnlyCommitted =
    head.before.ref === head.after.ref && commits.length > 0 && !marks.some(({ dropped }) => dropped?.length);
  const sides = { before: "committed", after: "committed", isInCommit: hasOnlyCommitted || undefined } as const;
  return [...files, ...others.map((path) => ({ path, ...sides }))];
}

/** The undo of some entries, newest first, in one tree. */
class TreeUndo {
  private readonly blobs: Blobs;
  private readonly packs: readonly string[];
  private readonly net: Net;
  private readonly id: string;
  private readonly isWhole: boolean;
  private readonly isChosen: (path: string) => boolean;
  private readonly isRemade: boolean;

  constructor(
    private readonly checkpoint: Checkpoint,
    private readonly entries: readonly Entry[],
    private readonly options: UndoOptions,
    private readonly surroundings: Surroundings,
  ) {
    this.blobs = new Store(surroundings.env).blobs;
    this.packs = this.blobs.pathsOf(checkpoint.packs);
    this.net = netOf(entries);
    this.id = entries[0]?.id ?? "";
    this.isWhole = options.paths.length === 0;
    this.isChosen = chooserOf(options.paths, checkpoint.location.root);
    this.isRemade = this.isWhole && this.net.hasDeletedStore && !this.step((tree) => tree.hasStore);
  }

  /** History comes first, since committed files are read from it. The files come back even if it cannot. */
  run(): Outcome[] {
    const { location } = this.checkpoint;
    const history = attempt("repository", location.store, () => this.reviveHistory());
    const files = this.step((tree) => this.undoFiles(tree));
    const { head, marks, staged } = this.net;
    const hasStoreChanges = head !== undefined || marks.length + staged.length > 0;
    const canGoOn = hasStoreChanges && !hasFailed(history) && this.step((tree) => tree.hasStore);
    const areFilesBack = files.every(
      ({ status }) => status === "restored" || status === "removed" || status === "merged",
    );
    const store = canGoOn ? attempt("repository", location.root, () => this.undoStore(areFilesBack)) : [];
    return [...history, ...files, ...store];
  }

  private step<Answer>(work: (tree: Tree) => Answer): Answer {
    return withTree(this.checkpoint.location, this.surroundings, work);
  }

  private reviveHistory(): Result | [] {
    const { checkpoint, net } = this;
    const marks = this.isWhole && !this.options.isDryRun ? marksToRevive(net) : [];
    if (this.isRemade && !this.options.isDryRun) {
      const remains = { head: net.head?.before ?? checkpoint.head, marks, settings: checkpoint.settings };
      this.step((tree) => createStore(tree, remains, this.blobs));
    }
    if (marks.length > 0) this.step(({ archive }) => archive.revive(marks, this.packs));
    return this.isRemade ? { status: "restored" } : [];
  }

  private planFiles(tree: Tree): FilePlan {
    const { entries, packs, isWhole } = this;
    const contents = new Contents(this.blobs, tree, packs);
    const plan = new FilePlan(tree.root, contents);
    const isConfirmed = confirmationAmong(entries, new Calls(this.surroundings.env));
    for (const entry of entries) {
      const differences = ignoringFailure(() => allDifferences(entry, tree, packs)) ?? entry.files;
      const isMeant = !isWhole || !entry.cause || isConfirmed(entry);
      plan.takeBack(
        entry,
        differences.filter(({ path }) => this.isChosen(path)),
        isMeant,
      );
      // With the store gone, nobody could tell which committed files the call had deleted too.
      const head = entry.store === "deleted" ? entry.head?.before : undefined;
      const listed = new Set(head && entry.files.map(({ path }) => path));
      for (const [path, data] of (head && ignoringFailure(() => missingFiles(tree, head, contents, packs))) ?? []) {
        if (!listed.has(path) && this.isChosen(path)) plan.refill(path, data);
      }
    }
    return plan;
  }

  private undoFiles(tree: Tree): Outcome[] {
    const { entries, options } = this;
    const plan = this.planFiles(tree);
    for (const file of plan.files.values()) options.onPlanned?.(file);
    const folders = entries.flatMap((entry) => entry.folders);
    const modes = new Map(folders.map(({ path, mode }) => [joinPath(tree.root, path), mode]));
    const writer = options.isDryRun ? undefined : new Writer(`rescued-${this.id}`, modes);
    const outcomes = plan.carryOut(writer, entries.at(-1)?.cause?.started ?? Infinity, options.onProgress);
    writer?.finish();
    return outcomes;
  }

  /** A stash may have taken files that no checkpoint saw, such as excluded ones. An undo only put it back. */
  private holdsUnrecorded(parked: Mark, { root, archive, machine }: Tree): boolean {
    const maker = this.entries.findLast(({ marks }) => marks.some(({ after }) => after?.target === parked.target));
    if (maker?.cause && !maker.cause.agent) return false;
    const recorded = new Set(
      [...(maker?.files ?? []), ...(maker?.staged ?? [])].map(({ path }) => joinPath(root, path)),
    );
    const unrecorded = archive
      .released([parked], this.packs)
      .flatMap(({ changes }) => changes)
      .filter(({ path }) => !recorded.has(path));
    return lostAmong(unrecorded, [{ versionsFor: ({ path }) => [versionOnDisk(path, machine)] }]).length > 0;
  }

  private undoStore(areFilesBack: boolean): Outcome[] {
    const { net, packs, id, isRemade } = this;
    const now = this.step(({ archive }) => archive.list("tracked", Infinity));
    const { isDryRun } = this.options;
    const undo: StoreUndo = {
      net,
      now,
      packs,
      id,
      isDryRun,
      isRemade,
      isSpare: (parked, tree) => areFilesBack && !this.holdsUnrecorded(parked, tree),
      step: (work) => this.step(work),
    };
    const marks = this.isWhole ? undoMarks(undo) : [];
    // What was staged for a commit that stays is in that commit.
    const isBaseBack =
      !net.head || this.step(({ archive }) => archive.list("tracked", Infinity)).head.commit === net.head.before.commit;
    return [
      ...marks,
      ...(isBaseBack || isDryRun || !net.hasCommitted ? undoStaged(undo, this.isChosen, this.blobs) : []),
    ];
  }
}

/** `chosen` is oldest first. The undo is itself recorded, so it can be undone. */
export function undo(chosen: readonly Happening[], options: UndoOptions, surroundings: Surroundings): Undone {
  const byRoot = groupBy(chosen.toReversed(), ({ checkpoint }) => checkpoint.location.root);
  // An inner tree can come back only once the one around it has.
  const roots = [...byRoot.keys()].sort();
  const work = (): Outcome[] =>
    roots.flatMap((root) => {
      const group = byRoot.get(root) ?? [];
      const entries = group.map(({ entry }) => entry);
      return group[0] ? new TreeUndo(group[0].checkpoint, entries, options, surroundings).run() : [];
    });
  if (options.isDryRun) return { id: undefined, outcomes: work() };
  const ids = [...new Set(chosen.map(({ entry }) => entry.id))];
  const command = ids.length === 1 ? `undo ${ids[0]}` : `undo of ${ids.length} calls`;
  const undid = options.paths.length === 0 ? ids : undefined;
  return recordedAs({ command, roots, startedIn: options.startedIn, undid }, surroundings, work);
}
