// Sends each command to whatever knows it: a version control system, or the ordinary file programs.
import type { Effect, EffectKind } from "../api/effects.ts";
import type { Repository } from "../api/repository.ts";
import type { PathKind } from "../base/machine.ts";
import { UNKNOWN, Unknowable, type Unknown, unlessUnknowable } from "../base/unknown.ts";
import { type Model, NeedsDetail, type Pass, type Prediction } from "../engine/model.ts";
import { upstreamOf } from "../shell/feeds.ts";
import type { Children, Command, ScriptText } from "../shell/types.ts";
import { World } from "../shell/world.ts";
import { consideringOwners, type Owners } from "../work/owners.ts";
import { changeCount, kindAt, mayHaveUnseenChanges, namesAt, withUnseenChanges } from "./changes.ts";
import { runScripts } from "./files/packages.ts";
import { unpackingOf } from "./files/patches.ts";
import { mapWorlds, withFileEffects } from "./files/predict.ts";
import { isFileProgram } from "./files/programs.ts";
import { changesNoFile } from "./files/readers.ts";
import { readScript } from "./files/scripts.ts";
import { realSpelling } from "./files/spelling.ts";
import { tamperingChanges, tamperingCommand } from "./files/tampering.ts";
import { Foresights, type Translate } from "./foresights.ts";
import { predictGh } from "./gh/index.ts";

import { repositoryRootedAt } from "./recognition.ts";
import { systemRunBy } from "./systems.ts";

/** Set once a system's command may have made or removed files of a working tree. */
const CHECKOUT_SLOT: string = "may-have-checked-out";

/** Commands, as their programs understand them, that change a repository and none of its files. */
const KEEPS_FILES: RegExp =
  /^\S+ (?:(?!stash)\S+ (?:push|fetch)|add|addremove|amend|bookmarks?|branch|commit|config|describe|fetch|phase|push|remote|tag)(?: |$)|^\S+ (?:checkout|switch)(?: -q)? -q?[bc] \S+$/;

/** The one place where foresight may give up. `cause` is undefined when the detailed pass will try again. */
function attempt<Result>(foresee: () => Result, instead: (cause: Unknowable | undefined) => Result): Result {
  try {
    return foresee();
  } catch (error) {
    if (error instanceof NeedsDetail) return instead(undefined);
    if (error instanceof Unknowable) return instead(error);
    throw error;
  }
}

function undecided(
  cause: Unknowable | undefined,
  might: readonly EffectKind[] = ["loses-work"],
  notes?: readonly string[],
): Effect[] {
  if (!cause || might.length === 0) return [];
  return [{ kind: "undecided", might, explain: () => ({ summary: `could not be checked: ${cause.message}`, notes }) }];
}

/** The system's command whose output this command passes on, or the command itself if it is one. */
function vcsSourceOf(command: Command): Command | undefined {
  const operands = command.program === "cat" ? command.args : [];
  return [command, ...[undefined, ...operands].flatMap((operand) => upstreamOf(command, operand))].find(systemRunBy);
}

export class VcsModel implements Model {
  private readonly foresights: Foresights;
  /** Shared by all paths through the call: a repository that one path makes counts as the agent's on every path. */
  private readonly initialised: Set<string> = new Set();

  constructor(
    private readonly pass: Pass,
    private readonly owners: Owners,
    translate: Translate,
  ) {
    this.foresights = new Foresights(pass, translate);
  }

  /** A program that was not examined, or a checkout, may have made or removed a file. A folder is taken to stay. */
  kind(path: string, world: World): PathKind | undefined | Unknown {
    const kind = kindAt(this.inChanges(path, world), world, this.pass.machine);
    return kind !== "directory" && (world.get(CHECKOUT_SLOT) || mayHaveUnseenChanges(world)) ? UNKNOWN : kind;
  }

  list(directory: string, world: World): readonly string[] | undefined | Unknown {
    return namesAt(this.inChanges(directory, world), world, this.pass.machine);
  }

  read(path: string, world: World): ScriptText | undefined {
    return readScript(path, world, this.pass);
  }

  isOfConcern(program: string): boolean {
    return systemRunBy({ program }) !== undefined;
  }

  repositoryAt(directory: string, world: World): Repository | undefined {
    return this.foresights.repositoryAt(directory, world);
  }

