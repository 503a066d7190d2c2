// The contract between the walk, which knows the shell, and its interpreter, which knows the programs.
import type { Wrapper } from "../api/config.ts";
import type { Dialect } from "../api/context.ts";
import type { Word } from "../api/word.ts";
import type { Machine, PathKind } from "../base/machine.ts";
import type { Unknown } from "../base/unknown.ts";
import type { World } from "./world.ts";

/** Where a command stands in the call's own text, and what surrounds it there. */
export interface Placement {
  /** The text of the whole call, which the offsets refer to. It is for writing the call again, never for searching. */
  readonly call: string;
  /** Where the assignments, redirects and wrappers before the program begin. With none, the same as `start`. */
  readonly prefixStart: number;
  /** Where the program begins, and where its last argument ends. */
  readonly start: number;
  readonly end: number;
  /** The redirects that stand between `start` and `end`, as written. */
  readonly redirects: readonly string[];
  /** Another program runs it, as `sudo` and `timeout` do. */
  readonly isWrapped: boolean;
  /** A list such as `a && b` needs braces here, or a pipe, a redirect, `!`, `||` or `&` would bind to only part of it. */
  readonly needsBraces: boolean;
}

/** A simple command in the text. Every visit to it, in any state or turn of a loop, gives the same object. */
export interface Site {
  /** As written, for messages. */
  readonly text: string;
  /** Undefined inside a string that is parsed again (`bash -c`, `eval`, an alias), and where a program puts it together. */
  readonly placement: Placement | undefined;
  /** `xargs`, `find` or `parallel` fills in its arguments. `text` is then that program's whole command. */
  readonly isFilledIn: boolean;
  /** The words of each later command of the same script, with quotes removed and nothing expanded. */
  following(): readonly (readonly string[])[];
}

/** A script on disk, or one of a package's. */
export interface ScriptFile {
  /** For messages. */
  readonly name: string;
  readonly hasLines: boolean;
}

export interface ScriptText {
  readonly text: string;
  /** Undefined when the call itself has written the text, which then counts as the call's own. */
  readonly file?: ScriptFile;
}

/** Where a command stands in a script on disk. The states that reach it together share one object. */
export interface Origin {
  readonly name: string;
  line(): number | undefined;
  /** How many scripts are running, this one included. */
  readonly depth: number;
  /** Whether it runs depends on something that is not known. */
  readonly isDoubtful: boolean;
}

/** A file that a redirect opens for writing. */
export interface Write {
  /** Absolute. Undefined when it is not known. */
  readonly path: string | undefined;
  readonly append: boolean;
  /** Whether standard output goes there. */
  readonly stdout: boolean;
}

/** How the call has changed the environment that a program receives. Undefined means unset. */
export type EnvironmentChanges = Pick<
  ReadonlyMap<string, string | undefined | Unknown>,
  "has" | "get" | "keys" | "size"
> &
  Iterable<[string, string | undefined | Unknown]>;

/** One simple command in one state. Builtins, wrappers and bare redirects are commands too; function calls are not. */
export interface Command {
  /** With no folder and no `.exe`. Undefined when it is not known, and "" for a redirect with no program. */
  readonly program: string | undefined;
  /** The program as it was named. */
  readonly name: Word;
  readonly args: readonly Word[];
  /** Undefined when it is not known. */
  readonly cwd: string | undefined;
  readonly env: EnvironmentChanges;
  /** The known values of the variables that the call has set, exported or not, and of `HOME`, `USER` and `PWD`. */
  readonly variables?: () => Map<string, string>;
  /** Its standard input, when that is known text. */
  readonly stdin: string | undefined;
  /** The commands that print into its standard input: through a pipe, `< <(...)` or `<<< "$(...)"`. See feeds.ts. */
  readonly fedBy: readonly Command[];
  /** For each argument with a `$(...)` or `<(...)` in it, the commands that print there. */
  readonly substituted: ReadonlyMap<Word, readonly Command[]>;
  /** Its own redirects, and those of the groups, functions and wrappers around it. No devices. */
  readonly writes: readonly Write[];
  /** Whether its output is read by a substitution or a pipe. */
  readonly captured: boolean;
  /** Whether the walk carries it out itself: a builtin, a wrapper, or a shell whose script it has. */
  readonly followed: boolean;
  /** It stands in a loop or a function, so the same text may run again in another state. */
  readonly mayRepeat: boolean;
  /** Something may act on its exit status: `&&`, `||`, `if`, `while`, `!`, `set -e`, `$?` or a function's caller. */
  readonly isStatusTested: boolean;
  /** What `echo` or `printf` prints, when that is known and is all that its own redirect receives. */
  readonly printed?: () => string | undefined;
  /** The file that its own `<` names. */
  readonly inputFile?: string;
  /** Undefined in the call's own text. */
  readonly origin?: Origin;
  readonly site: Site;
}

