// Marks the differences in which work was lost: it was deleted, emptied, put back as committed, or dropped from the
// store, and nothing holds it now.
import { once } from "../../base/once.ts";
import { baseName, joinPath, relativePath } from "../../base/paths.ts";
import { ignoringFailure } from "../../state/layout.ts";
import type { Archive, Mark } from "../../vcs/archive.ts";
import { filesHolder, versionOnDisk } from "../../work/files.ts";
import { hasConflictMarkers, isMergeOf } from "../../work/lines.ts";
import { lostAmong } from "../../work/survival.ts";
import { type Change, type Holder, NO_FILE } from "../../work/types.ts";
import { hasContent, statOf } from "../disk.ts";
import {
  type Checkpoint,
  type Difference,
  type Differences,
  type FileDifference,
  isSaved,
  type MarkDifference,
  type SavedFile,
  type StagedDifference,
} from "../format.ts";
import type { Blobs } from "../store/blobs.ts";
import { Calls } from "../store/calls.ts";
import type { Tree } from "../tree.ts";
import { recentlyWritten } from "./outside.ts";

/** A file that was moved and then edited may be any of those that the call wrote, up to this many. */
const MAX_WRITTEN_COMPARED: number = 20;
/** So many marks are examined one by one. The rest are examined in groups, until one is known to be lost. */
const MAX_MARKS_EXAMINED: number = 20;
const MARKS_AT_ONCE: number = 100;

/** A conflict is compared with no more than this many versions of its file. */
const MAX_SIDES: number = 20;

/** What SQLite and editors keep beside a file while they have it open. Each pattern captures that file's name. */
const COMPANIONS: readonly RegExp[] = [
  /^(.+\.\w+)-(?:wal|shm|journal)$/,
  /^\.(.+)\.sw[op]$/,
  /^\.#(.+)$/,
  /^\.~lock\.(.+)#$/,
];

/** Its program removes it on closing the file, and to bring back a stale one does harm. */
function isSpentCompanion(path: string): boolean {
  const name = baseName(path);
  const [main] = COMPANIONS.flatMap((pattern) => pattern.exec(name)?.[1] ?? []);
  return main !== undefined && hasContent(ignoringFailure(() => statOf(path.slice(0, -name.length) + main)));
}

interface Released extends Change {
  readonly origin: FileDifference | StagedDifference;
}

class Look {
  private readonly packs: readonly string[];
  private readonly inFiles: Holder;
  private readonly holders: () => readonly Holder[];
  private readonly reachedTargets: () => ReadonlySet<string> = once(() => this.askAboutAllRefs());
  /** The files that the new commits change. To rewrite work and commit it is to edit it, not to discard it. */
  readonly rewritten: () => ReadonlySet<string>;
  /** Holders take a change by its path in the tree that is asked. */
  private readonly root: string;

  constructor(
    private readonly differences: Differences,
    private readonly checkpoint: Checkpoint,
    private readonly tree: Tree,
    private readonly blobs: Blobs,
  ) {
    const { root, machine, reader } = tree;
    const written = differences.files.filter(({ before, after }) => before === "absent" && isSaved(after));
    const peers = [root, ...checkpoint.linked.slice(0, MAX_WRITTEN_COMPARED)];
    const inWritten: Holder = {
      versionsFor: ({ path }) => [
        ...written.slice(0, MAX_WRITTEN_COMPARED).map((file) => versionOnDisk(joinPath(root, file.path), machine)),
        ...peers.map((peer) => versionOnDisk(joinPath(peer, relativePath(this.root, path)), machine)),
      ],
    };
    const outside = filesHolder(() => recentlyWritten(root, new Calls(machine.env)), machine);
    const commits = differences.commits.map(({ id }) => id);
    this.root = reader?.root ?? root;
    this.packs = blobs.pathsOf(checkpoint.packs);
    this.inFiles = filesHolder(() => checkpoint.files.map(({ path }) => joinPath(root, path)), machine);
    this.holders = once(() => [this.inFiles, inWritten, outside, ...(reader?.holders() ?? [])]);
    this.rewritten = once(
      () => new Set(commits.length > 0 ? this.ask((archive) => archive.pathsChangedBy(commits)) : []),
    );
  }

  /** Those of the files and staged versions that are lost. `conflicted` are the paths that a merge had stopped at. */
  lostVersions(conflicted: ReadonlySet<string>): Set<Released["origin"]> {
    const { files, staged, bases } = this.differences;
    const kept = new Set(this.checkpoint.files.flatMap(({ content }) => (isSaved(content) ? content.hash : [])));
    const gone = new Map<Released["origin"], SavedFile>();
    for (const file of files) {
      const { before, after } = file;
      if (!isSaved(before) || isSpentCompanion(joinPath(this.tree.root, file.path))) continue;
      const isRemoved = after === "absent" || (isSaved(after) && after.size === 0);
      if (isRemoved ? !kept.has(before.hash) : after === "committed" && !this.rewritten().has(file.path)) {
        gone.set(file, before);
      }
    }
    for (const entry of staged) {
      const content = entry.before?.content;
      const isOverwritten = entry.after?.content !== undefined;
      if (content && !isOverwritten && !kept.has(content.hash) && !this.rewritten().has(entry.path))
        gone.set(entry, content);
    }
    if (gone.size === 0) return new Set();

    const { before: madeOn } = bases;
    const paths = [...gone.keys()].map(({ path }) => path);
    const committed = madeOn && this.ask((archive) => archive.committedVersions(madeOn, paths, this.packs));
    const changes = [...gone].map(([origin, saved]): Released => {
      const base = committed?.get(origin.path) ?? NO_FILE;
      const { read, isExecutable } = this.blobs.versionOf(saved);
      // The mode of a staged version is not kept apart from its entry.
      const result = { read, isExecutable: typeof origin.after === "string" ? isExecutable : base.isExecutable };
      return { origin, path: joinPath(this.root, origin.path), base, result, isCommitted: false, madeOn };
    });
    const work = changes.filter(
      (change) => !(conflicted.has(change.origin.path) && ignoringFailure(() => this.isUntouchedConflict(change))),
    );
    return new Set(this.lostAmong(work, this.holders).map(({ origin }) => origin));
  }

