// Mercurial: reads each command, and sends it to the model of the repository that it acts on.
import type { Effect, EffectKind } from "../../api/effects.ts";
import type { Repository } from "../../api/repository.ts";
import { resolvePath } from "../../base/paths.ts";
import type { Pass } from "../../engine/model.ts";
import type { Children, Command } from "../../shell/types.ts";
import type { World } from "../../shell/world.ts";
import type { Location } from "../discovery.ts";
import type { Foresight, Neighbours, SystemPrediction } from "../system.ts";
import { createsRepository, creationOf } from "./effects/create.ts";
import { type Handler, handlerFor, leavesRepositoryAlone, outputHandlerFor } from "./effects/index.ts";
import { saveClone } from "./effects/saving.ts";
import { patchFiles } from "./effects/undoing.ts";
import { anyCommand, configure, nowhere, overwriting } from "./effects/unplaced.ts";
import { type HgCommand, readHgCommand, readingOf } from "./invocation.ts";
import { hgRootedAt, locateHg } from "./location.ts";
import { outputOf } from "./output.ts";
import { Repositories, undecided } from "./repositories.ts";
import { repositoryOf } from "./repository.ts";
import { lossOfShare } from "./work/loss.ts";

/** A root that holds no repository, for commands whose own is not known or not needed. */
const NO_ROOT: string = "/\0";

/** The effects that a command has in whichever repository it runs. */
const ANYWHERE: ReadonlySet<EffectKind> = new Set([
  "waits-for-editor",
  "silent-trap",
  "names-branch",
  "pushes",
  "sends",
  "skips-hooks",
  "adds-all",
]);

class Mercurial implements Foresight {
  private readonly repositories: Repositories;

  constructor(
    private readonly pass: Pass,
    private readonly neighbours: Neighbours,
  ) {
    this.repositories = new Repositories({ pass, neighbours, harmful: [], named: new Set() });
  }

  predict(command: Command, world: World, children: Children): SystemPrediction {
    const hg = readHgCommand(command, world, this.pass.machine);
    const { location } = hg;
    return {
      ...this.follow(hg, command, world, children),
      reading: readingOf(hg),
      repository: location && (() => this.repository(location, world)),
      misdirected: this.misdirection(hg, command, world),
    };
  }

  overwrite(path: string, { root }: Location, command: Command, world: World): readonly Effect[] {
    const hg = readHgCommand({ args: [], cwd: root, env: command.env }, world, this.pass.machine);
    return this.repositories.run(overwriting(path), root, world, command, hg).effects;
  }

  unpack(command: Command, source: Command, world: World): readonly Effect[] {
    const hg = readHgCommand(source, world, this.pass.machine);
    if (command.program !== "patch" || hg.name !== "diff" || !hg.location) return [];
    return this.repositories.run(patchFiles, hg.location.root, world, command, hg).effects;
  }

  removeTree({ root }: Location, world: World): readonly Effect[] {
    return lossOfShare(this.repositories.view(root, world));
  }

  repository({ root }: Location, world: World): Repository {
    return repositoryOf(this.repositories.view(root, world));
  }

  private follow(hg: HgCommand, command: Command, world: World, children: Children): SystemPrediction {
    const { name, cwd, script } = hg;
    const either = { ok: [world], failed: [world] };
    if (script !== undefined) return children.script(script, world, { cwd, args: hg.args, env: command.env });
    if (createsRepository(hg)) return this.create(hg, command, world);
    if (name === "config") return this.repositories.run(configure, hg.location?.root ?? NO_ROOT, world, command, hg);
    if (!hg.isAvailable && !hg.isConfigOpen) return { ok: [], failed: [world] };
    const root = this.rootOf(hg, world);
    if (leavesRepositoryAlone(hg)) {
      if (root === undefined) return either;
      const handler = outputHandlerFor(
        hg,
        command.writes.some(({ stdout }) => stdout),
      );
      if (handler) return this.repositories.run(handler, root, world, command, hg);
      const output = (): string | undefined => outputOf(hg, this.repositories.view(root, world));
      return { ...either, failed: name === "root" ? [] : [world], output };
    }
    const isHidden = name === undefined && (hg.typed?.value === undefined || hg.isConfigOpen);
    const handler = isHidden ? anyCommand : handlerFor(hg);
    if (root === undefined) return { ...either, effects: this.withoutRepository(handler, hg, command, world) };
    const run = { ...this.repositories.run(handler, root, world, command, hg), mutates: true };
    const test = name === "bisect" ? hg.options.value("command")?.value : undefined;
    if (test === undefined) return run;
    const tested = run.ok.map((each) => children.script(test, each, { cwd, env: command.env }));
    return { ...run, ok: tested.flatMap(({ ok, failed }) => [...ok, ...failed]) };
  }

