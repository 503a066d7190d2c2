// Answers, from the record, whose work a foreseen loss would take.
import type { Author } from "../../api/context.ts";
import type { Stake } from "../../api/effects.ts";
import { isWithin, joinPath, parentOf, relativePath } from "../../base/paths.ts";
import { World } from "../../shell/world.ts";
import { ignoringFailure } from "../../state/layout.ts";
import { physicalPath } from "../../vcs/discovery.ts";
import { repositoryRootedAt } from "../../vcs/recognition.ts";
import { NO_RECORD, type Owners } from "../../work/owners.ts";
import { stampOf, statOf } from "../disk.ts";
import { type Agent, type Checkpoint, markOfParked, type WorkFile } from "../format.ts";
import { Calls } from "../store/calls.ts";
import { Store } from "../store/store.ts";
import { locationAround } from "../tree.ts";
import { undoOwnCommand } from "../undo/command.ts";
import { type Lineage, lineageOf } from "./lineage.ts";
import { type Birth, birthOfRepository, type Context, isAllWrittenBy } from "./repositories.ts";
import { authorsAsSeenBy, relationTo, together, UNRECORDED, type Writers } from "./writers.ts";

interface Known {
  readonly checkpoint: Checkpoint;
  readonly files: ReadonlyMap<string, WorkFile>;
  readonly lineage: Lineage;
}

export class RecordedOwners implements Owners {
  private readonly known: Map<string, Known | undefined> = new Map();
  private readonly calls: Calls;

  /** `checkpointOf` brings a tree's record up to date, or gives undefined if it cannot. */
  constructor(
    private readonly viewer: Agent,
    private readonly context: Context,
    private readonly checkpointOf: (root: string) => Checkpoint | undefined,
  ) {
    this.calls = new Calls(context.machine.env);
  }

  authorsOf(stake: Stake): readonly Author[] {
    const writers = ignoringFailure(() => this.writersOf(stake));
    return authorsAsSeenBy(this.viewer, writers?.length ? writers : UNRECORDED);
  }

  authorsOfPath(path: string): readonly Author[] {
    return authorsAsSeenBy(this.viewer, this.writersUnder(physicalPath(path, this.context.machine)));
  }

  promptTime(): number {
    return ignoringFailure(() => this.calls.promptBefore(this.viewer.conversation, Date.now())) ?? 0;
  }

  fingerprint(directory: string): string {
    const root = locationAround(directory, this.context.machine)?.root;
    const checkpoint = root === undefined ? undefined : this.checkpointOf(root);
    return checkpoint ? `${checkpoint.lastEdit} ${root}` : NO_RECORD.fingerprint(directory);
  }

  hasInitialised(root: string): boolean {
    const call = ignoringFailure(() => this.birthAt(root))?.call;
    return call !== undefined && this.isOwn(call.agent) && call.initialises.includes(root);
  }

  undoOwn(path: string, since: number): string {
    return undoOwnCommand(this.viewer, path, since, this.context.machine.env);
  }

  private writersOf(stake: Stake): Writers | undefined {
    if (stake.kind === "store") return this.writersOfRepository(stake.root, stake.path);
    if (stake.kind === "file") {
      return stake.path === stake.root ? this.writersOfRepository(stake.root) : this.writersUnder(stake.path);
    }
    const known = this.knownOf(stake.root);
    if (!known) return undefined;
    const { lineage, checkpoint } = known;
    if (stake.kind === "staged") return lineage.ofStaged(relativePath(stake.root, stake.path));
    if (stake.kind === "parked") return lineage.ofParked(markOfParked(stake, checkpoint.marks)?.name ?? "");
    return together(stake.commits().map(({ id }) => lineage.ofCommit(id)));
  }

  /** For a file, or for all the work in a folder. */
  private writersUnder(path: string): Writers {
    const isFolder = statOf(path)?.isDirectory();
    const root = locationAround(parentOf(path) ?? path, this.context.machine)?.root;
    const known = root === undefined ? undefined : this.knownOf(root);
    if (root === undefined || !known) return UNRECORDED;
    const { checkpoint, files, lineage } = known;
    const relative = relativePath(root, path);
    const inside = isFolder ? checkpoint.files.filter((file) => isWithin(relative, file.path)) : [files.get(relative)];
    const ofFile = (file: WorkFile | undefined): Writers | undefined => {
      const isCurrent = file && file.stamp === stampOf(statOf(joinPath(root, file.path)));
      return file && (isCurrent ? lineage.ofFile(file.path, file.content) : UNRECORDED);
    };
    const ofSkipped = (top: string): Writers =>
      checkpoint.nested.includes(top) ? this.writersOfRepository(top) : UNRECORDED;
    const skipped = checkpoint.skipped
      .filter((each) => isWithin(relative, each) || isWithin(each, relative))
      .map((each) => joinPath(root, each));
    const unseen = isFolder && checkpoint.isCrowded ? UNRECORDED : [];
    return together([...inside.map(ofFile), ...skipped.map(ofSkipped), unseen]);
  }

  /** `top` is the part of it that is at stake. */
  private writersOfRepository(root: string, top: string = root): Writers {
    const birth = this.birthAt(root);
    if (!birth || !isAllWrittenBy(top, birth, (agent) => this.isOwn(agent), this.context)) return UNRECORDED;
    return [{ agent: birth.call.agent, first: birth.call.started, last: birth.call.ended }];
  }

  private birthAt(root: string): Birth | undefined {
    const location = repositoryRootedAt(root, World.initial, this.context.machine);
    return location && birthOfRepository(location, this.calls);
  }

  private isOwn(agent: Agent | undefined): boolean {
    return relationTo(this.viewer, agent) === "self";
  }

  private knownOf(root: string): Known | undefined {
    if (!this.known.has(root)) this.known.set(root, this.read(root));
    return this.known.get(root);
  }

  private read(root: string): Known | undefined {
    const checkpoint = this.checkpointOf(root);
    if (!checkpoint) return undefined;
    const files = new Map(checkpoint.files.map((file) => [file.path, file]));
    return { checkpoint, files, lineage: lineageOf(root, new Store(this.context.machine.env)) };
  }
}