  /** With `isSettled`, what it would take a question to clear counts as lost. */
  examine(marks: readonly MarkDifference[], isSettled: boolean): MarkDifference[] {
    const unreached = marks.flatMap(({ before }) => (before && !this.isStillReached(before) ? before : []));
    const isWorthAsking = !isSettled && unreached.length > 0;
    const answers = (isWorthAsking && this.ask((archive) => archive.released(unreached, this.packs))) || [];
    const released = new Map(unreached.map((mark, at) => [mark, answers[at]]));
    const pathOf = ({ path }: Change): string => relativePath(this.root, path);
    const notInFiles = new Set(answers.flatMap(({ changes }) => this.lostAmong(changes, () => [this.inFiles])));
    const doubtful = [...notInFiles].filter((change) => !change.isCommitted || !this.rewritten().has(pathOf(change)));
    const lost = new Set(this.lostAmong(doubtful, this.holders));
    const changed = new Set(this.differences.files.map(({ path }) => path));
    return marks.map((mark) => {
      if (!mark.before) return mark;
      if (!released.has(mark.before)) return { ...mark, dropped: [], livesIn: [] };
      const { commits, changes } = released.get(mark.before) ?? {};
      if (!commits || !changes) return { ...mark, isLost: true };
      const livesIn = changes.filter((change) => !notInFiles.has(change) || changed.has(pathOf(change))).map(pathOf);
      // Whatever the files hold, history that went with its store is in no reflog.
      const hasGoneWithStore = this.differences.store === "replaced" && commits.length > 0;
      const isLost = hasGoneWithStore || changes.some((change) => lost.has(change));
      return { ...mark, dropped: commits, livesIn, ...(isLost && { isLost }) };
    });
  }

  /** What can be told with no question about this one mark. */
  private isStillReached({ kind, target }: Mark): boolean {
    if (kind === "parked") return this.checkpoint.marks.some((mark) => mark.target === target);
    return kind === "ref" && this.reachedTargets().has(target);
  }

  /** To clear away hundreds of merged branches or pushed tags takes two questions, not one for each. */
  private askAboutAllRefs(): Set<string> {
    const refs = this.differences.marks.flatMap(({ before }) => (before?.kind === "ref" ? before : []));
    const remaining = this.checkpoint.marks.filter(({ kind }) => kind !== "parked");
    const strandedBy = (marks: readonly Mark[]): Set<string> | undefined =>
      this.ask((archive) => new Set(archive.newCommits(marks, remaining, this.packs).map(({ id }) => id)));
    const stranded = refs.length > MAX_MARKS_EXAMINED ? strandedBy(refs) : undefined;
    if (!stranded) return new Set();
    const others = refs.filter(({ target }) => !stranded.has(target));
    // An annotated tag is not itself a commit, so it can strand some without being among them.
    const areReached = stranded.size === 0 || strandedBy(others)?.size === 0;
    return new Set(areReached ? others.map(({ target }) => target) : []);
  }

  /** A conflict that nobody has written in is only the versions that were merged, and the holders have those. */
  private isUntouchedConflict(change: Change): boolean {
    const content = change.result.read();
    if (!content || !hasConflictMarkers(content)) return false;
    for (const holder of this.holders()) holder.prepare?.([change]);
    const others = this.holders().flatMap((holder) => [...holder.versionsFor(change)]);
    const sides = [change.base, ...others.slice(0, MAX_SIDES)].flatMap((version) => version.read() ?? []);
    return isMergeOf(content, sides);
  }

  private ask<Answer>(question: (archive: Archive) => Answer): Answer | undefined {
    const { reader } = this.tree;
    return reader && ignoringFailure(() => question(reader.archive));
  }

  /** If the holders cannot be asked, it is safer to keep a copy and say so. */
  private lostAmong<Sought extends Change>(
    changes: readonly Sought[],
    holders: () => readonly Holder[],
  ): readonly Sought[] {
    return (changes.length > 0 && ignoringFailure(() => lostAmong<Sought>(changes, holders()))) || changes;
  }
}

export function withLosses(
  differences: Differences,
  { before, after }: Difference<Checkpoint>,
  tree: Tree,
  blobs: Blobs,
): Differences {
  const look = new Look(differences, after, tree, blobs);
  const lost = look.lostVersions(
    new Set(before.files.flatMap(({ path, state }) => (state === "conflicted" ? path : []))),
  );
  const marked = <Item extends FileDifference | StagedDifference>(item: Item): Item =>
    lost.has(item) ? { ...item, isLost: true } : item;
  const marks = differences.marks.slice(0, MAX_MARKS_EXAMINED).flatMap((mark) => look.examine([mark], false));
  while (marks.length < differences.marks.length) {
    const group = differences.marks.slice(marks.length, marks.length + MARKS_AT_ONCE);
    marks.push(
      ...look.examine(
        group,
        marks.some(({ isLost }) => isLost),
      ),
    );
  }
  const files = differences.files
    .map(marked)
    .map((file): FileDifference => (look.rewritten().has(file.path) ? { ...file, isInCommit: true } : file));
  return { ...differences, files, staged: differences.staged.map(marked), marks };
}
