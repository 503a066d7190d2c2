// Reads a jj command line as jj does: global options anywhere, then aliases, then the command's own options.
import type { Word } from "../../api/word.ts";
import { MAX_NESTING } from "../../base/limits.ts";
import type { Machine } from "../../base/machine.ts";
import { openedPath } from "../../base/opened-path.ts";
import { Unknowable } from "../../base/unknown.ts";
import type { Reading } from "../../engine/model.ts";
import { literal, type ParsedOptions, parseOptions } from "../../shell/options.ts";
import type { Command } from "../../shell/types.ts";
import type { World } from "../../shell/world.ts";
import { maySet } from "./config.ts";
import { GLOBAL_OPTIONS, isGroup, isReading, jjGrammar, usualName } from "./grammar.ts";
import { locateJj } from "./location.ts";
import { askSetting } from "./run.ts";

export interface JjCommand {
  /** Whole, in its usual spelling: `git push`, `operation log`. `--help` counts as `help`. Undefined if not known. */
  readonly name: string | undefined;
  /** Everything but the name, with aliases expanded. Global options are among them. */
  readonly args: readonly Word[];
  readonly options: ParsedOptions;
  /** Where jj looks for the workspace: `-R`, or else the shell's directory. Undefined when that is not known. */
  readonly directory: string | undefined;
}

/** A config may give these another meaning. The empty name stands for no command at all. */
const USUAL_ALIASES: ReadonlyMap<string, string> = new Map([
  ["", "log"],
  ["b", "bookmark"],
  ["ci", "commit"],
  ["desc", "describe"],
  ["st", "status"],
]);

function refuseProcess(): never {
  throw new Unknowable("only jj can say what the alias stands for");
}

/** Aliases come from the repository around the shell's directory, never from `-R`. */
function expansionOf(
  alias: string,
  { cwd }: Command,
  world: World,
  machine: Machine,
  beforeProcess: () => void,
): Word[] | undefined {
  const directory = cwd !== undefined && machine.kind(cwd) ? cwd : machine.home;
  const usual = USUAL_ALIASES.get(alias);
  const isSet = maySet(alias || "default-command", locateJj(directory, world, machine)?.root, machine);
  if (isSet) beforeProcess();
  const key = alias ? `aliases.${JSON.stringify(alias)}` : "ui.default-command";
  const value = (isSet ? askSetting(key, directory, machine) : undefined) ?? usual;
  return value === undefined ? undefined : [value].flat().map((word) => literal(String(word)));
}

/** The position of the first word that is neither a global option nor the value of one. */
function nextOperand(words: readonly Word[]): number {
  const { operands, unrecognized } = parseOptions(words, { options: GLOBAL_OPTIONS, stopAtOperand: true });
  // In `jj -r @`, the option is the default command's.
  const isForDefault = unrecognized.some(({ value }) => !value?.startsWith("--"));
  return isForDefault ? words.length : words.length - operands.length;
}

function withName(name: string | undefined, args: readonly Word[], { cwd }: Command, machine: Machine): JjCommand {
  const options = parseOptions(args, jjGrammar(name ?? "") ?? { options: GLOBAL_OPTIONS });
  const path = options.has("repository") ? options.value("repository")?.value : ".";
  const directory = path === undefined ? undefined : openedPath(cwd, path, machine);
  return { name: options.has("help") ? "help" : options.has("version") ? "version" : name, args, options, directory };
}

/**
 * Only an alias that a config file defines takes a process to expand, and `beforeProcess` is called first.
 * Without it, such an alias throws `Unknowable`.
 */
export function readJjCommand(
  command: Command,
  world: World,
  machine: Machine,
  beforeProcess: () => void = refuseProcess,
): JjCommand {
  let words = command.args;
  let name = "";
  for (let depth = 0; depth < MAX_NESTING; depth++) {
    const at = nextOperand(words);
    const word = words[at];
    if (word && word.value === undefined) break;
    if (!word && name) return withName("help", words, command, machine);
    const longer = usualName([name, word?.value].filter(Boolean).join(" "));
    const isKnown = jjGrammar(longer) !== undefined || isGroup(longer);
    const expansion = isKnown || name ? undefined : expansionOf(longer, command, world, machine, beforeProcess);
    words = words.toSpliced(word ? at : 0, word ? 1 : 0, ...(expansion ?? []));
    if (expansion) continue;
    name = longer;
    if (!isGroup(name)) return withName(name, words, command, machine);
  }
  return withName(undefined, words, command, machine);
}

export function onlyReads({ name = "", options }: JjCommand): boolean {
  return isReading(name) || (name === "resolve" && options.has("list")) || options.has("dry-run");
}

export function readingOf({ name, args, options, directory }: JjCommand): Reading {
  return {
    program: "jj",
    subcommand: name?.split(" ")[0],
    cwd: directory,
    flags: () => new Set([...options.spellings(), ...options.unrecognized.flatMap(({ value }) => value ?? [])]),
    canonical: () => ["jj", name ?? "", ...args.map(({ value, text }) => value ?? text)].join(" "),
  };
}
