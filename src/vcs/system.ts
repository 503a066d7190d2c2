// What a version control system supplies. A new one is a folder, a line in recognition.ts for its basics, and a line
// in systems.ts if it has more.
import type { Settings } from "../api/context.ts";
import type { Effect, EffectKind, SystemName } from "../api/effects.ts";
import type { Repository } from "../api/repository.ts";
import type { Environment, Machine } from "../base/machine.ts";
import type { Pass, Prediction, Reading } from "../engine/model.ts";
import type { Children, Command } from "../shell/types.ts";
import type { World } from "../shell/world.ts";
import type { Holder } from "../work/types.ts";
import type { OpenArchive } from "./archive.ts";
import type { Detect, Location, Owner } from "./discovery.ts";
import type { WorkingCopies } from "./working-copy.ts";

/** What can be told from folders and from a command's words. The screen loads this much, so keep its imports light. */
export interface SystemBasics {
  readonly name: SystemName;
  /** For people. */
  readonly title: string;
  /** The programs whose commands its foresight is given. */
  readonly programs: readonly string[];

  /** The names of the folders in which it keeps history, at the top of a working tree. */
  readonly storeNames: readonly string[];
  /** Whether a path inside a store holds history or parked work, rather than a lock, a cache or a setting. */
  isVital(inside: string): boolean;
  /** Whether a folder with some other name is a store, one that has no working tree. */
  isBareStore?(folder: string, machine: Machine): boolean;

  readonly detect: Detect;
  /** Where several systems have a store in one folder, the highest owns the working tree. */
  readonly precedence: number;
  /** Whether another system's command is in order in a working tree that this one owns. */
  accepts(guest: Guest): boolean;
  /** For the top of a linked working tree: one path that all the working trees on its store have in common. */
  sharedRoot?(folder: string, machine: Machine): string | undefined;

  /** Undefined unless the command is known to change no file and no repository, redirects aside. */
  asReader?(command: Command, world: World, machine: Machine): Reader | undefined;
}

/** A system's command that only reads. */
export interface Reader {
  readonly reading: Reading;
  /** Where it starts to look for its repository. Undefined when that is not known. */
  readonly directory: string | undefined;
}

/** A system that has only its basics is recognised, and its stores are protected. */
export interface System extends SystemBasics {
  /** Where a store leans on another folder: whether that has gone. The store then counts as deleted. */
  hasLostHistory?(location: Location, machine: Machine): boolean;
  readonly openForesight?: (pass: Pass, neighbours: Neighbours) => Foresight;
  readonly openArchive?: OpenArchive;
  /** The places in the store that may hold a change, as they are now. */
  storeHolders?(location: Location, machine: Machine, settings: Settings): readonly Holder[];

  /** What an agent is told as a conversation starts in one of its working trees. It starts no process. */
  orientation?(owner: Owner, machine: Machine): string;
  /** The skill that teaches it to an agent who knows another system. */
  readonly skill?: string;
  /** For a host that does not know this system by itself. */
  readonly workingCopies?: WorkingCopies;
  /** What `init` puts in a new config. There is no root for the person's own config. */
  starterConfig?(root: string | undefined, machine: Machine): StarterConfig;
  /** How a rule's examples run it in the scratch folder `home`, apart from the person's settings and repositories. */
  isolation?(home: string): Isolation;
}

export interface Isolation {
  /** Settings files to write, by absolute path. They give it a user's name, so that it can commit. */
  readonly files: Readonly<Record<string, string>>;
  /** Variables whose names start with this are removed, and then `env` is added. */
  readonly variablePrefix: string;
  readonly env: Environment;
}

/** A command of one system, run in the working tree of another. */
export interface Guest {
  /** Whether its own system has a store in the same folder. */
  readonly isColocated: boolean;
  readonly onlyReads: boolean;
}

export interface StarterConfig {
  readonly plugins: readonly { readonly name: string; readonly purpose: string }[];
  /** For its commented examples: a program, and a rule of those plugins. */
  readonly sampleProgram: string;
  readonly sampleRule: string;
}

/** What a system's foresight may ask about the other systems, none of which it knows by name. */
export interface Neighbours {
  /** The repository around a directory, if another system owns it and does not accept such a command. */
  objector(directory: string, world: World, use: { readonly onlyReads: boolean }): Location | undefined;
  isStoreName(name: string): boolean;
}

export interface SystemPrediction extends Prediction {
  /** The `objector`, when the command is aimed at a repository that another system owns. */
  readonly misdirected?: Location;
}

/** What can be said of a command without its repository. */
export interface FromWords extends Pick<Prediction, "reading" | "mutates" | "repository"> {
  /** The effects that it could have in some repository. */
  readonly might: readonly EffectKind[];
  /** What the agent can do to let it be checked. */
  readonly notes?: readonly string[];
}

/**
 * Says what commands will do. One serves one pass, so it may remember what it has read.
 * Any method may throw `Unknowable` or `NeedsDetail`, which `VcsModel` catches.
 */
export interface Foresight {
  /** Called before the command's own redirects are added to the world's file changes. */
  predict(command: Command, world: World, children: Children): SystemPrediction;
  /** Asked when `predict` has thrown. Without it, the command is taken to be one that might lose work. */
  fromWords?(command: Command, world: World): FromWords;
  /** The effects of another system's command in a working tree that this one owns, given those that its own foresaw. */
  receive?(command: Command, effects: readonly Effect[], location: Location, world: World): readonly Effect[];
  /** What is lost when a working tree whose store is elsewhere is deleted. `world` is from before the deletion. */
  removeTree?(location: Location, world: World): readonly Effect[];
  /** What is lost when `command`'s output replaces the file at `path`, which lies in this repository. */
  overwrite?(path: string, location: Location, command: Command, world: World): readonly Effect[];
  /** What is lost when `command`, a `patch` or a `tar`, writes into files what `source` prints. */
  unpack?(command: Command, source: Command, world: World, children: Children): readonly Effect[];
  repository(location: Location, world: World): Repository;
}
