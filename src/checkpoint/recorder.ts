// Keeps the record around one event of a host. Nothing here throws: a failure becomes a notice for the person.
import { printable } from "../api/text.ts";
import { groupBy } from "../base/group.ts";
import { messageOf } from "../base/limits.ts";
import { LockBusy } from "../base/lock.ts";
import type { Machine } from "../base/machine.ts";
import { getOrAdd } from "../base/memoized.ts";
import { once } from "../base/once.ts";
import { isWithin, parentOf } from "../base/paths.ts";
import { ignoringFailure } from "../state/layout.ts";
import { isFirstTelling } from "../state/told.ts";
import { CHECKPOINT_MS, retentionOf } from "./bounds.ts";
import { statOf } from "./disk.ts";
import type { Agent, Checkpoint } from "./format.ts";
import { type News, tell } from "./news/index.ts";
import { Calls, keyOfCall, newId, type OpenCall } from "./store/calls.ts";
import { expireIfDue } from "./store/expiry.ts";
import { Store } from "./store/store.ts";
import { stillCovers } from "./take/covers.ts";
import { describeGaps, type Gap, topicOf } from "./take/gaps.ts";
import { mayHaveLostFiles, mayHaveLostWork } from "./take/glance.ts";
import { type Request, takeCheckpoint } from "./take/index.ts";
import { locationAround, type Surroundings, type Tree, withTree } from "./tree.ts";

/** Once an event has taken this long, no more trees are begun. */
const ALL_TREES_MS: number = 2 * CHECKPOINT_MS;
/** A host measures a call's duration some time before its hook has started. */
const HOOK_DELAY_MS: number = 3000;
const MAX_PLACES: number = 64;
/** Up to this many repositories inside a tree are checkpointed with it at every call. */
const FEW_NESTED: number = 4;
const MAX_NEIGHBOURS: number = 32;
const MAX_TOPICS: number = 64;

export type Plan = Pick<
  OpenCall,
  "command" | "places" | "files" | "initialises" | "runsVcs" | "leavesRunning" | "rescued"
> & {
  /** What the call is seen to replace or delete. */
  readonly urgent: readonly string[];
};

type Glance = (checkpoint: Checkpoint, tree: Tree) => boolean;

export interface Ending {
  /** The call as the agent wrote it. */
  readonly command: string;
  readonly durationMs?: number;
  readonly isStillRunning?: boolean;
}

export class Recorder {
  readonly news: News = { messages: [], notices: [] };
  /** Something could not be written to the store. */
  isStoreFailing: boolean = false;
  private readonly store: Store;
  private readonly calls: Calls;
  private readonly taken: Map<string, Checkpoint | undefined> = new Map();
  /** By root. An event is about one tool use, whose files are the same each time that it asks. */
  private readonly covering: Map<string, Checkpoint | undefined> = new Map();
  private deferred: (() => void) | undefined;
  private readonly began: number = Date.now();

  constructor(
    private readonly agent: Agent,
    private readonly cwd: string,
    private readonly surroundings: Surroundings,
    private readonly machine: Machine,
  ) {
    this.store = new Store(surroundings.env);
    this.calls = new Calls(surroundings.env);
  }

  /** A tree as it is now. One event takes one checkpoint of it, unless that left out something that is urgent. */
  checkpoint(root: string, request: Request = {}): Checkpoint | undefined {
    this.settle();
    const known = this.taken.get(root);
    const isIncomplete =
      known?.isCrowded || known?.files.some(({ content, large }) => content === "unsaved" || large === "outdated");
    if (this.taken.has(root) && !(request.urgent?.length && isIncomplete)) return known;
    if (this.taken.size > 0 && Date.now() - this.began > ALL_TREES_MS) return known;
    const survey = this.attempt(root, () => takeCheckpoint(root, this.surroundings, request));
    this.tellOfGaps(root, survey?.gaps ?? []);
    this.taken.set(root, survey?.checkpoint);
    return survey?.checkpoint;
  }

  /** The same, unless all that the coming call can change is known, and the last checkpoint still covers it. */
  checkpointBefore(root: string, { files, urgent }: Pick<Plan, "files" | "urgent">): Checkpoint | undefined {
    const mayDo = files?.every((path) => isWithin(root, path)) && !this.taken.has(root);
    const covering = files && mayDo ? getOrAdd(this.covering, root, () => this.latestCovering(root, files)) : undefined;
    return covering ?? this.checkpoint(root, { urgent });
  }

