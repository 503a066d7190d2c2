// Programs that write what they read into files: `patch` and `tar`. Fed by a system, they discard edits by another route.
import type { Word } from "../../api/word.ts";
import type { Machine } from "../../base/machine.ts";
import { isDevice } from "../../shell/context.ts";
import { upstreamOf } from "../../shell/feeds.ts";
import { literal, parseOptions } from "../../shell/options.ts";
import type { Command } from "../../shell/types.ts";
import { physicalPath } from "../discovery.ts";
import { operandPath } from "./programs.ts";

const PATCH_OPTIONS: string =
  "reverse|R directory|d= strip|p= output|o= input|i= fuzz|F= reject-file|r= dry-run backup|b";
const TAR_OPTIONS: string =
  "extract|get|x file|f= directory|C= to-stdout|O keep-old-files|k skip-old-files strip-components=";

/** What `patch` or `tar` is about to do with its input. */
export interface Unpacking {
  readonly kind: "diff" | "archive";
  /** The commands that the input comes from, nearest first. */
  readonly sources: readonly Command[];
  /** Where it writes, with links resolved. */
  readonly directory: string;
  readonly isReversed: boolean;
  /** The only files that it writes. Empty when it writes all that its input names. */
  readonly files: readonly Word[];
}

function savesToFile({ program, args }: Command): boolean {
  return program === "tee" && args.some(({ value = "-" }) => !value.startsWith("-") && !isDevice(value));
}

/**
 * The commands whose output reaches an operand, or standard input, and is kept nowhere on the way.
 * A patch that `tee` has put in a file still holds what it takes out.
 */
export function unsavedSourcesOf(command: Command, operand?: Word): readonly Command[] {
  const upstream = upstreamOf(command, operand);
  const saver = upstream.findIndex(savesToFile);
  return saver < 0 ? upstream : upstream.slice(0, saver);
}

function directoryOf(command: Command, option: Word | undefined, machine: Machine): string | undefined {
  const path = operandPath(option ?? literal("."), command, machine);
  return path && physicalPath(path, machine);
}

function patching(command: Command, machine: Machine): Unpacking | undefined {
  const options = parseOptions(command.args, { options: PATCH_OPTIONS, prefixes: true });
  const directory = directoryOf(command, options.value("directory"), machine);
  if (directory === undefined || options.has("dry-run", "backup", "output")) return undefined;
  const sources = unsavedSourcesOf(command, options.value("input") ?? options.operands[1]);
  return { kind: "diff", sources, directory, isReversed: options.has("reverse"), files: options.operands.slice(0, 1) };
}

function extracting(command: Command, machine: Machine): Unpacking | undefined {
  // tar takes its first word as options even with no dash.
  const args = command.args.map((word, at) =>
    at === 0 && word.value ? literal(word.value.replace(/^-?/, "-")) : word,
  );
  const options = parseOptions(args, { options: TAR_OPTIONS });
  const directory = directoryOf(command, options.value("directory"), machine);
  const sparesFiles = options.has("to-stdout", "keep-old-files", "skip-old-files", "strip-components");
  if (directory === undefined || !options.has("extract") || sparesFiles) return undefined;
  const sources = upstreamOf(command, options.value("file"));
  return { kind: "archive", sources, directory, isReversed: false, files: options.operands };
}

/** Undefined for any other program, and where the files' present content survives. */
export function unpackingOf(command: Command, machine: Machine): Unpacking | undefined {
  if (command.program === "patch") return patching(command, machine);
  return command.program === "tar" ? extracting(command, machine) : undefined;
}
