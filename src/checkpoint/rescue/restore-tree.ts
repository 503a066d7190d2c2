// Brings back what a rescue copy holds of one repository's store.
import { constants } from "node:fs";
import { joinPath } from "../../base/paths.ts";
import { ignoringFailure } from "../../state/layout.ts";
import type { Head, Inventory, Mark } from "../../vcs/archive.ts";
import type { CommitId } from "../../work/types.ts";
import { Contents, type FileData } from "../contents.ts";
import { keyOfMark, type SavedStaged } from "../format.ts";
import { attempt, type Outcome, type Result } from "../restore/outcome.ts";
import { createStore, markBeside, missingFiles, remakeMissing } from "../restore/store.ts";
import { dataOnDisk, isSameData, type Writer } from "../restore/writer.ts";
import type { Blobs } from "../store/blobs.ts";
import { type Surroundings, Tree, withMachine } from "../tree.ts";
import type { CopiedTree } from "./format.ts";

export interface Restoring {
  readonly label: string;
  /** When the copy was made. Whatever was committed later is newer work. */
  readonly time: number;
  readonly blobs: Blobs;
  readonly writer: Writer;
  readonly surroundings: Surroundings;
}

export class TreeRestorer {
  readonly root: string;
  private readonly packs: readonly string[];

  constructor(
    private readonly copied: CopiedTree,
    private readonly restoring: Restoring,
  ) {
    this.root = copied.location.root;
    this.packs = copied.packs.map((hash) => restoring.blobs.pathOf(hash));
  }

  step<Answer>(work: (tree: Tree) => Answer): Answer {
    const { surroundings } = this.restoring;
    const { location, linked } = this.copied;
    return withMachine(surroundings, (machine) => work(new Tree(location, machine, surroundings.settings, linked)));
  }

  /** `ownFiles` are the absolute paths that the copy has versions of. */
  restoreHistory(ownFiles: ReadonlySet<string>): readonly Outcome[] {
    const { location, marks, head, settings } = this.copied;
    return attempt("repository", location.root, () => {
      const isRemade = settings !== undefined && head !== undefined && !this.step((tree) => tree.hasStore);
      if (isRemade) this.step((tree) => createStore(tree, { head, marks, settings }, this.restoring.blobs));
      if (marks.length === 0 && !isRemade) return [];
      this.asking(({ archive }) => archive.revive(marks, this.packs));
      const now = this.asking(({ archive }) => archive.list("tracked", Infinity));
      const current = new Map(now.marks.map((mark) => [keyOfMark(mark), mark]));
      const ordered = marks.toSorted((left, right) => Number(left.kind === "tip") - Number(right.kind === "tip"));
      const notCheckedOut = marks.filter(({ name }) => name !== now.head.ref);
      const remade = this.asking((tree) => remakeMissing(notCheckedOut, current, tree, this.packs));
      const outcomes = ordered.flatMap((mark) =>
        attempt(mark.kind, mark.label, () =>
          remade.has(mark) ? { status: "restored" } : this.asking((tree) => this.restoreMark(mark, current, now, tree)),
        ),
      );
      if (isRemade) this.step((tree) => this.refill(tree, head, ownFiles));
      else this.step((tree) => this.returnHead(tree, now, outcomes));
      return isRemade ? [{ kind: "repository", name: location.store, status: "restored" }, ...outcomes] : outcomes;
    });
  }

  restoreStaged(isChosen: (path: string) => boolean): readonly Outcome[] {
    const staged = this.copied.staged.filter(({ path }) => isChosen(path));
    if (staged.length === 0) return [];
    return attempt("staged", this.copied.location.root, () =>
      this.step((tree) => {
        const now = tree.hasStore ? tree.archive.list("tracked", Infinity).staged : undefined;
        const current = new Map(now?.map(({ path, entry }) => [path, entry]));
        const contentOf = this.stagedContents(tree, staged);
        const fitting = new Set(staged.filter(({ path }) => now && !current.has(path)));
        if (fitting.size > 0)
          tree.archive.stage([...fitting].map((each) => ({ path: each.path, staged: each, content: contentOf(each) })));
        return staged.flatMap((each) => {
          const path = joinPath(tree.root, each.path);
          return attempt("staged", path, () => {
            if (fitting.has(each)) return { status: "restored" };
            const content = contentOf(each);
            if (current.get(each.path) === each.entry || !content) return { status: "present" };
            return this.restoring.writer.putBeside(`${path}.staged`, {
              mode: constants.S_IFREG | 0o600,
              read: () => content,
            });
          });
        });
      }),
    );
  }