  /** The tops of the working trees in which some paths lie. */
  rootsOf(paths: readonly string[]): string[] {
    const folders = new Set(paths.map((path) => (this.isFolder(path) ? path : (parentOf(path) ?? path))));
    return [
      ...new Set(
        [...folders].flatMap((folder) => ignoringFailure(() => locationAround(folder, this.machine))?.root ?? []),
      ),
    ];
  }

  /** Looks for losses by the agent's calls whose end has not been reported, or that go on in the background. */
  catchUp(): void {
    for (const call of ignoringFailure(() => this.calls.open(this.agent)) ?? []) {
      const checkpoints = this.watchedBy(call).flatMap(
        (root) => (this.isSuspect(root, mayHaveLostWork) ? this.checkpoint(root) : this.latest(root)) ?? [],
      );
      if (this.tell(call, checkpoints, call.command))
        this.attempt(this.cwd, () => this.calls.save({ ...call, toldUntil: Date.now() }));
    }
  }

  /** As a conversation starts, and at each prompt. */
  atPrompt(): void {
    const open = ignoringFailure(() => this.calls.open(this.agent)) ?? [];
    const roots = new Set([...this.rootsOf([this.cwd]), ...open.flatMap((call) => call.roots)]);
    for (const root of roots) {
      const checkpoint = this.checkpoint(root, { isAtPrompt: true });
      for (const neighbour of checkpoint ? [...checkpoint.linked, ...checkpoint.nested] : []) roots.add(neighbour);
    }
    this.catchUp();
    this.lapseEarlierCalls();
    if (roots.size === 0) return;
    if (this.agent.subagent === undefined) ignoringFailure(() => this.calls.notePrompt(this.agent));
    this.expire();
  }

  /** Before a call that may write. `use` pairs it with its end. */
  begin(use: string, { urgent, places, ...plan }: Plan): void {
    const [startedIn] = this.rootsOf([this.cwd]);
    const roots = new Set(this.rootsOf(plan.files ?? [this.cwd, ...places]));
    const neighbours = new Set<string>();
    for (const root of roots) {
      const { linked = [], nested = [] } = this.checkpointBefore(root, { files: plan.files, urgent }) ?? {};
      for (const other of [...linked, ...nested]) {
        const isReached =
          urgent.some((path) => isWithin(path, other)) ||
          (!plan.files && nested.length <= FEW_NESTED && nested.includes(other));
        if (isReached) roots.add(other);
        else if (!plan.files && neighbours.size < MAX_NEIGHBOURS) neighbours.add(other);
      }
    }
    // What has gone from a neighbour by now is not this call's doing.
    for (const root of neighbours)
      if (!this.latest(root) || this.isSuspect(root, mayHaveLostFiles)) this.checkpoint(root);
    this.lapseEarlierCalls();
    const started = Date.now();
    const call: OpenCall = {
      ...plan,
      id: newId(),
      key: keyOfCall(this.agent, use),
      agent: this.agent,
      started,
      startedIn,
      roots: [...roots],
      neighbours: [...neighbours].filter((root) => !roots.has(root)),
      places: places.slice(0, MAX_PLACES),
      toldUntil: started - 1,
    };
    this.attempt(startedIn, () => this.calls.save(call));
  }

  /**
   * After a call. With `mayDefer`, where a glance shows that nothing was lost, the checkpoint waits for `settle`.
   * Otherwise it returns the last step, which fills `news`. Until that is taken, the next event would tell the same.
   */
  finish(use: string, ending: Ending, mayDefer: boolean): (() => void) | undefined {
    const open = ignoringFailure(() => this.calls.find(keyOfCall(this.agent, use)));
    if (!open) return undefined;
    const ended = Date.now();
    const started = Math.max(open.started, ended - (ending.durationMs ?? Infinity) - HOOK_DELAY_MS);
    const call: OpenCall = { ...open, started, ended, proposed: started > open.started ? open.started : undefined };
    ignoringFailure(() => this.calls.noteFinished({ ...call, ended }));
    const watched = this.watchedBy(call);
    const isQuiet = (root: string): boolean =>
      !this.isSuspect(root, mayHaveLostWork) && (this.latest(root)?.lastNews ?? 0) <= call.toldUntil;
    const look = once(() => this.lookAfter(call, watched));
    const conclude = (): void => this.conclude(call, watched, look(), ending);
    if (mayDefer && watched.every(isQuiet)) {
      this.deferred = conclude;
      return undefined;
    }
    look();
    return conclude;
  }

