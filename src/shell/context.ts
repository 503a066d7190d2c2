// What stays the same for a whole walk, and what depends on where in the script a command stands.

import type { ParsedScript } from "unbash";
import type { Word } from "../api/word.ts";
import { LimitExceeded, MAX_NESTING } from "../base/limits.ts";
import type { Machine, PathKind } from "../base/machine.ts";
import { openedPath } from "../base/opened-path.ts";
import { isAbsolute, resolvePath } from "../base/paths.ts";
import { UNKNOWN, type Unknown, unlessUnknowable } from "../base/unknown.ts";
import type { Doubt } from "./origins.ts";
import type { ShellFunction, State } from "./state.ts";
import { type DeferredTexts, isKnown } from "./text.ts";
import type { Command, Origin, ScriptFile, Site, WalkRequest, Write } from "./types.ts";

/** Shared by every path through the call: caches, counters and findings. What differs by path is in `State`. */
export interface Walk {
  readonly request: WalkRequest;
  readonly machine: Machine;
  readonly texts: DeferredTexts;
  readonly unparsed: { readonly text: string; readonly problem: string }[];
  /** By syntax node, so that every visit gives the same object. */
  readonly sites: Map<object, Site>;
  /** The syntax nodes in whose place a list would need braces. */
  readonly tightlyBound: Set<object>;
  /** Strings that were parsed again, by their text. */
  readonly scripts: Map<string, ParsedScript>;
  /** By syntax node, so that states that define the same function are equal. */
  readonly functions: Map<object, ShellFunction>;
  /** Whether `$?` may be read anywhere in the call. */
  readonly readsStatus: boolean;
  /** The shells, functions and loops of a script that may have been left early. See origins.ts. */
  readonly departures: Set<object>;
  /** The exits that are errors of expansion, which `eval` catches. */
  readonly failedExpansions: Set<State>;
  openQuestions: number;
  commandsInScripts: number;
  lastCommand: Command | undefined;
  ticks: number;
  commands: number;
  braceChoices: number;
  madeUpNames: number;
  leavesRunning: boolean;
  isChain: boolean;
}

/** The text that a syntax tree's positions refer to. */
export interface Source {
  readonly text: string;
  /** Whether it is the call's own text. */
  readonly own: boolean;
  /** The script on disk whose whole text it is. */
  readonly file?: ScriptFile;
}

/** Collects the states that `break` and `continue` send out of a loop's body. */
export interface Loop {
  readonly outer: Loop | undefined;
  readonly breaks: State[];
  readonly continues: State[];
}

/** A function, an alias or a sourced script that is running. */
export interface Activation {
  readonly outer: Activation | undefined;
  readonly callee: ShellFunction | string;
  readonly entry: State;
  /** How many are running, this one included. */
  readonly level: number;
  readonly returns: State[];
  /** The names declared local, each with the key under which the variable that it hides is kept. */
  readonly locals: Map<string, string>;
}

/** Where in the script a command stands. */
export interface Frame {
  readonly walk: Walk;
  readonly source: Source;
  readonly depth: number;
  /** The status is being tested, so `set -e` does not apply. */
  readonly tested: boolean;
  readonly writes: readonly Write[];
  /** Collects the commands that print into the nearest pipe or substitution. Undefined when there is none. */
  readonly captured: Command[] | undefined;
  readonly fedBy: readonly Command[];
  /** Collects the states in which the current shell or subshell exits. */
  readonly exits: State[];
  readonly loop: Loop | undefined;
  readonly activation: Activation | undefined;
  /** Both are undefined outside a script on disk. */
  readonly origin: Origin | undefined;
  readonly doubt: Doubt | undefined;
}

