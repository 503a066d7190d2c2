// Takes a checkpoint of a working tree, and adds what has changed since the last one to its history.
import type { Machine } from "../../base/machine.ts";
import { ignoringFailure } from "../../state/layout.ts";
import type { Location } from "../../vcs/discovery.ts";
import { statOf } from "../disk.ts";
import { type Checkpoint, type Entry, hasLoss } from "../format.ts";
import { makerOf } from "../owners/repositories.ts";
import { Calls, type RunningCall } from "../store/calls.ts";
import { noteGrowth } from "../store/expiry.ts";
import { Store } from "../store/store.ts";
import { locationAt, type Surroundings, Tree, withMachine } from "../tree.ts";
import { entriesFor } from "./blame.ts";
import { compare } from "./compare.ts";
import { hasEdits } from "./edits.ts";
import { withLosses } from "./losses.ts";
import { type Occasion, type Survey, survey } from "./survey.ts";

export interface Request extends Occasion {
  /** The call whose end this checkpoint follows. */
  readonly finished?: RunningCall;
}

interface Changes {
  readonly entries: readonly Entry[];
  readonly isEdited?: boolean;
}

/** A tree whose store has been deleted is followed under its old system, until that has been recorded. */
function locationOf(root: string, last: Checkpoint | undefined, machine: Machine): Location | undefined {
  const isJustDeleted = last?.hasStore && !statOf(last.location.store);
  return (isJustDeleted ? undefined : locationAt(root, machine)) ?? last?.location;
}

function runningIn(root: string, calls: Calls, finished: RunningCall | undefined): RunningCall[] {
  const others = calls.open().filter(({ id, roots }) => id !== finished?.id && roots.includes(root));
  // An undo is itself run by a call, which has done nothing else.
  return finished && !finished.agent ? [finished] : [...others, ...(finished ? [finished] : [])];
}

/** The first entry of a repository that an agent has made, and that nobody else has worked in. */
function creationOf({ location, sequence, time }: Checkpoint, tree: Tree, calls: Calls): Entry[] {
  const maker = ignoringFailure(() => makerOf(location, tree, calls));
  if (!maker) return [];
  const { id, agent, started, command } = maker;
  const cause = { id, agent, started, command, startedIn: undefined };
  const bases = { before: undefined, after: undefined };
  const nothing = { files: [], staged: [], marks: [], commits: [], folders: [] };
  return [{ sequence: sequence + 1, id, time, cause, bases, ...nothing, store: "created" }];
}

function isNews(entry: Entry): boolean {
  return entry.cause !== undefined && (hasLoss(entry) || entry.marks.some(({ after }) => after?.kind === "parked"));
}

/** It is if it differs from the last. Before a call, which is waiting, a file that has only aged is no difference. */
function isWorthWriting(checkpoint: Checkpoint, previous: Checkpoint | undefined, request: Request): boolean {
  if (!previous || request.isAtPrompt) return true;
  const [now, then] = [{ ...checkpoint, time: previous.time }, previous].map((each) => {
    const text = JSON.stringify(each);
    return request.finished ? text : text.replaceAll(',"isFresh":true', "");
  });
  return now !== then;
}

/** Undefined where there is no working tree, and never was. Throws if the tree cannot be read or the store written. */
export function takeCheckpoint(root: string, surroundings: Surroundings, request: Request = {}): Survey | undefined {
  const store = new Store(surroundings.env);
  const calls = new Calls(surroundings.env);
  const timeline = store.timelineOf(root);

  function changesBetween(before: Checkpoint, after: Checkpoint, tree: Tree): Changes {
    const differences = compare({ before, after }, tree, store);
    if (!differences) return { entries: [] };
    const running = runningIn(root, calls, request.finished);
    return {
      entries: entriesFor(
        withLosses(differences, { before, after }, tree, store.blobs),
        before,
        after.time,
        running,
        tree.archive,
      ),
      isEdited: hasEdits(differences, { before, after }, tree, store.blobs.pathsOf(after.packs)),
    };
  }

  function take(machine: Machine): Survey | undefined {
    const last = timeline.latest();
    const location = locationOf(root, last, machine);
    if (!location) return undefined;
    const previous = last?.location.system === location.system ? last : undefined;
    const tree = new Tree(location, machine, surroundings.settings, previous?.linked);
    const { checkpoint: next, gaps } = survey(tree, previous, store.blobs, request);
    const { entries, isEdited }: Changes = previous
      ? changesBetween(previous, next, tree)
      : { entries: creationOf(next, tree, calls) };
    const checkpoint: Checkpoint = {
      ...next,
      sequence: entries.at(-1)?.sequence ?? next.sequence,
      lastEdit: isEdited ? next.time : next.lastEdit,
      lastNews: entries.some(isNews) ? next.time : next.lastNews,
    };
    if (isWorthWriting(checkpoint, previous, request)) timeline.write(checkpoint, entries);
    noteGrowth(store);
    return { checkpoint, gaps };
  }

  return timeline.locked(() => withMachine(surroundings, take));
}
