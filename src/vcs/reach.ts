// What a call can change on disk, told from its steps. It reads files, and starts no process.

import type { Call } from "../api/context.ts";
import type { Machine } from "../base/machine.ts";
import { isWithin } from "../base/paths.ts";
import { UNKNOWN, type Unknown, unlessUnknowable } from "../base/unknown.ts";
import type { Judgement } from "../engine/evaluate.ts";
import { isIndefinite } from "../engine/scripts.ts";
import { isDevice } from "../shell/context.ts";
import { literal, parseOptions } from "../shell/options.ts";
import type { Command, WalkResult } from "../shell/types.ts";
import type { World } from "../shell/world.ts";
import { physicalPath } from "./discovery.ts";
import { fileActivityOf } from "./files/predict.ts";
import { operandPath } from "./files/programs.ts";
import { lacksOptions } from "./files/readers.ts";
import { sedOnlyPrints } from "./files/stream-editors.ts";
import { readerOf, runsAsUsual } from "./reading.ts";

/** Paths are absolute, with links resolved. A path may be a folder, which then stands for all that is in it. */
export interface Reach {
  /** It is known to change no file and no repository. The lists are then empty. */
  readonly onlyReads: boolean;
  /** Where the call starts, and where each of its commands runs. */
  readonly directories: readonly string[];
  /** What it is seen to write, move or remove, and the paths that it hands to programs that may write. */
  readonly paths: readonly string[];
  /** All that it can change, removals included, where that is known in full. */
  readonly written: readonly string[] | Unknown;
  /** What it deletes, as opposed to moves. */
  readonly removed: readonly string[];
  /** What it gives wholly new content. */
  readonly overwritten: readonly string[];
  /** It starts something that it does not wait for. */
  readonly leavesRunning: boolean;
}

const NOTHING: Reach = {
  onlyReads: true,
  directories: [],
  paths: [],
  written: [],
  removed: [],
  overwritten: [],
  leavesRunning: false,
};

const MAX_OPERANDS_LOOKED_UP: number = 200;
const TOUCH_ONLY_OPERANDS: ReadonlySet<string | undefined> = new Set([
  "rm",
  "unlink",
  "mkdir",
  "touch",
  "truncate",
  "tee",
]);

/** Whether a file program leaves no backup and runs no script that could write elsewhere. */
function touchesOnlyOperands({ program, args }: Command): boolean {
  if (program === "cp" || program === "mv") return lacksOptions(args, "backup|b=? suffix|S=? parents=? exchange=?");
  if (program !== "sed") return TOUCH_ONLY_OPERANDS.has(program);
  // BSD sed takes the backup suffix as a word of its own.
  const options = parseOptions(
    args.filter(({ value }) => value !== ""),
    { options: "in-place|i expression|e= regexp-extended|E|r" },
  );
  return options.unrecognized.length === 0 && sedOnlyPrints(options);
}

/** The existing paths that a command names, less the plain files in the call's own directory. */
function pathsNamedBy(command: Command, start: string, machine: Machine): string[] {
  return [command.name, ...command.args.slice(0, MAX_OPERANDS_LOOKED_UP)].flatMap(({ value = "" }) => {
    // `--dir=../x`, `of=../x` and `-C../x` name a path too.
    const path = operandPath(literal(value.replace(/^[\w-]+=|^-\w(?=[./])/, "")), command, machine);
    const kind = path === undefined || isDevice(path) ? undefined : unlessUnknowable(() => machine.kind(path));
    if (path === undefined || kind === undefined) return [];
    const physical = physicalPath(path, machine);
    return kind === "directory" || !isWithin(start, physical) ? physical : [];
  });
}

/** What one step adds to the call's reach. Undefined for a step that only reads. */
interface Writing {
  readonly changed: readonly string[];
  readonly named?: readonly string[];
  readonly removed?: readonly string[];
  readonly overwritten?: readonly string[];
  /** `changed` holds all that it changes. */
  readonly isComplete: boolean;
  /** The walk has taken it to succeed, and has not followed its failure. */
  readonly succeeds?: boolean;
  /** It may put a link in a new place, where the walk would take it for a file. */
  readonly copies?: boolean;
}

function writingOf(command: Command, world: World, start: string, machine: Machine): Writing | undefined {
  const isReader = readerOf(command, world, machine) !== undefined;
  if (isReader && command.writes.length === 0) return undefined;
  const { changes, removals, links, succeeds, isComplete } = fileActivityOf(command, world, machine);
  const isUnderstood = isReader || (runsAsUsual(command) && touchesOnlyOperands(command));
  // A `find` that picks and chooses does not remove the folder that it starts in.
  const removed = removals.flatMap(({ path, takes }) => (takes ? [] : (path ?? [])));
  const isOverwrite = (kind: string, path: string): boolean =>
    kind === "write" || (kind === "copy" && machine.kind(path) === "file");
  return {
    changed: [...changes.map(({ path }) => path), ...links()],
    named: isUnderstood ? [] : pathsNamedBy(command, start, machine),
    removed: isIndefinite(command) ? [] : removed,
    overwritten: (isIndefinite(command) ? [] : changes)
      .filter(({ kind, path }) => isOverwrite(kind, path))
      .map(({ path }) => path),
    isComplete: isComplete && isUnderstood,
    succeeds,
    copies: changes.some(({ kind }) => kind === "copy"),
  };
}

/** Whether the call can change nothing but what these say. Blame and the checkpoint before it both lean on this. */
function areComplete(writings: readonly Writing[], walk: WalkResult | undefined): boolean {
  const { hasMadeUpNames = false, isChain = true } = walk ?? {};
  return (
    !hasMadeUpNames &&
    writings.every(({ isComplete, succeeds }) => isComplete && (isChain || !succeeds)) &&
    !writings.slice(0, -1).some(({ copies }) => copies)
  );
}

export function reachOf(call: Call, { steps, walk }: Pick<Judgement, "steps" | "walk">, machine: Machine): Reach {
  const resolve = (path: string): string => unlessUnknowable(() => physicalPath(path, machine), path);
  const start = resolve(call.cwd);
  const writings = steps.flatMap(({ command, world, prediction }): Writing | [] => {
    if (command)
      return (
        unlessUnknowable(() => writingOf(command, world, start, machine), { changed: [], isComplete: false }) ?? []
      );
    const changed = (prediction.written ?? []).map(resolve);
    return { changed, overwritten: call.tool === "write" ? changed : [], isComplete: true };
  });
  const isWhollySeen = call.tool === "bash" ? walk?.unparsed.length === 0 : steps.length > 0;
  if (isWhollySeen && writings.length === 0) return NOTHING;
  const all = (pick: (writing: Writing) => readonly string[] | undefined): string[] => [
    ...new Set(writings.flatMap((writing) => pick(writing) ?? [])),
  ];
  const directories = new Set(steps.flatMap(({ cwd, command }) => [cwd ?? start, command?.cwd ?? start]));
  const isComplete = isWhollySeen && areComplete(writings, walk);
  return {
    onlyReads: false,
    directories: [...new Set([start, ...directories].map(resolve))],
    paths: all(({ changed, named = [] }) => [...changed, ...named]),
    written: isComplete ? all(({ changed }) => changed) : UNKNOWN,
    removed: all(({ removed }) => removed),
    overwritten: all(({ overwritten }) => overwritten),
    leavesRunning: walk?.leavesRunning ?? false,
  };
}
