import type { Machine } from "../../base/machine.ts";
import { isWithin } from "../../base/paths.ts";
import type { Command } from "../../shell/types.ts";
import type { World } from "../../shell/world.ts";
import type { Reader, SystemBasics } from "../system.ts";
import { onlyReads, readingOf, readJjCommand } from "./invocation.ts";
import { jjRootedAt, mainRootOf } from "./location.ts";

/** A read may snapshot, but that only copies into `@` what the files already say. */
function asReader(command: Command, world: World, machine: Machine): Reader | undefined {
  const jj = readJjCommand(command, world, machine);
  const writesNothing = onlyReads(jj) && !jj.options.opaque && !jj.options.has("config", "config-file", "tool");
  return writesNothing ? { reading: readingOf(jj), directory: jj.directory } : undefined;
}

export const JJ_BASICS: SystemBasics = {
  name: "jj",
  title: "Jujutsu",
  programs: ["jj"],
  storeNames: [".jj"],
  isVital: (inside) => isWithin("repo", inside) && !isWithin("repo/index", inside) && !/[/.]lock$/.test(inside),
  detect: jjRootedAt,
  precedence: 3,
  accepts: ({ isColocated }) => isColocated,
  sharedRoot: mainRootOf,
  asReader,
};
