// Reads a git command line as git does: its own options, then aliases, then the subcommand's options.

import type { Word } from "../../api/word.ts";
import { MAX_NESTING } from "../../base/limits.ts";
import type { Machine } from "../../base/machine.ts";
import { openedPath } from "../../base/opened-path.ts";
import { isWithin, resolvePath } from "../../base/paths.ts";
import { ifKnown, UNKNOWN, Unknowable, type Unknown, unlessUnknowable } from "../../base/unknown.ts";
import type { Reading } from "../../engine/model.ts";
import { literal, type ParsedOptions, parseOptions } from "../../shell/options.ts";
import type { Command } from "../../shell/types.ts";
import type { World } from "../../shell/world.ts";
import { kindAt } from "../changes.ts";
import { physicalPath } from "../discovery.ts";
import { correctionOf } from "./autocorrect.ts";
import { type CommandSettings, Config } from "./disk/config.ts";
import { isTrue, normalKey, parseAssignment, parseConfig, parseParameters } from "./disk/config-file.ts";
import { type GivenSetting, isInclude, ownFiles, SOURCE_VARIABLES } from "./disk/config-sources.ts";
import { type Layout, layoutOf } from "./disk/layout.ts";
import { gitGrammar, globalGrammar, hasActions, isBuiltIn } from "./grammar.ts";
import { locateGit } from "./location.ts";

/** Where a command acts, and with which settings. */
export interface GitPlace extends CommandSettings {
  /** After `-C`. Undefined when it is not known. */
  readonly directory: string | undefined;
  /** From `--git-dir` or `GIT_DIR`, made absolute. Undefined when git is left to find it. */
  readonly gitDir: string | Unknown | undefined;
  /** From `--work-tree` or `GIT_WORK_TREE`, likewise. */
  readonly workTree: string | Unknown | undefined;
}

export interface GitCommand extends GitPlace {
  /** The options before the subcommand. */
  readonly globals: ParsedOptions;
  /** With aliases expanded. `--version` and `--help` count as `version` and `help`. Undefined when it is not known. */
  readonly subcommand: string | undefined;
  /** The word after a subcommand such as `stash` or `worktree`. A bare `git stash` has `push`. */
  readonly action: string | undefined;
  /** Everything after the subcommand, the action included. */
  readonly args: readonly Word[];
  /** `args` without the action, parsed. Every option of a subcommand that is not modelled is `unrecognized`. */
  readonly options: ParsedOptions;
  /** The script of an alias that starts with `!`. `subcommand` is then the alias's name. */
  readonly shellAlias?: string;
}

/** Whether its subcommand is one of these. */
export function runs({ subcommand }: GitCommand, ...names: readonly string[]): boolean {
  return subcommand !== undefined && names.includes(subcommand);
}

export function variableOf(command: Command, name: string, machine: Machine): string | Unknown | undefined {
  return command.env.has(name) ? command.env.get(name) : machine.env[name];
}

function settingsOf(command: Command, globals: ParsedOptions, machine: Machine): CommandSettings {
  let hasUnknownSource = false;
  const known = (text: string | Unknown | undefined): string | undefined => {
    hasUnknownSource ||= text === UNKNOWN;
    return ifKnown(text);
  };
  const read = (name: string): string | Unknown | undefined => variableOf(command, name, machine);
  const settings: GivenSetting[] = [];
  for (let at = 0; at < Number(known(read("GIT_CONFIG_COUNT"))); at++) {
    const key = known(read(`GIT_CONFIG_KEY_${at}`));
    if (key === undefined) break;
    settings.push([normalKey(key), read(`GIT_CONFIG_VALUE_${at}`) ?? UNKNOWN]);
  }
  settings.push(...parseParameters(known(read("GIT_CONFIG_PARAMETERS")) ?? ""));
  for (const { name, value: word } of globals.given) {
    if (!word || (name !== "c" && name !== "config-env")) continue;
    const [key, text] = parseAssignment(
      known(word.value ?? (word.prefix?.includes("=") ? word.prefix : UNKNOWN)) ?? "",
    );
    settings.push([key, word.value === undefined ? UNKNOWN : name === "c" ? text : (read(text) ?? UNKNOWN)]);
  }
  const changed = SOURCE_VARIABLES.filter((name) => command.env.has(name));
  const variables = { ...Object.fromEntries(changed.map((name) => [name, known(read(name))])), PWD: command.cwd };
  hasUnknownSource ||= settings.some(([key, value]) => value === UNKNOWN && isInclude(key));
  return { settings, variables, hasUnknownSource };
}

function placeOf(command: Command, globals: ParsedOptions, machine: Machine): GitPlace {
  let directory = command.cwd;
  for (const { value } of globals.values("C")) {
    directory =
      value === undefined ? undefined : openedPath(directory && physicalPath(directory, machine), value, machine);
  }
  const named = (option: string, variable: string): string | Unknown | undefined => {
    const word = globals.value(option);
    const path = word ? (word.value ?? UNKNOWN) : variableOf(command, variable, machine) || undefined;
    return typeof path === "string" ? (openedPath(directory, path, machine) ?? UNKNOWN) : path;
  };
  return {
    directory,
    gitDir: named("git-dir", "GIT_DIR") ?? (globals.has("bare") ? (directory ?? UNKNOWN) : undefined),
    workTree: named("work-tree", "GIT_WORK_TREE"),
    ...settingsOf(command, globals, machine),
  };
}

