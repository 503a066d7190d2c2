import type { Machine } from "../../base/machine.ts";
import { baseName, isWithin, joinPath, parentOf } from "../../base/paths.ts";
import { followPointer } from "../discovery.ts";
import type { SystemBasics } from "../system.ts";
import { hgRootedAt } from "./location.ts";
import { asReader } from "./reader.ts";

const VITAL: readonly string[] = ["store", "shelved"];
const LOCKS: ReadonlySet<string> = new Set(["lock", "wlock"]);

function isVital(inside: string): boolean {
  const isLock = LOCKS.has(baseName(inside)) || inside.endsWith(".lock");
  return VITAL.some((part) => isWithin(part, inside)) && !isLock;
}

function sharedRoot(folder: string, machine: Machine): string | undefined {
  const source = followPointer(joinPath(folder, ".hg"), "sharedpath", machine);
  return source && baseName(source) === ".hg" ? parentOf(source) : source;
}

export const HG_BASICS: SystemBasics = {
  name: "hg",
  title: "Mercurial",
  programs: ["hg", "chg", "rhg"],
  storeNames: [".hg"],
  isVital,
  detect: hgRootedAt,
  precedence: 1,
  // A store beside `.hg` is a mirror. Mercurial would not see what was written to it.
  accepts: ({ isColocated, onlyReads }) => isColocated && onlyReads,
  sharedRoot,
  asReader,
};
