import type { Machine } from "../../base/machine.ts";
import { baseName, isWithin, parentOf } from "../../base/paths.ts";
import { World } from "../../shell/world.ts";
import { followPointer } from "../discovery.ts";
import type { SystemBasics } from "../system.ts";
import { gitRootedAt, isBareRepository } from "./location.ts";
import { asReader } from "./reader.ts";

const VITAL: readonly string[] = ["HEAD", "objects", "refs", "packed-refs", "reftable", "modules", "lfs"];
/** Inside the vital parts: what a fetch or a repack brings back, and the backups of `filter-branch`. */
const REPLACEABLE: readonly string[] = ["objects/info", "refs/remotes", "refs/original"];

function isVital(inside: string): boolean {
  const isIn = (part: string): boolean => isWithin(part, inside);
  const isTemporary = inside.endsWith(".lock") || baseName(inside).startsWith("tmp_");
  return VITAL.some(isIn) && !REPLACEABLE.some(isIn) && !isTemporary;
}

function sharedRoot(folder: string, machine: Machine): string | undefined {
  const own = followPointer(folder, ".git", machine, "gitdir: ");
  const common = own && (followPointer(own, "commondir", machine) ?? own);
  return common && baseName(common) === ".git" ? parentOf(common) : common;
}

export const GIT_BASICS: SystemBasics = {
  name: "git",
  title: "git",
  programs: ["git"],
  storeNames: [".git"],
  isVital,
  isBareStore: (folder, machine) => isBareRepository(folder, World.initial, machine),
  detect: gitRootedAt,
  // Other systems keep a git store beside their own, as a back end or a mirror. git keeps none of theirs.
  precedence: 0,
  accepts: () => false,
  sharedRoot,
  asReader,
};
