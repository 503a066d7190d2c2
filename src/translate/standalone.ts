// Translates a call that no guard has walked: one given to `vcs-steering translate`, or an example.
import type { Translation } from "../api/effects.ts";
import type { Machine } from "../base/machine.ts";
import type { Command, Interpreter, Site } from "../shell/types.ts";
import { walk } from "../shell/walk.ts";
import { World } from "../shell/world.ts";
import { kindAt, namesAt } from "../vcs/changes.ts";
import { locate } from "../vcs/recognition.ts";
import { systemRunBy } from "../vcs/systems.ts";
import { translateCall } from "./index.ts";
import type { Translator } from "./translator.ts";
import { TRANSLATORS } from "./translators.ts";

/** Translates the commands of the system that is named first. Undefined when the call names none. */
export function translateSource(
  source: string,
  cwd: string,
  machine: Machine,
  translators: readonly Translator[] = TRANSLATORS,
): Translation | undefined {
  const found = new Map<Site, Command>();
  const interpreter: Interpreter = {
    run(command, world) {
      if (systemRunBy(command) && !found.has(command.site)) found.set(command.site, command);
      return { ok: [world], failed: [world] };
    },
    kind: (path, world) => kindAt(path, world, machine),
    list: (directory, world) => namesAt(directory, world, machine),
  };
  const world = World.initial;
  walk({ source, cwd, worlds: [world], interpreter, machine, wrappers: {} });
  const [first] = found.values();
  if (!first) return undefined;
  const used = systemRunBy(first);
  const commands = [...found.values()]
    .filter((command) => systemRunBy(command) === used)
    .map((command) => {
      const owner = command.cwd === undefined ? undefined : locate(command.cwd, world, machine);
      const isTarget = translators.some(({ from, to }) => from === used?.name && to === owner?.system);
      return { command, world, owner: isTarget ? owner : undefined };
    });
  return translateCall({ cwd, machine, commands }, translators);
}
