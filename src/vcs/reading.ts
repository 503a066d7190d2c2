// The commands that only read, of any program.
import type { Machine } from "../base/machine.ts";
import type { Command } from "../shell/types.ts";
import type { World } from "../shell/world.ts";
import { changesNoFile, isInstalledProgram } from "./files/readers.ts";
import { tamperingCommand } from "./files/tampering.ts";
import { basicsRunBy, neighboursOf } from "./recognition.ts";
import type { Reader } from "./system.ts";

/** Any other variable might make a program load or start something else, as `PATH` and `LD_PRELOAD` do. */
const HARMLESS_VARIABLE: RegExp =
  /^(?:LANG|LC_[A-Z]+|TZ|TERM|COLUMNS|CI|NO_COLOR|FORCE_COLOR|CLICOLOR|GH_REPO|GH_TOKEN)$/;

export function runsAsUsual(command: Command): boolean {
  if (!isInstalledProgram(command)) return false;
  for (const [name, value] of command.env) {
    const isOff =
      (value === undefined && name !== "PATH") || (name.endsWith("PAGER") && (value === "" || value === "cat"));
    if (!isOff && !HARMLESS_VARIABLE.test(name)) return false;
  }
  return true;
}

/** Undefined unless the command is known to change nothing, redirects aside. Empty for a program of no system. */
export function readerOf(command: Command, world: World, machine: Machine): Partial<Reader> | undefined {
  if (!runsAsUsual(command)) return undefined;
  const system = basicsRunBy(command);
  if (system) return system.asReader?.(command, world, machine);
  return changesNoFile(command) ? {} : undefined;
}

/** The same, if `VcsModel` is also sure to find no effect in the command, its redirects included. */
export function harmlessReaderOf(command: Command, world: World, machine: Machine): Partial<Reader> | undefined {
  const reader = command.writes.length === 0 && !tamperingCommand(command) && readerOf(command, world, machine);
  const system = basicsRunBy(command);
  if (!reader || !system) return reader || undefined;
  const { directory } = reader;
  const { objector } = neighboursOf(system.name, machine);
  return directory === undefined || objector(directory, world, { onlyReads: true }) ? undefined : reader;
}
