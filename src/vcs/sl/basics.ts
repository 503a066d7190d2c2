// Sapling is only recognised. Its store is protected, and other systems' commands are judged as if it were not there.
import type { Machine } from "../../base/machine.ts";
import { joinPath } from "../../base/paths.ts";
import type { World } from "../../shell/world.ts";
import { byStoreFolder, type Detect, type Location } from "../discovery.ts";
import { HG_BASICS } from "../hg/basics.ts";
import type { SystemBasics } from "../system.ts";

const underOwnName: Detect = byStoreFolder("sl", ".sl");

/** Sapling grew out of Mercurial, and may still use its store's name. Only Sapling requires `treestate`. */
function underOldName(folder: string, world: World, machine: Machine): Location | undefined {
  const found = HG_BASICS.detect(folder, world, machine);
  const requirements = found && machine.readText(joinPath(found.store, "requires"))?.split(/\r?\n/);
  return found && requirements?.includes("treestate") ? { ...found, system: "sl" } : undefined;
}

export const SAPLING: SystemBasics = {
  name: "sl",
  title: "Sapling",
  programs: [],
  storeNames: [".sl"],
  isVital: HG_BASICS.isVital,
  detect: (folder, world, machine) => underOwnName(folder, world, machine) ?? underOldName(folder, world, machine),
  precedence: 2,
  accepts: () => true,
};
