// Reads an hg command line the way Mercurial does.
import type { Word } from "../../api/word.ts";
import { MAX_NESTING } from "../../base/limits.ts";
import type { Environment, Machine } from "../../base/machine.ts";
import { openedPath } from "../../base/opened-path.ts";
import type { Reading } from "../../engine/model.ts";
import { literal, type ParsedOptions, parseOptions } from "../../shell/options.ts";
import type { Command } from "../../shell/types.ts";
import type { World } from "../../shell/world.ts";
import { type Location, physicalPath } from "../discovery.ts";
import { lastChangeTo, textAt } from "../written.ts";
import { aliasArguments, shellScript, splitWords } from "./aliases.ts";
import { aliasesOf, type Builtin, findCommand, findInExtensions } from "./commands.ts";
import { expandPath, type HgConfig, readHgConfig } from "./config.ts";
import { hgRootedAt, locateHg } from "./location.ts";
import { GLOBAL_OPTIONS } from "./table.ts";

export interface HgCommand {
  /** After `--cwd`. Undefined when it is not known. */
  readonly cwd: string | undefined;
  /** The repository that hg itself would open, after `-R`. Undefined when there is none, or it is not known. */
  readonly location: Location | undefined;
  /** False when an unknown directory or `-R` hides which repository that is. */
  readonly isLocated: boolean;
  /** The command as it was typed. Undefined for a bare `hg`. */
  readonly typed: Word | undefined;
  /**
   * Its full name, after aliases and prefixes, such as `update`, `bookmarks` or `strip`. It is `help` or `version`
   * where an option stops it from running, and undefined for a shell alias or a name that is not known.
   */
  readonly name: string | undefined;
  /** Its row of the table. */
  readonly builtin: Builtin | undefined;
  /** False when hg would refuse it because its extension is off. */
  readonly isAvailable: boolean;
  /** The arguments after its name, with those from aliases and `[defaults]`. */
  readonly args: readonly Word[];
  /** Its options, the global ones included, and its operands. Ask for an option by its long name. */
  readonly options: ParsedOptions;
  /** What a shell alias runs. */
  readonly script: string | undefined;
  readonly config: HgConfig;
  /** Whether the call has changed the configuration in a way that cannot be read. */
  readonly isConfigOpen: boolean;
  /** An unknown variable counts as unset. */
  readonly env: Environment;
}

type Input = Pick<Command, "args" | "cwd" | "env">;
type Resolution = Pick<HgCommand, "builtin" | "isAvailable" | "args" | "script">;

const EARLY_FLAGS: ReadonlySet<string> = new Set([
  "-R",
  "--repo",
  "--repository",
  "--cwd",
  "--config",
  "--config-file",
]);
/** The sections of the configuration that decide what a command's name means. */
const NAMING_SECTIONS: ReadonlySet<string> = new Set(["alias", "defaults", "extensions"]);

/** Whether a `--config` that is known only in part could change what a command means. */
function mayRedefineCommands({ value, prefix = "" }: Word): boolean {
  const section = /^([\w-]+)\./.exec(prefix)?.[1];
  return value === undefined && (section === undefined || NAMING_SECTIONS.has(section));
}

function environmentOf({ env: changes }: Input, machine: Machine): Environment {
  if (changes.size === 0) return machine.env;
  const changed = [...changes].map(([name, value]) => [name, typeof value === "string" ? value : undefined]);
  return { ...machine.env, ...Object.fromEntries(changed) };
}

/** The options that hg picks out of the whole line before it knows the command. They cannot be bundled or shortened. */
function earlyOptions(args: readonly Word[]): ParsedOptions {
  const early: Word[] = [];
  for (let at = 0, word = args[0]; word && word.value !== "--"; word = args[++at]) {
    const text = word.value ?? word.prefix ?? "";
    if (!text.startsWith("-R") && !EARLY_FLAGS.has(text.split("=")[0] ?? "")) continue;
    early.push(word);
    if (word.value !== undefined && EARLY_FLAGS.has(text)) early.push(args[++at] ?? literal(""));
  }
  return parseOptions(early, { options: "repository|repo|R= cwd= config= config-file=" });
}

