// The systems in whole: those that have more than their basics are listed here.
import type { SystemName } from "../api/effects.ts";
import type { Machine } from "../base/machine.ts";
import type { Command } from "../shell/types.ts";
import { World } from "../shell/world.ts";
import type { OpenArchive } from "./archive.ts";
import { type Location, nearest } from "./discovery.ts";
import { GIT } from "./git/system.ts";
import { HG } from "./hg/system.ts";
import { JJ } from "./jj/system.ts";
import { basicsOf, basicsRunBy, repositoryRootedAt } from "./recognition.ts";
import type { System } from "./system.ts";

export const ALL_SYSTEMS: readonly System[] = [GIT, HG, JJ];

export function systemOf(place: { readonly system: SystemName }): System {
  return ALL_SYSTEMS.find(({ name }) => name === place.system) ?? basicsOf(place);
}

/** The system whose program a command runs. */
export function systemRunBy(command: Pick<Command, "program">): System | undefined {
  const basics = basicsRunBy(command);
  return basics && systemOf({ system: basics.name });
}

export interface ArchivableTree {
  readonly location: Location;
  readonly system: System;
  readonly openArchive: OpenArchive;
}

/** The nearest working tree that can be archived: by its owner, or else by a system that stands beside the owner. */
export function archivableTreeAround(directory: string, machine: Machine): ArchivableTree | undefined {
  return nearest(directory, machine, (folder) => {
    const owner = repositoryRootedAt(folder, World.initial, machine);
    for (const location of owner ? [owner, ...owner.beside] : []) {
      const system = systemOf(location);
      if (system.openArchive && location.store !== location.root) {
        return { location, system, openArchive: system.openArchive };
      }
    }
    return undefined;
  });
}