  predictWrite(path: string): readonly Effect[] {
    const { machine } = this.pass;
    return tamperingChanges([{ kind: "write", path: realSpelling(path, machine) }], machine);
  }

  predict(command: Command, world: World, children: Children): Prediction {
    const own = this.predictVcs(command, world, children) ?? this.predictOther(command, world, children);
    const touchesFiles = command.writes.length > 0 || isFileProgram(command);
    return this.spared(touchesFiles ? this.withFiles(own, command, world) : own);
  }

  private predictVcs(command: Command, world: World, children: Children): Prediction | undefined {
    const prediction = attempt(
      () =>
        this.foresights.predict(command, world, children) ??
        predictGh(command, world, children, this.pass, this.foresights),
      (cause): Prediction => {
        const { might, notes, ...known } =
          unlessUnknowable(() => this.foresights.of(command)?.fromWords?.(command, world)) ?? {};
        return { ...known, ok: [world], failed: [world], effects: undecided(cause, might, notes) };
      },
    );
    if (!prediction) return undefined;
    const { output, mutates } = prediction;
    const editsUnseen = mutates && !KEEPS_FILES.test(prediction.reading?.canonical() ?? "");
    const ends = mutates
      ? { ...mapWorlds(prediction, (end) => end.set(CHECKOUT_SLOT, true)), editsUnseen }
      : prediction;
    return output ? { ...ends, output: () => attempt(output, () => undefined) } : ends;
  }

  private predictOther(command: Command, world: World, children: Children): Prediction {
    const isAccountedFor = command.followed || isFileProgram(command) || changesNoFile(command);
    if (isAccountedFor) return { ok: [world], failed: [world], effects: tamperingCommand(command) };
    const { ok = [], failed = [] } = unlessUnknowable(() => runScripts(command, world, children, this.pass)) ?? {};
    // Not all of a script may have been seen, so it can end either way, and may have done more.
    const unseen = (...choices: (readonly World[])[]): World[] =>
      (choices.find(({ length }) => length > 0) ?? [world]).map(withUnseenChanges);
    const effects = tamperingCommand(command) ?? this.unpack(command, world, children);
    const ends = unseen(ok, failed);
    return { ok: ends, failed: failed.length > 0 ? unseen(failed) : ends, effects, editsUnseen: true };
  }

  private unpack(command: Command, world: World, children: Children): readonly Effect[] | undefined {
    return attempt(() => {
      const source = unpackingOf(command, this.pass.machine)?.sources.find(systemRunBy);
      return source && this.foresights.of(source)?.unpack?.(command, source, world, children);
    }, undecided);
  }

  private withFiles(own: Prediction, command: Command, world: World): Prediction {
    const { foresights } = this;
    const source = vcsSourceOf(command);
    return attempt(
      () =>
        withFileEffects(own, command, world, this.pass, {
          // Replacing a file is editing, unless a system supplies the content: that is a discard by another route.
          overwrite: (path) => (source ? attempt(() => foresights.overwrite(path, source, world), undecided) : []),
          removeTree: (location, before) => attempt(() => foresights.removeTree(location, before), undecided),
        }),
      (cause) => {
        const mayLose = source || command.program === "rm" || command.program === "find";
        const effects = [...(own.effects ?? []), ...undecided(cause, mayLose ? ["loses-work"] : [])];
        return { ...mapWorlds(own, withUnseenChanges), effects, editsUnseen: true };
      },
    );
  }

  private spared(prediction: Prediction): Prediction {
    const { pass, owners, initialised } = this;
    if (!prediction.effects?.length) return prediction;
    const effects = prediction.effects.flatMap((effect) => {
      const isNew =
        effect.kind === "creates-repository" && !repositoryRootedAt(effect.root, World.initial, pass.machine);
      if (isNew && !effect.cloned) initialised.add(effect.root);
      return effect.kind === "commits" && initialised.has(effect.root) ? [] : consideringOwners(effect, owners, pass);
    });
    return { ...prediction, effects };
  }

  /** Changes are recorded with links resolved, so a path must be resolved too before it is compared with them. */
  private inChanges(path: string, world: World): string {
    return changeCount(world) > 0 ? realSpelling(path, this.pass.machine) : path;
  }
}