  settle(): void {
    const look = this.deferred;
    this.deferred = undefined;
    look?.();
  }

  private lookAfter(call: OpenCall, watched: readonly string[]): Checkpoint[] {
    const roots = new Set([...watched, ...(call.files ? [] : this.rootsOf(call.places))]);
    const checkpoints: Checkpoint[] = [];
    for (const root of roots) {
      const checkpoint = this.checkpoint(root, { finished: call });
      if (checkpoint) checkpoints.push(checkpoint);
      for (const nested of checkpoint?.nested ?? []) if (!this.latest(nested)) roots.add(nested);
    }
    return checkpoints;
  }

  private conclude(
    call: OpenCall,
    watched: readonly string[],
    checkpoints: readonly Checkpoint[],
    ending: Ending,
  ): void {
    this.tell(call, checkpoints, ending.command);
    // What could not be recorded now is put down to the call at the agent's next event.
    if (watched.some((root) => !this.taken.get(root) && this.latest(root))) return;
    ignoringFailure(() => this.calls.close(call));
    if (ending.isStillRunning || call.leavesRunning) {
      ignoringFailure(() =>
        this.calls.save({ ...call, ended: undefined, isInBackground: true, toldUntil: Date.now() }),
      );
    }
    this.expire();
  }

  private watchedBy({ roots, neighbours }: OpenCall): string[] {
    return [...roots, ...neighbours.filter((root) => this.isSuspect(root, mayHaveLostFiles))];
  }

  private latest(root: string): Checkpoint | undefined {
    return ignoringFailure(() => this.store.timelineOf(root).latest());
  }

  private latestCovering(root: string, files: readonly string[]): Checkpoint | undefined {
    const covers: Glance = (checkpoint, tree) =>
      // What an open call has changed is put down to it only by a checkpoint.
      !this.calls.open().some(({ roots }) => roots.includes(root)) && stillCovers(checkpoint, tree, files);
    const latest = this.latest(root);
    return latest && this.glance(latest, covers) ? latest : undefined;
  }

  /** Whether a glance at a tree finds cause to look closer. */
  private isSuspect(root: string, glance: Glance): boolean {
    const checkpoint = this.latest(root);
    return checkpoint !== undefined && (this.glance(checkpoint, glance) ?? true);
  }

  /** Undefined if the tree cannot be read. */
  private glance(checkpoint: Checkpoint, glance: Glance): boolean | undefined {
    return ignoringFailure(() => withTree(checkpoint.location, this.surroundings, (tree) => glance(checkpoint, tree)));
  }

  /** Whether there was anything to tell. */
  private tell(call: OpenCall, checkpoints: readonly Checkpoint[], command: string): boolean {
    const { cwd, surroundings, news } = this;
    this.attempt(call.startedIn, () => tell({ call, command, cwd, surroundings }, checkpoints, news));
    return checkpoints.some(({ lastNews }) => lastNews > call.toldUntil);
  }

  private tellOfGaps(root: string, gaps: readonly Gap[]): void {
    this.isStoreFailing ||= gaps.some(({ reason }) => reason === "store");
    const topics = [...groupBy(gaps, topicOf)].slice(0, MAX_TOPICS);
    const untold = topics.flatMap(([topic, group]) => (this.isUntold(root, topic) ? group : []));
    if (untold.length > 0) this.news.notices.push(describeGaps(root, untold));
  }

  private lapseEarlierCalls(): void {
    ignoringFailure(() => {
      for (const call of this.calls.open(this.agent)) if (!call.isInBackground) this.calls.lapse(call);
    });
  }

  private expire(): void {
    ignoringFailure(() => expireIfDue(this.store, retentionOf(this.surroundings.settings)));
  }

  private isFolder(path: string): boolean {
    return ignoringFailure(() => statOf(path)?.isDirectory()) ?? false;
  }

  private isUntold(root: string, topic: string): boolean {
    return isFirstTelling(this.surroundings.env, `${root}\n${topic}`);
  }

  /** Outside any working tree there is nothing that a failure leaves uncovered. */
  private attempt<Result>(root: string | undefined, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (
        root !== undefined &&
        !(error instanceof LockBusy) &&
        this.isUntold(root, `failure ${this.agent.conversation}`)
      ) {
        const cause = printable(messageOf(error));
        this.news.notices.push(
          `vcs-steering cannot keep checkpoints of ${printable(root)}, so changes there cannot be undone: ${cause}`,
        );
      }
      return undefined;
    }
  }
}