function resolveCommand(
  typed: string,
  given: readonly Word[],
  config: HgConfig,
  split: (text: string) => string[],
): Resolution {
  let aliases = aliasesOf(config);
  let entry = findCommand(typed, config, aliases);
  const defaults = split(config.get("defaults", entry?.names[0] ?? typed) ?? "").map(literal);
  let name = typed;
  let args = given;
  for (let depth = 0; entry && "definition" in entry && depth < MAX_NESTING; depth++) {
    if (entry.definition.startsWith("!")) {
      return {
        builtin: undefined,
        isAvailable: true,
        args,
        script: shellScript(entry.names[0], entry.definition, args),
      };
    }
    const [target = "", ...own] = split(entry.definition);
    name = target;
    args = aliasArguments(own, args);
    aliases = aliases.slice(0, aliases.indexOf(entry));
    entry = findCommand(name, config, aliases);
  }
  const builtin = entry && "options" in entry ? entry : findInExtensions(name);
  return { builtin, isAvailable: builtin === entry, args: [...defaults, ...args], script: undefined };
}

function nameOf(typed: Word | undefined, { builtin, script }: Resolution, options: ParsedOptions): string | undefined {
  if (script !== undefined) return undefined;
  if (options.has("version")) return "version";
  if (!typed || options.has("help")) return "help";
  return builtin?.names[0] === "debugstrip" ? "strip" : builtin?.names[0];
}

export function readHgCommand(command: Input, world: World, machine: Machine): HgCommand {
  const env = environmentOf(command, machine);
  const pathFrom = (base: string | undefined, path: string | undefined): string | undefined =>
    path === undefined ? undefined : openedPath(base, path, machine);
  const early = earlyOptions(command.args);
  const directory = early.value("cwd");
  const cwd = directory ? pathFrom(command.cwd, directory.value) : command.cwd;
  const known = (name: string): string[] => early.values(name).flatMap((word) => word.value ?? []);

  let isConfigOpen = [...early.values("config"), ...early.values("config-file")].some(mayRedefineCommands);
  const read = (path: string): string | undefined => {
    const text = textAt(path, world, machine);
    isConfigOpen ||= text === undefined && lastChangeTo(path, world) !== undefined;
    return text ?? machine.readText(path);
  };
  const files = known("config-file").flatMap((path) => pathFrom(command.cwd, path) ?? []);
  const configOf = (root: string | undefined): HgConfig =>
    readHgConfig(machine, root, { env, read, files, overrides: known("config") });

  let location = cwd === undefined ? undefined : locateHg(cwd, world, machine);
  let isLocated = cwd !== undefined;
  const named = early.value("repository");
  if (named && named.value !== "") {
    const path = named.value && (configOf(location?.root).get("paths", named.value) ?? named.value);
    const root = pathFrom(cwd, path && expandPath(path.replace(/^file:(\/\/)?/, ""), env, machine));
    isLocated = root !== undefined;
    location = root === undefined ? undefined : hgRootedAt(physicalPath(root, machine), world, machine);
  }
  const config = configOf(location?.root);

  const grammar = { options: GLOBAL_OPTIONS, prefixes: true, negation: true };
  const [typed, ...given] = parseOptions(command.args, { ...grammar, stopAtOperand: true }).operands;
  const split = (text: string): string[] => splitWords(text).map((word) => expandPath(word, env, machine));
  const resolution: Resolution =
    typed?.value === undefined
      ? { builtin: undefined, isAvailable: true, args: given, script: undefined }
      : resolveCommand(typed.value, given, config, split);
  const leading = command.args.slice(0, typed && command.args.length - given.length - 1);
  const options = parseOptions([...leading.filter((word) => word.value !== "--"), ...resolution.args], {
    ...grammar,
    options: `${GLOBAL_OPTIONS} ${resolution.builtin?.options ?? ""}`,
  });

  if (!location && !named && resolution.builtin?.repository === "inferred") {
    const operand = pathFrom(cwd, options.operands[0]?.value);
    location = operand === undefined ? undefined : locateHg(operand, world, machine);
  }
  const name = nameOf(typed, resolution, options);
  return { ...resolution, cwd, location, isLocated, typed, name, options, config, isConfigOpen, env };
}

export function readingOf({ name, cwd, location, options, args, typed }: HgCommand): Reading {
  const actsIn = options.value("repository") ? location?.root : cwd;
  return {
    program: "hg",
    subcommand: name === "bookmarks" ? "bookmark" : (name ?? typed?.value),
    cwd: actsIn,
    flags: () => options.spellings(),
    canonical: () => ["hg", name ?? typed?.text ?? "", ...args.map(({ value, text }) => value ?? text)].join(" "),
  };
}