  private rootOf({ name, options, cwd, location }: HgCommand, world: World): string | undefined {
    if (name !== "admin::chainsaw-update") return location?.root;
    const destination = options.value("dest") ? options.value("dest")?.value : ".";
    if (cwd === undefined || destination === undefined) return undefined;
    const root = this.pass.machine.realPath(resolvePath(cwd, destination));
    return root && hgRootedAt(root, world, this.pass.machine)?.root;
  }

  /** Where the repository is not known, whatever the command could do in any is undecided. */
  private withoutRepository(handler: Handler, hg: HgCommand, command: Command, world: World): readonly Effect[] {
    if (hg.name === "admin::chainsaw-update") {
      const destination = hg.options.value("dest")?.value;
      const isNew = hg.cwd && destination && !this.pass.machine.list(resolvePath(hg.cwd, destination))?.length;
      return isNew
        ? []
        : [undecided(["loses-work"], "it deletes a destination that is not a repository", "Use hg clone.")];
    }
    if (hg.isLocated) return [];
    const might: EffectKind[] = [];
    const { effects } = this.repositories.run(nowhere(handler, might), NO_ROOT, world, command, hg);
    const certain = effects.filter(({ kind }) => ANYWHERE.has(kind));
    const advice = "Name the directory with a literal path: cd there, or pass it to -R.";
    return might.length > 0
      ? [...certain, undecided(might, "the directory that it runs in is not known", advice)]
      : certain;
  }

  private create(hg: HgCommand, command: Command, world: World): SystemPrediction {
    const creation = creationOf(hg, world, this.pass.machine);
    if (!creation) return { ok: [world], failed: [world] };
    const made = this.repositories.create(creation.root, creation.world, hg.name !== "init");
    const source = hg.name === "clone" ? hg.location?.root : undefined;
    const save: Handler = (step) => saveClone(step, creation.root);
    const ok = source === undefined ? [made] : this.repositories.run(save, source, made, command, hg).ok;
    return { ok, failed: hg.name === "init" ? [] : [world], effects: [creation.effect] };
  }

  /** The repository that the command is aimed at, if another system owns it. */
  private misdirection(hg: HgCommand, command: Command, world: World): Location | undefined {
    const { name, cwd, options, builtin, typed } = hg;
    const isInitHere = name === "init" && (options.operands[0]?.value ?? ".") === "." && !options.opaque;
    const isOptional = builtin?.repository === "optional" && name !== "identify" && name !== "paths";
    const needsNone = !builtin || builtin.repository === "unused" || isOptional;
    const isElsewhere = name === "identify" && options.operands.length > 0;
    const isProbe = name === "root" && command.captured;
    if (cwd === undefined || !typed || name === "help" || name === "version") return undefined;
    if ((needsNone && !isInitHere) || isElsewhere || isProbe) return undefined;
    const named = options.value("repository");
    if (named && (hg.location || named.value === undefined)) return undefined;
    // hg can also find its repository from a file that it is given.
    if (hg.location && !locateHg(cwd, world, this.pass.machine)) return undefined;
    return this.neighbours.objector(resolvePath(cwd, named?.value), world, { onlyReads: leavesRepositoryAlone(hg) });
  }
}

export function openHg(pass: Pass, neighbours: Neighbours): Foresight {
  return new Mercurial(pass, neighbours);
}
