// Follows a command into the shell script that it runs.
import type { Word } from "../../api/word.ts";
import { baseName, isWithin, relativePath } from "../../base/paths.ts";
import type { Pass } from "../../engine/model.ts";
import { readShellOptions } from "../../shell/commands/shells.ts";
import { producerOf } from "../../shell/feeds.ts";
import { literal } from "../../shell/options.ts";
import type { Children, Command, Outcome, ScriptText } from "../../shell/types.ts";
import type { World } from "../../shell/world.ts";
import { contentOf } from "../changes.ts";
import { operandPath } from "./programs.ts";
import { realSpelling } from "./spelling.ts";

const MAX_SCRIPT_BYTES: number = 64 * 1024;
const SHELLS: ReadonlySet<string | undefined> = new Set(["sh", "bash", "dash", "ash", "ksh", "mksh", "zsh"]);

/** A file's text once the call's earlier commands have run. Undefined if that is not known, or is no short text. */
export function readScript(
  path: string,
  world: World,
  { machine, cwd }: Pass,
  limit: number = MAX_SCRIPT_BYTES,
): ScriptText | undefined {
  const content = contentOf(realSpelling(path, machine), world);
  if (!content || "text" in content) return content;
  const { kind, size = 0 } = machine.info(content.path) ?? {};
  const text = kind === "file" && size > 0 && size <= limit ? machine.readText(content.path) : undefined;
  if (text === undefined || /[\0\ufdd0-\ufdef]/.test(text)) return undefined;
  return { text, file: { name: isWithin(cwd, path) ? relativePath(cwd, path) : path, hasLines: true } };
}

/** The words of a `#!` line, without `env` and its options. A script with none is run by `sh`. */
function interpreterOf(text: string): string[] {
  const [program = "sh", ...args] = /^#!\s*(.*)/.exec(text)?.[1]?.trim().split(/\s+/) ?? [];
  return baseName(program) === "env" ? args.slice(args.findIndex((arg) => !/^-|=/.test(arg))) : [program, ...args];
}

/** The file behind `sh <FILE` or `cat FILE | sh`. */
function inputOf(command: Command): Word | undefined {
  const feeder = producerOf(command);
  const isCat = feeder?.program === "cat" && feeder.args.length === 1 && feeder.cwd === command.cwd;
  return isCat ? feeder.args[0] : command.inputFile === undefined ? undefined : literal(command.inputFile);
}

/** Undefined unless the command runs a shell script whose text can be had. */
export function runScriptFile(command: Command, world: World, children: Children, pass: Pass): Outcome | undefined {
  const { program, cwd } = command;
  const given = SHELLS.has(program) ? readShellOptions(command.args, program === "zsh") : undefined;
  if (given ? given.settings.get("noexec") || given.settings.get("c") : !command.name.value?.includes("/"))
    return undefined;
  const readsInput = given && (given.operands.length === 0 || given.settings.get("s"));
  const [name, ...args] = readsInput
    ? [inputOf(command), ...given.operands]
    : (given?.operands ?? [command.name, ...command.args]);
  const path = name && operandPath(name, command, pass.machine);
  const script = path ? readScript(path, world, pass) : undefined;
  if (!script) return undefined;
  const [interpreter = "", ...options] = interpreterOf(script.text);
  const shell = given ? program : baseName(interpreter);
  if (!SHELLS.has(shell)) return undefined;
  const { settings } = given ?? readShellOptions(options.map(literal), shell === "zsh");
  return children.script(script.text, world, { cwd, name, args: args as Word[], file: script.file, shell, settings });
}
