// The foresight of every system, for one pass.
import type { Effect, Translation } from "../api/effects.ts";
import type { Repository } from "../api/repository.ts";
import type { Machine } from "../base/machine.ts";
import { parentOf } from "../base/paths.ts";
import type { Pass, Prediction } from "../engine/model.ts";
import type { Children, Command, Site } from "../shell/types.ts";
import type { World } from "../shell/world.ts";
import type { Location } from "./discovery.ts";
import { locate, neighboursOf } from "./recognition.ts";
import type { Foresight, System } from "./system.ts";
import { systemOf, systemRunBy } from "./systems.ts";

/** A command of one system, aimed at a repository that another owns. */
export interface Misdirected {
  readonly command: Command;
  readonly world: World;
  readonly owner: Location;
}

/** Rewrites a call for the systems that own the repositories. `commands` has one for each site, in running order. */
export type Translate = (request: {
  readonly cwd: string;
  readonly machine: Machine;
  readonly commands: readonly Misdirected[];
}) => Translation;

export class Foresights {
  private readonly opened: Map<System, Foresight | undefined> = new Map();
  private readonly misdirected: Map<Site, Misdirected> = new Map();
  private readonly guests: Map<Site, Misdirected> = new Map();

  constructor(
    private readonly pass: Pass,
    private readonly translate: Translate,
  ) {}

  /** The foresight of the system whose program a command runs. */
  of(command: Command): Foresight | undefined {
    const system = systemRunBy(command);
    return system && this.open(system);
  }

  /** Undefined unless the command is some system's. */
  predict(command: Command, world: World, children: Children): Prediction | undefined {
    const system = systemRunBy(command);
    const prediction = system && this.open(system)?.predict(command, world, children);
    if (!system || !prediction) return prediction;
    if (!prediction.misdirected) return this.received(system, command, prediction, world);
    const wrong = this.wrongSystem("wrong-system", system, { command, world, owner: prediction.misdirected });
    return { ...prediction, effects: [wrong, ...(prediction.effects ?? [])] };
  }

  repositoryAt(directory: string, world: World): Repository | undefined {
    const [location] = this.foreseenAround(directory, world);
    return location && this.open(systemOf(location))?.repository(location, world);
  }

  /** What is lost when the output of `source` replaces a file. The first system there that can tell is asked. */
  overwrite(path: string, source: Command, world: World): readonly Effect[] {
    for (const location of this.foreseenAround(parentOf(path) ?? path, world)) {
      const effects = this.open(systemOf(location))?.overwrite?.(path, location, source, world);
      if (effects) return effects;
    }
    return [];
  }

  removeTree(location: Location, world: World): readonly Effect[] {
    return this.open(systemOf(location))?.removeTree?.(location, world) ?? [];
  }

  /** A system that lets another work in its tree may keep what that one would lose, or be harmed where it sees no harm. */
  private received(guest: System, command: Command, prediction: Prediction, world: World): Prediction {
    const directory = prediction.mutates ? prediction.reading?.cwd : undefined;
    const owner = directory === undefined ? undefined : locate(directory, world, this.pass.machine);
    if (!owner?.beside.some(({ system }) => system === guest.name)) return prediction;
    const { effects: foreseen = [] } = prediction;
    const effects = this.open(systemOf(owner))?.receive?.(command, foreseen, owner, world) ?? foreseen;
    const visit = this.wrongSystem("guest-system", guest, { command, world, owner });
    return { ...prediction, effects: [...effects, visit] };
  }

  /** The nearest repository and those beside it, less those whose systems have no foresight. */
  private foreseenAround(directory: string, world: World): Location[] {
    const owner = locate(directory, world, this.pass.machine);
    return owner ? [owner, ...owner.beside].filter((location) => systemOf(location).openForesight) : [];
  }

  private wrongSystem(kind: "wrong-system" | "guest-system", used: System, found: Misdirected): Effect {
    const { translate } = this;
    const misdirected = kind === "wrong-system" ? this.misdirected : this.guests;
    const { cwd, machine } = this.pass;
    const { command, owner } = found;
    const { title, skill } = systemOf(owner);
    if (!misdirected.has(command.site)) misdirected.set(command.site, found);
    return {
      kind,
      used: used.name,
      owner: owner.system,
      title,
      skill,
      root: owner.root,
      store: owner.store,
      typed: () => [...misdirected.keys()].map(({ text }) => text),
      translate: () => translate({ cwd, machine, commands: [...misdirected.values()] }),
    };
  }

  private open(system: System): Foresight | undefined {
    const { opened, pass } = this;
    if (!opened.has(system)) opened.set(system, system.openForesight?.(pass, neighboursOf(system.name, pass.machine)));
    return opened.get(system);
  }
}