/** The repository that git would open. Throws `Unknowable` when that cannot be known. */
export function findLayout(place: GitPlace, world: World, machine: Machine): Layout | undefined {
  const { directory, gitDir, workTree } = place;
  if (directory === undefined || gitDir === UNKNOWN || workTree === UNKNOWN) {
    throw new Unknowable("the directory that it runs in is not known");
  }
  const named = workTree && physicalPath(workTree, machine);
  const here = physicalPath(directory, machine);
  if (gitDir !== undefined) {
    if (kindAt(gitDir, world, machine) === undefined) return undefined;
    const layout = layoutOf(physicalPath(gitDir, machine), undefined, world, machine);
    return { ...layout, workTree: named ?? workTreeOf(layout, here, machine) };
  }
  const found = locateGit(directory, world, machine);
  if (!found) return undefined;
  const layout = layoutOf(found.store, found.root, world, machine);
  return {
    ...layout,
    workTree: named ?? workTreeOf(layout, isWithin(found.store, here) ? undefined : found.root, machine),
  };
}

/** git reads the two settings that move or remove the working tree from the repository's files alone, with no includes. */
function workTreeOf(layout: Layout, usual: string | undefined, machine: Machine): string | undefined {
  if (layout.made) return usual;
  const files = ownFiles(layout, machine).slice(layout.gitDir === layout.commonDir ? 0 : 1);
  const texts = files
    .map((file) => machine.readText(file) ?? "")
    .filter((text) => /worktree|bare(?! = false)/i.test(text));
  const settings = new Map(texts.flatMap(parseConfig));
  const moved = settings.get("core.worktree");
  if (isTrue(settings.get("core.bare"))) return undefined;
  return moved ? physicalPath(resolvePath(layout.gitDir, moved), machine) : usual;
}

/** Splits an alias as git does: on white space, with quotes and backslashes but no expansions. */
export function splitAlias(text: string): Word[] {
  const words = text.match(/(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"?|'[^']*'?)+/gs) ?? [];
  const unquote = (_: string, escaped?: string, double?: string, single?: string): string =>
    escaped ?? single ?? double?.replace(/\\(.)/gs, "$1") ?? "";
  return words.map((word) => literal(word.replace(/\\(.)|"((?:[^"\\]|\\.)*)"?|'([^']*)'?/gs, unquote)));
}

/** What git runs for a name that is not one of its commands: an alias, or else its guess at a slip. */
function meaningOf(name: string, place: GitPlace, world: World, machine: Machine): string | Unknown | undefined {
  // The user's own aliases hold wherever the command runs.
  const layout = unlessUnknowable(() => findLayout(place, world, machine));
  const config = new Config(layout, world, machine, place);
  const plain = config.value(`alias.${name.toLowerCase()}`);
  // Older versions do not read this form, so where both are set the version decides.
  const long = config.value(`alias.${name}.command`);
  if (plain !== undefined && long !== undefined && plain !== long) return UNKNOWN;
  return plain ?? long ?? correctionOf(name, config, machine);
}

function splitAction(subcommand: string, args: readonly Word[]): [string | undefined, readonly Word[]] {
  if (!hasActions(subcommand)) return [undefined, args];
  const isOption = (word: Word): boolean => (word.value ?? word.prefix ?? "").startsWith("-");
  if (subcommand === "stash" && (!args[0] || isOption(args[0]))) return ["push", args];
  const at = args.findIndex((word) => !isOption(word));
  return at < 0 ? [undefined, args] : [args[at]?.value, args.toSpliced(at, 1)];
}

function withSubcommand(
  place: GitPlace,
  globals: ParsedOptions,
  subcommand: string | undefined,
  args: readonly Word[],
): GitCommand {
  const [action, rest] = splitAction(subcommand ?? "", args);
  const grammar = gitGrammar(action ? `${subcommand} ${action}` : (subcommand ?? ""));
  return { ...place, globals, subcommand, action, args, options: parseOptions(rest, grammar ?? { options: "" }) };
}

export function readGitCommand(command: Command, world: World, machine: Machine): GitCommand {
  let words = command.args;
  for (let depth = 0; ; depth++) {
    const globals = parseOptions(words, globalGrammar());
    const place = placeOf(command, globals, machine);
    const [first, ...args] = globals.operands;
    if (globals.has("version")) return withSubcommand(place, globals, "version", args);
    const asksForHelp = args[0]?.value === "--help" || (args.length === 1 && args[0]?.value === "-h");
    if (!first || globals.has("help") || asksForHelp) return withSubcommand(place, globals, "help", globals.operands);
    const name = first.value;
    const mayBeAlias = name !== undefined && !isBuiltIn(name) && depth < MAX_NESTING;
    const alias = mayBeAlias ? meaningOf(name, place, world, machine) : undefined;
    if (alias === undefined) return withSubcommand(place, globals, name, args);
    if (alias === UNKNOWN) return withSubcommand(place, globals, undefined, args);
    if (alias.startsWith("!")) return { ...withSubcommand(place, globals, name, args), shellAlias: alias.slice(1) };
    words = [...words.slice(0, words.length - globals.operands.length), ...splitAlias(alias), ...args];
  }
}

export function readingOf(git: GitCommand): Reading {
  const { subcommand, options, args, gitDir, workTree, directory } = git;
  const place = workTree ?? (typeof gitDir === "string" ? gitDir.replace(/\/\.git$/, "") : gitDir) ?? directory;
  const unmodelled = options.unrecognized.flatMap(({ value = "" }) =>
    value.startsWith("--") ? value.split("=", 1) : [value, ...[...value.slice(1)].map((letter) => `-${letter}`)],
  );
  return {
    program: "git",
    subcommand,
    cwd: place === UNKNOWN ? undefined : place,
    flags: () => new Set([...options.spellings(), ...unmodelled]),
    canonical: () => ["git", subcommand ?? "", ...args.map(({ value, text }) => value ?? text)].join(" "),
  };
}
