// The hg commands that change no repository, and those of them that change no file either.
import type { Machine } from "../../base/machine.ts";
import type { Command } from "../../shell/types.ts";
import type { World } from "../../shell/world.ts";
import type { Reader } from "../system.ts";
import { type HgCommand, readHgCommand, readingOf } from "./invocation.ts";

/** Commands that change nothing in the repository, though hg does not declare so. */
const READERS: ReadonlySet<string> = new Set(
  `archive bundle children churn extdiff githelp glog help incoming journal locate obslog outgoing parents pdiff pstatus
  qapplied qdiff qseries qtop qunapplied serve show stack tip verify version`.split(/\s+/),
);

/** With no operand, these only list names. */
const NAMERS: ReadonlySet<string> = new Set(["bookmarks", "branch", "topics"]);

/** Commands that only report when they are given one of these options. */
const REPORTING_OPTIONS: ReadonlyMap<string, readonly string[]> = new Map([
  ["evolve", ["list"]],
  ["merge", ["preview"]],
  ["purge", ["print", "print0"]],
  ["resolve", ["list"]],
  ["shelve", ["list", "patch", "stat"]],
]);

/** Whether a command is known to change nothing in the repository. */
export function onlyReads({ name = "", builtin, options }: HgCommand): boolean {
  if (builtin?.isReadOnly || options.has("dry-run")) return true;
  if (NAMERS.has(name))
    return options.has("list") || !(options.has("inactive", "clean", "clear") || options.operands.length > 0);
  if (name === "phase") return !options.has("public", "draft", "secret");
  return READERS.has(name) || options.has(...(REPORTING_OPTIONS.get(name) ?? []));
}

/** They leave the repository alone, but write files or start other programs. */
const WRITE_ELSEWHERE: ReadonlySet<string> = new Set(["archive", "bundle", "extdiff", "serve", "verify"]);
// biome-ignore format: one line for each group
const WRITING_OPTIONS: readonly string[] = [
  "output", "bundle",
  "config", "config-file", "ssh", "remotecmd", "debugger",
  "edit", "local", "global", "shared", "non-shared", "set",
];

function writesNothing(hg: HgCommand): boolean {
  const { name, options, args, isConfigOpen } = hg;
  if (name === undefined || name.startsWith("debug") || WRITE_ELSEWHERE.has(name) || isConfigOpen) return false;
  const isWhollyRead = !options.opaque && options.unrecognized.length === 0 && !args.some(({ spreads }) => spreads);
  return isWhollyRead && onlyReads(hg) && !options.has(...WRITING_OPTIONS);
}

export function asReader(command: Command, world: World, machine: Machine): Reader | undefined {
  const hg = readHgCommand(command, world, machine);
  const reading = readingOf(hg);
  return writesNothing(hg) ? { reading, directory: reading.cwd } : undefined;
}
