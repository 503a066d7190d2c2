// Reads the disk afresh each time, by names that need not be UTF-8.
import { closeSync, constants, lstatSync, openSync, readdirSync, type Stats } from "node:fs";
import { bytesOf, pathFromBytes } from "../base/names.ts";
import { parentOf } from "../base/paths.ts";

const LONE_SURROGATE: RegExp = /[\udc80-\udcff]/u;

/** File times come from a coarser clock than `Date.now()`. */
export const CLOCK_SLACK_MS: number = 15;
/** The step of a disk that keeps no fractions of a second. */
const COARSE_CLOCK_MS: number = 2000;

/** Whether a change that a disk dated `changeTime` was certainly made before `time`. */
export function isSettledBy(changeTime: number, time: number): boolean {
  return time - changeTime >= (changeTime % 1000 === 0 ? COARSE_CLOCK_MS : CLOCK_SLACK_MS);
}

/** A path as `node:fs` takes it. */
export function native(path: string): string | Buffer {
  return LONE_SURROGATE.test(path) ? bytesOf(path) : path;
}

/** Does not follow a link. Undefined when nothing is there. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(native(path), { throwIfNoEntry: false });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOTDIR" || code === "ELOOP") return undefined;
    throw error;
  }
}

export function namesInFolder(folder: string): string[] {
  return readdirSync(native(folder), "buffer").map(pathFromBytes);
}

/** Sockets, pipes and devices hold nothing. */
export function hasContent(stats: Stats | undefined): stats is Stats {
  return stats !== undefined && (stats.isFile() || stats.isSymbolicLink());
}

export function isLinkMode(mode: number): boolean {
  return (mode & constants.S_IFMT) === constants.S_IFLNK;
}

export function stampOf(stats: Stats | undefined): string {
  return hasContent(stats) ? `${stats.size} ${stats.ino} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
}

/** Some disks do not keep the time of birth. */
export function birthOf(stats: Stats): number {
  return stats.birthtimeMs || stats.mtimeMs;
}

/** When a path last changed. For one that is gone, the nearest folder above gives the latest that can have been. */
export function changeTimeOf(path: string): number {
  const parent = parentOf(path);
  return statOf(path)?.ctimeMs ?? (parent === undefined ? 0 : changeTimeOf(parent));
}

export function withOpenFile<Result>(path: string, use: (file: number) => Result): Result {
  const file = openSync(native(path), "r");
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}

/** Nothing is there, or only an empty folder. */
export function isVacant(path: string): boolean {
  const stats = statOf(path);
  return !stats || (stats.isDirectory() && namesInFolder(path).length === 0);
}