/** A simple command whose words have been expanded. */
export interface Invocation {
  readonly program: string | undefined;
  readonly name: Word;
  readonly args: readonly Word[];
  readonly site: Site;
  /** The site of the command that begins at one of the arguments, for a wrapper. */
  readonly siteAt?: (word: Word) => Site | undefined;
  /** The arguments with all deferred output worked out, where `args` leaves it open. */
  readonly settledArgs?: () => readonly Word[];
  /** The items of each argument of the form `name=(a b)`. */
  readonly arrays?: ReadonlyMap<Word, readonly string[]>;
  /** What each `<(...)` prints, by the path that stands for it. */
  readonly pipes?: ReadonlyMap<string, string>;
  readonly substituted?: Command["substituted"];
  readonly inputFile?: string;
  readonly printed?: Command["printed"];
}

export function tooDeep(): LimitExceeded {
  return new LimitExceeded(`it is nested over ${MAX_NESTING} levels deep`);
}

type MutableFrame = { -readonly [Key in keyof Frame]: Frame[Key] };

/** A copy for the caller to adjust. Spelt out, because a spread is several times slower and this is the hot path. */
export function copyOf(frame: Frame): MutableFrame {
  const { walk, source, depth, tested, writes, captured, fedBy, exits, loop, activation, origin, doubt } = frame;
  return { walk, source, depth, tested, writes, captured, fedBy, exits, loop, activation, origin, doubt };
}

export function deeper(frame: Frame): MutableFrame {
  if (frame.depth >= MAX_NESTING) throw tooDeep();
  const inner = copyOf(frame);
  inner.depth++;
  return inner;
}

/** Counts one unit of work, and now and then looks at the deadline. */
export function tick(walk: Walk): void {
  if (++walk.ticks % 128 === 0) walk.machine.checkDeadline();
}

/** A call may run this many commands more than it has characters, as loops and functions do, up to the maximum. */
const SPARE_COMMANDS: number = 20_000;
const MAX_COMMANDS: number = 100_000;

/** In all the scripts on disk that a call runs. */
const MAX_COMMANDS_IN_SCRIPTS: number = 2000;

export function countCommand({ walk, origin }: Frame): void {
  if (origin) {
    if (++walk.commandsInScripts > MAX_COMMANDS_IN_SCRIPTS)
      throw new LimitExceeded("its scripts run too many commands");
    return;
  }
  const limit = Math.min(SPARE_COMMANDS + walk.request.source.length, MAX_COMMANDS);
  if (++walk.commands > limit) throw new LimitExceeded(`it can run over ${limit} commands`);
}

export function orUnknown<Answer>(ask: () => Answer): Answer | Unknown {
  return unlessUnknowable(ask, UNKNOWN);
}

/** Undefined when the text, or the directory that it depends on, is not known. */
function baseFor(text: string, { cwd }: State, walk: Walk): string | undefined {
  return isKnown(text) ? (cwd ?? (isAbsolute(text) ? walk.request.cwd : undefined)) : undefined;
}

/** Where a program finds it. */
export function pathOf(text: string, state: State, walk: Walk): string | undefined {
  const base = baseFor(text, state, walk);
  return base && openedPath(base, text, walk.machine);
}

/** The same, with `..` applied as text, as `cd` and PowerShell do. */
export function textualPathOf(text: string, state: State, walk: Walk): string | undefined {
  const base = baseFor(text, state, walk);
  return base && resolvePath(base, text);
}

/** `/dev/shm` is an ordinary folder. */
export function isDevice(path: string): boolean {
  return path.startsWith("/dev/") && !path.startsWith("/dev/shm/");
}

export function kindAt(path: string | undefined, state: State, walk: Walk): PathKind | undefined | Unknown {
  return path === undefined ? UNKNOWN : orUnknown(() => walk.request.interpreter.kind(path, state.world));
}

export function namesAt(path: string | undefined, state: State, walk: Walk): readonly string[] | undefined | Unknown {
  return path === undefined ? UNKNOWN : orUnknown(() => walk.request.interpreter.list(path, state.world));
}

/** With links resolved. A path that the call has yet to make is left as it is. */
export function physicalOf(path: string | undefined, { machine }: Walk): string | undefined {
  const real = path && orUnknown(() => machine.realPath(path) ?? path);
  return real === UNKNOWN ? undefined : real;
}
