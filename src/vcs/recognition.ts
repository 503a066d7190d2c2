// Finds the repositories of every system, by their basics alone.
import type { SystemName } from "../api/effects.ts";
import type { Machine } from "../base/machine.ts";
import { baseName, parentOf } from "../base/paths.ts";
import { unlessUnknowable } from "../base/unknown.ts";
import type { Command } from "../shell/types.ts";
import type { World } from "../shell/world.ts";
import { nearest, type Owner } from "./discovery.ts";
import { GIT_BASICS } from "./git/basics.ts";
import { HG_BASICS } from "./hg/basics.ts";
import { JJ_BASICS } from "./jj/basics.ts";
import { SAPLING } from "./sl/basics.ts";
import type { Neighbours, SystemBasics } from "./system.ts";

export const ALL_BASICS: readonly SystemBasics[] = [GIT_BASICS, HG_BASICS, JJ_BASICS, SAPLING];

export function basicsOf({ system }: { readonly system: SystemName }): SystemBasics {
  const found = ALL_BASICS.find(({ name }) => name === system);
  if (!found) throw new Error(`this version of vcs-steering knows no system called ${system}`);
  return found;
}

/** Of the system whose program a command runs. */
export function basicsRunBy({ program }: Pick<Command, "program">): SystemBasics | undefined {
  return ALL_BASICS.find(({ programs }) => program !== undefined && programs.includes(program));
}

export function allPrograms(): string[] {
  return ALL_BASICS.flatMap(({ programs }) => programs);
}

export function allStoreNames(): string[] {
  return ALL_BASICS.flatMap(({ storeNames }) => storeNames);
}

export function isStoreName(name: string): boolean {
  return ALL_BASICS.some(({ storeNames }) => storeNames.includes(name));
}

export interface Store {
  /** The top of its working tree, or the store itself when it is bare. */
  readonly root: string;
  /** Whether a path inside it holds history or parked work. */
  isVital(inside: string): boolean;
}

/** The store that a folder on disk is, if it is one. */
export function storeAt(folder: string, machine: Machine): Store | undefined {
  const named = ALL_BASICS.find(({ storeNames }) => storeNames.includes(baseName(folder)));
  const system = named ?? ALL_BASICS.find((each) => each.isBareStore?.(folder, machine));
  if (!system) return undefined;
  const root = named ? (parentOf(folder) ?? folder) : folder;
  return { root, isVital: (inside) => baseName(inside) !== ".DS_Store" && system.isVital(inside) };
}

/** The repository whose top is exactly this folder. */
export function repositoryRootedAt(folder: string, world: World, machine: Machine): Owner | undefined {
  const found = ALL_BASICS.flatMap((system) => system.detect(folder, world, machine) ?? []);
  found.sort((left, right) => basicsOf(right).precedence - basicsOf(left).precedence);
  // Where two systems claim one store, it is only the first's.
  const [owner, ...beside] = found.filter((each) => each === found.find(({ store }) => store === each.store));
  return owner && { ...owner, beside };
}

/** The nearest repository at or above a directory, counting those that the call has made or deleted. */
export function locate(directory: string, world: World, machine: Machine): Owner | undefined {
  return nearest(directory, machine, (folder) => repositoryRootedAt(folder, world, machine));
}

/** For the top of a linked working tree: one path that all the working trees on its store have in common. */
export function sharedRootOf(folder: string, machine: Machine): string | undefined {
  for (const system of ALL_BASICS) {
    const shared = unlessUnknowable(() => system.sharedRoot?.(folder, machine));
    if (shared !== undefined) return shared;
  }
  return undefined;
}

/** The other systems, as one of them sees them. */
export function neighboursOf(name: SystemName, machine: Machine): Neighbours {
  return {
    isStoreName,
    objector(directory, world, { onlyReads }) {
      const owner = locate(directory, world, machine);
      if (!owner || owner.system === name) return undefined;
      const isColocated = owner.beside.some(({ system }) => system === name);
      return basicsOf(owner).accepts({ isColocated, onlyReads }) ? undefined : owner;
    },
  };
}
