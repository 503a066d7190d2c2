// Takes back what some entries did to a repository's marks and to its checkout. No commit is ever removed.
import type { Head, Inventory, Mark } from "../../vcs/archive.ts";
import type { CommitId } from "../../work/types.ts";
import { keyOfMark, type MarkDifference } from "../format.ts";
import { attempt, type Outcome, type Result } from "../restore/outcome.ts";
import { markBeside, remakeMissing, tipAt } from "../restore/store.ts";
import type { Tree } from "../tree.ts";
import type { Net } from "./net.ts";

export interface StoreUndo {
  readonly net: Net;
  /** The repository as the undo found it. */
  readonly now: Inventory;
  readonly packs: readonly string[];
  /** Names whatever has to go beside its place. */
  readonly id: string;
  readonly isDryRun: boolean;
  /** The store has just been made again, so it has nothing checked out yet. */
  readonly isRemade: boolean;
  /** Whether a stash or shelf that the entries made is no longer needed. */
  isSpare(parked: Mark, tree: Tree): boolean;
  /** Opens the tree afresh for one step. */
  step<Answer>(work: (tree: Tree) => Answer): Answer;
}

const MOVED_SINCE: Result = { status: "kept", detail: "it has moved since" };

class MarksUndo {
  private readonly current: ReadonlyMap<string, Mark>;

  constructor(private readonly undo: StoreUndo) {
    this.current = new Map(undo.now.marks.map((mark) => [keyOfMark(mark), mark]));
  }

  remakeMissing(tree: Tree): Set<Mark> {
    const { net, packs, isDryRun } = this.undo;
    const wanted = isDryRun ? [] : net.marks.flatMap(({ before }) => before ?? []);
    return remakeMissing(wanted, this.current, tree, packs);
  }

  putBack(wanted: Mark, { after: left, dropped }: MarkDifference, tree: Tree): Result | [] {
    const { archive } = tree;
    const { packs, id, isDryRun } = this.undo;
    const current = this.current.get(keyOfMark(wanted));
    const hasDropped = dropped?.length !== 0;
    if (current?.target === wanted.target || (wanted.kind === "tip" && !hasDropped)) return [];
    const wasLost = hasDropped || !left;
    const mayMove = !current || current.target === left?.target;
    if (isDryRun) return wasLost ? { status: mayMove ? "restored" : "beside" } : [];
    const move = { from: current, to: wanted };
    const strandsCommits = mayMove && current !== undefined && !archive.keepsEveryCommit(move);
    if (strandsCommits && !wasLost) return { status: "kept", detail: "undo removes no commit" };
    const aside = strandsCommits ? markBeside(current, `undone-${id}`, this.current, tree, packs).detail : undefined;
    if (mayMove && archive.moveMarks([move], packs)[0]) {
      return { status: "restored", detail: aside && `what it had become is now ${aside}` };
    }
    return wasLost ? markBeside(wanted, `rescued-${id}`, this.current, tree, packs) : MOVED_SINCE;
  }

  remove(made: Mark, tree: Tree): Result | [] {
    const { archive } = tree;
    const { packs, isDryRun } = this.undo;
    const current = this.current.get(keyOfMark(made));
    if (!current || made.kind === "tip") return [];
    if (current.target !== made.target) return MOVED_SINCE;
    const move = { from: current, to: undefined };
    const isNeeded = made.kind === "parked" ? !this.undo.isSpare(made, tree) : !archive.keepsEveryCommit(move);
    if (isNeeded) return { status: "kept", detail: "it holds work that is nowhere else" };
    return isDryRun || archive.moveMarks([move], packs)[0]
      ? { status: "removed" }
      : { status: "kept", detail: "it is in use" };
  }

  /** The files have been dealt with apart, so this changes only which commit they are compared with. */
  putHeadBack(tree: Tree): readonly Outcome[] {
    const { now, isDryRun, packs, id } = this.undo;
    const { marks } = isDryRun ? now : tree.archive.list("tracked", Infinity);
    const { ref, commit } = this.wantedHead();
    const named = marks.find(({ kind, name }) => kind === "ref" && name === ref);
    const head: Head = { ref, commit: (named?.target as CommitId | undefined) ?? commit };
    if (head.ref === now.head.ref && head.commit === now.head.commit) return [];
    return attempt("head", named?.label ?? tipAt(head.commit ?? "").label, () => {
      const detached = now.marks.find(({ kind, target }) => kind === "tip" && target === now.head.commit);
      const move = { from: detached, to: head.commit && tipAt(head.commit) };
      if (!isDryRun && detached && !tree.archive.keepsEveryCommit(move)) {
        markBeside(detached, `undone-${id}`, this.current, tree, packs);
      }
      if (!isDryRun) tree.archive.moveHead(now.head.commit, head);
      // A branch that has moved back has been mentioned already.
      return head.ref === now.head.ref && head.ref !== undefined ? [] : { status: "restored" };
    });
  }

  /** It stays where someone has moved it since, and on top of commits that the entries only added. */
  private wantedHead(): Head {
    const { net, now, isRemade } = this.undo;
    if (!net.head) return now.head;
    const { before, after } = net.head;
    if (isRemade) return before;
    const isAsLeft = now.head.ref === after.ref && now.head.commit === after.commit;
    const hasOnlyCommitted = before.ref === after.ref && net.hasCommitted && !net.hasDropped;
    return isAsLeft && !hasOnlyCommitted ? before : now.head;
  }
}

/** A tip needs a place of its own only if nothing else has brought it back, and a branch can go only once it is left. */
export function undoMarks(undo: StoreUndo): Outcome[] {
  const marks = new MarksUndo(undo);
  const each = (mark: Mark | undefined, work: (mark: Mark, tree: Tree) => Result | []): readonly Outcome[] =>
    mark ? attempt(mark.kind, mark.label, () => undo.step((tree) => work(mark, tree))) : [];
  const remade = undo.step((tree) => marks.remakeMissing(tree));
  const putBack = (difference: MarkDifference): readonly Outcome[] =>
    each(difference.before, (mark, tree) =>
      remade.has(mark) ? { status: "restored" } : marks.putBack(mark, difference, tree),
    );
  const isTip = ({ before }: MarkDifference): boolean => before?.kind === "tip";
  return [
    ...undo.net.marks.filter((difference) => !isTip(difference)).flatMap(putBack),
    ...undo.step((tree) => marks.putHeadBack(tree)),
    ...undo.net.marks.filter(isTip).flatMap(putBack),
    ...undo.net.marks.flatMap(({ before, after }) =>
      before ? [] : each(after, (mark, tree) => marks.remove(mark, tree)),
    ),
  ];
}