  /** The versions that the repository held when the copy was made. To replace one of those takes nothing newer. */
  olderVersions(tree: Tree, paths: readonly string[]): (path: string) => FileData[] {
    const { blobs, time } = this.restoring;
    const contents = new Contents(blobs, tree.reader, this.packs);
    const bases = new Set([this.copied.head?.commit, ignoringFailure(() => tree.archive.latestCommitBy(time))]);
    const referencesTo = (path: string) => [...bases].map((base) => ({ path, content: "committed" as const, base }));
    contents.prepare(paths.flatMap(referencesTo));
    const staged = new Map(this.copied.staged.map((each) => [each.path, each]));
    const contentOf = this.stagedContents(tree, this.copied.staged);
    return (path) => {
      const entry = staged.get(path);
      const content = entry && ignoringFailure(() => contentOf(entry));
      const committed = referencesTo(path).flatMap(
        (reference) => ignoringFailure(() => contents.dataOf(reference)) ?? [],
      );
      return [...committed, ...(content ? [{ mode: 0, read: () => content }] : [])];
    };
  }

  /** A copy of format version 1 has staged content only in its pack. */
  private stagedContents({ reader }: Tree, staged: readonly SavedStaged[]): (entry: SavedStaged) => Buffer | undefined {
    const packed = staged.filter(({ hasContent, content }) => hasContent && !content);
    const versions = packed.length > 0 ? reader?.archive.stagedVersions(packed, this.packs) : undefined;
    return ({ path, hasContent, content }) => {
      const bytes = content ? this.restoring.blobs.read(content) : versions?.get(path)?.read();
      if (hasContent && !bytes) throw new Error("its content cannot be read without the repository");
      return bytes;
    };
  }

  private asking<Answer>(work: (tree: Tree) => Answer): Answer {
    return this.step(({ reader }) => {
      if (!reader) throw new Error("the repository is no longer there; clone it, and restore again with --into");
      return work(reader);
    });
  }

  private restoreMark(mark: Mark, marks: ReadonlyMap<string, Mark>, now: Inventory, tree: Tree): Result {
    const { archive } = tree;
    const current = marks.get(keyOfMark(mark));
    if (current?.target === mark.target) return { status: "present" };
    const move = { from: current, to: mark };
    const isCheckedOut = mark.kind === "ref" && mark.name === now.head.ref;
    const follow = isCheckedOut ? this.following(tree, now.head.commit, mark.target as CommitId) : () => {};
    const mayMove =
      !current ||
      (mark.kind === "ref" && archive.timeOf(current.target) <= this.restoring.time && archive.keepsEveryCommit(move));
    if (!mayMove || !follow || !archive.moveMarks([move], this.packs)[0])
      return markBeside(mark, this.restoring.label, marks, tree, this.packs);
    follow();
    if (isCheckedOut) archive.moveHead(now.head.commit, { ref: mark.name, commit: mark.target as CommitId });
    return { status: "restored" };
  }

  /** Where the commit that was checked out had no name, or has lost it, the files go back to it too. */
  private returnHead(tree: Tree, { head: now }: Inventory, outcomes: readonly Outcome[]): void {
    const { head, marks } = this.copied;
    const isRestored = (mark: Mark): boolean =>
      outcomes.some(({ name, status }) => name === mark.label && status === "restored");
    if (!head?.commit || !tree.hasStore || now.ref !== undefined || now.commit === head.commit) return;
    if (!marks.some((mark) => mark.target === head.commit && isRestored(mark))) return;
    if (now.commit !== undefined && tree.archive.timeOf(now.commit) > this.restoring.time) return;
    const follow = this.following(tree, now.commit, head.commit);
    follow?.();
    if (follow) tree.archive.moveHead(now.commit, head);
  }

  /** What takes the files from one commit to another, as a switch does. Undefined if that would touch a change. */
  private following(tree: Tree, from: CommitId | undefined, to: CommitId): (() => void) | undefined {
    const { blobs, writer } = this.restoring;
    const contents = new Contents(blobs, tree, this.packs);
    const paths = tree.archive.pathsBetween(from, to, this.packs);
    const at = (base: CommitId | undefined, path: string) => ({ path, content: "committed" as const, base });
    contents.prepare(paths.flatMap((path) => [at(from, path), at(to, path)]));
    const steps = paths.map((path) => ({
      path: joinPath(tree.root, path),
      old: contents.dataOf(at(from, path)),
      wanted: contents.dataOf(at(to, path)),
    }));
    if (!steps.every(({ path, old, wanted }) => [old, wanted].some((data) => isSameData(dataOnDisk(path), data))))
      return undefined;
    return () => {
      for (const { path, wanted } of steps) if (!wanted) writer.remove(path, 0);
      for (const { path, wanted } of steps) if (wanted) writer.put(path, wanted, () => true);
    };
  }

  private refill(tree: Tree, head: Head, ownFiles: ReadonlySet<string>): void {
    const { blobs, writer } = this.restoring;
    tree.archive.moveHead(undefined, head);
    for (const [path, data] of missingFiles(tree, head, new Contents(blobs, tree, this.packs), this.packs)) {
      if (!ownFiles.has(joinPath(tree.root, path))) writer.put(joinPath(tree.root, path), data);
    }
  }
}