/** The worlds that can follow a command. An empty list means that it cannot end that way. */
export interface Outcome {
  readonly ok: readonly World[];
  readonly failed: readonly World[];
  /** What it prints. Called only when a substitution or `xargs` needs it, so it may be slow. */
  readonly output?: () => string | undefined;
  /** The shell's directory afterwards, for a program that a plugin says changes it. */
  readonly directory?: string | Unknown;
  /** Likewise the variables that it sets if it succeeds. Undefined unsets one. */
  readonly exports?: ReadonlyMap<string, string | undefined>;
}

export interface ChildOptions {
  readonly cwd: string | undefined;
  /** `$0`. */
  readonly name?: Word;
  /** `$1` and onwards. */
  readonly args?: readonly Word[];
  readonly env?: EnvironmentChanges;
  /** Where the script comes from, if not from the call. */
  readonly file?: ScriptFile;
  /** The program that runs the script, by default `sh`, and the options that it is given. */
  readonly shell?: string;
  readonly settings?: ReadonlyMap<string, boolean>;
}

/** Lets an interpreter follow what a program itself starts: a shell alias, `rebase --exec`, `submodule foreach`. */
export interface Children {
  script(source: string, world: World, options: ChildOptions): Outcome;
  command(argv: readonly Word[], world: World, options: ChildOptions): Outcome;
}

export interface Interpreter {
  /**
   * Predicts a command. For a builtin or a wrapper the walk decides the exit status itself, and goes on from the first
   * world of the outcome.
   */
  run(command: Command, world: World, children: Children): Outcome;
  /** What is at a path once the call's earlier commands have run. */
  kind(path: string, world: World): PathKind | undefined | Unknown;
  /** The names in a directory at that point, for globs. */
  list(directory: string, world: World): readonly string[] | undefined | Unknown;
  /** A script's text at that point, for `source`. Undefined if it cannot be had. */
  read?(path: string, world: World): ScriptText | undefined;
}

export interface WalkRequest {
  readonly source: string;
  readonly dialect?: Dialect;
  readonly cwd: string;
  /** The worlds that the call may start in. */
  readonly worlds: readonly World[];
  readonly interpreter: Interpreter;
  readonly machine: Machine;
  /** Added to the built-in table. */
  readonly wrappers: Readonly<Record<string, Wrapper>>;
}

export interface WalkResult {
  /** The worlds in which the whole call ends with status zero, and with any other. */
  readonly ok: readonly World[];
  readonly failed: readonly World[];
  /** Text that would run but that could not be parsed, so commands in it may have been missed. */
  readonly unparsed: readonly { readonly text: string; readonly problem: string }[];
  /** It starts something with `&` or `setsid`, and does not wait for it. */
  readonly leavesRunning: boolean;
  /** Each of its scripts ends at the first failure, so one that the walk did not foresee only cuts the call short. */
  readonly isChain: boolean;
  /** The walk has made up a name for `mktemp` or `$$`, so some path in its commands is not the real one. */
  readonly hasMadeUpNames: boolean;
  /** The real shell comments of the call's own text, each from its `#`. Found on demand. */
  comments(): readonly string[];
}
