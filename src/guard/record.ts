// Connects what the guard foresees of a tool use to the record that is kept around it.

import { launcherPath } from "../base/installation.ts";
import type { Machine } from "../base/machine.ts";
import { once } from "../base/once.ts";
import { UNKNOWN } from "../base/unknown.ts";
import { RecordedOwners } from "../checkpoint/owners/index.ts";
import { Recorder } from "../checkpoint/recorder.ts";
import type { Surroundings } from "../checkpoint/tree.ts";
import { uncoveredUnder } from "../checkpoint/uncovered.ts";
import type { Policy } from "../engine/policy.ts";
import { type Reach, reachOf } from "../vcs/reach.ts";
import { isOwn } from "../work/owners.ts";
import type { Examined } from "./examine.ts";
import { summaryOf } from "./summary.ts";
import type { Conversation, GuardOptions, ToolUse } from "./types.ts";
import { agentOf, keyOfUse } from "./use.ts";

export interface Keeping {
  readonly machine: Machine;
  readonly surroundings: Surroundings;
  /** Some rule in force stops the loss of work. */
  readonly protectsWork: boolean;
  /** Undefined where the config has turned checkpoints off. */
  readonly recorder: Recorder | undefined;
  /** Undefined then too, and where the host does not say which conversation this is. */
  readonly owners: RecordedOwners | undefined;
}

export function keepingFor(
  conversation: Conversation,
  cwd: string,
  { settings, rules }: Policy,
  machine: Machine,
  options: GuardOptions,
): Keeping {
  const agent = agentOf(conversation, options.host);
  const surroundings: Surroundings = { env: options.env, settings, allowedMs: options.deadlineMs };
  const recorder = settings.checkpoints === false ? undefined : new Recorder(agent, cwd, surroundings, machine);
  const owners =
    recorder && conversation.id !== undefined
      ? new RecordedOwners(agent, { machine, settings }, (root) => recorder.checkpoint(root))
      : undefined;
  const protectsWork = rules.some(({ command }) => [command?.effect].flat().includes("loses-work"));
  return { machine, surroundings, protectsWork, recorder, owners };
}

/** An agent that runs `undo` names the guard's own launcher, and does nothing to the clone that holds it. */
function isNotTheGuard(path: string): boolean {
  return path !== launcherPath();
}

/** A tool use that is not known to only read. */
export class Writing {
  private readonly urgent: readonly string[];
  /** All that it can change, where that is known. */
  private readonly files: readonly string[] | undefined;

  private constructor(
    private readonly examined: readonly Examined[],
    private readonly reaches: readonly Reach[],
    private readonly keeping: Keeping,
    private readonly recorder: Recorder,
  ) {
    const takenBack = examined
      .flatMap(({ steps }) => steps.flatMap(({ effects }) => effects))
      .flatMap((effect) => (effect.kind === "takes-back" ? effect.stakes : []))
      .flatMap((stake) => (stake.kind === "file" ? stake.path : []));
    this.urgent = [...reaches.flatMap(({ removed, overwritten }) => [...removed, ...overwritten]), ...takenBack];
    const written = reaches.map((reach) => reach.written);
    this.files = written.every((paths) => paths !== UNKNOWN) ? written.flat() : undefined;
  }

  static of(examined: readonly Examined[], keeping: Keeping): Writing | undefined {
    const { recorder, machine } = keeping;
    const reaches = recorder
      ? examined.map((each) => reachOf(each.call, each, machine)).filter(({ onlyReads }) => !onlyReads)
      : [];
    return recorder && reaches.length > 0 ? new Writing(examined, reaches, keeping, recorder) : undefined;
  }

  /** The files of other people that it is seen to destroy, and that neither a checkpoint nor `rescued` holds. */
  uncovered(rescued: readonly string[]): string[] {
    const { recorder, urgent } = this;
    const { owners, surroundings } = this.keeping;
    const removed = this.reaches.flatMap((reach) => reach.removed);
    const isRescued = once(() => new Set(rescued));
    return recorder.rootsOf(urgent).flatMap((root) => {
      const checkpoint = recorder.checkpointBefore(root, { files: this.files, urgent });
      // With the store out of order, to ask about each edit would stop all work.
      const isStoreUsable = checkpoint !== undefined && !recorder.isStoreFailing;
      const files = uncoveredUnder(isStoreUsable ? urgent : removed, root, checkpoint, surroundings);
      return files.filter((file) => !isRescued().has(file) && !isOwn(owners?.authorsOfPath(file) ?? []));
    });
  }

  begin(use: ToolUse, rescued: readonly string[]): void {
    const { examined, reaches } = this;
    const steps = examined.flatMap((each) => each.steps);
    const created = steps.flatMap(({ effects }) => effects.filter((effect) => effect.kind === "creates-repository"));
    this.recorder.begin(keyOfUse(use), {
      command: examined.map(({ call, steps }) => summaryOf(call, steps)).join("; "),
      places: [
        ...new Set([
          ...created.map(({ root }) => root),
          ...reaches.flatMap(({ directories, paths }) => [...directories, ...paths.filter(isNotTheGuard)]),
        ]),
      ],
      files: this.files,
      initialises: created.filter(({ cloned }) => !cloned).map(({ root }) => root),
      runsVcs: steps.some(({ mutates, effects }) => mutates || effects.some(({ kind }) => kind === "takes-back")),
      leavesRunning: reaches.some(({ leavesRunning }) => leavesRunning),
      rescued,
      urgent: this.urgent,
    });
  }
}
