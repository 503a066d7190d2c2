import type { Call } from "../api/context.ts";
import type { Effect } from "../api/effects.ts";
import type { Repository } from "../api/repository.ts";
import { isWithin, relativePath } from "../base/paths.ts";
import { Unknowable, unlessUnknowable } from "../base/unknown.ts";
import type { Command } from "../shell/types.ts";
import type { World } from "../shell/world.ts";
import type { Model, Prediction } from "./model.ts";
import { countsInScript } from "./scripts.ts";

/** One command in one state that can reach it, or one use of a file tool. Rules are tested on steps. */
export class Step {
  readonly effects: readonly Effect[];
  readonly mutates: boolean;
  private texts: string[] | undefined;

  constructor(
    readonly call: Call,
    /** Undefined for a file tool. */
    readonly command: Command | undefined,
    readonly world: World,
    readonly prediction: Prediction,
    /** Where it acts. Undefined when that is not known. */
    readonly cwd: string | undefined,
    private readonly model: Pick<Model, "repositoryAt">,
  ) {
    this.effects = (command?.origin ? prediction.effects?.filter(countsInScript) : prediction.effects) ?? [];
    this.mutates = prediction.mutates ?? false;
  }

  /** As it was written. */
  get source(): string {
    return this.command?.site.text ?? (this.call.tool === "bash" ? this.call.command : this.call.path);
  }

  repository(): Repository | undefined {
    if (this.prediction.repository) return this.prediction.repository();
    if (this.cwd === undefined) throw new Unknowable("the directory is not known");
    return this.model.repositoryAt(this.cwd, this.world);
  }

  /** Undefined outside any repository, and where it is not known. */
  root(): string | undefined {
    return unlessUnknowable(() => this.repository()?.root);
  }

  /** The program and its arguments: as typed, and then as the program understands them, if that differs. */
  spellings(): readonly string[] {
    if (!this.command) return [];
    if (!this.texts) {
      const { program, name, args } = this.command;
      const typed = [program ?? name.text, ...args.map((word) => word.value ?? word.text)].join(" ");
      const canonical = this.prediction.reading?.canonical() ?? typed;
      this.texts = canonical === typed ? [typed] : [typed, canonical];
    }
    return this.texts;
  }

  /** The files that it changes, each in every way that a pattern may name it: absolute, from here, from the root. */
  paths(): readonly string[] {
    const { call } = this;
    const { written = [] } = this.prediction;
    if (written.length === 0) return written;
    const bases = [call.cwd, this.root() ?? call.cwd];
    const relative = bases.flatMap((base) =>
      written.filter((path) => isWithin(base, path)).map((path) => relativePath(base, path)),
    );
    // `docs/../secret` must not pass for a file in `docs`.
    const given = call.tool === "bash" || call.path.split(/[\\/]/).includes("..") ? [] : [call.path];
    return written.concat(relative, given);
  }
}
