// Where each kind of record lies in the state folder, and how long it stays.
import { lstatSync, readdirSync, rmSync } from "node:fs";
import { writeAtomically } from "../base/files.ts";
import { stateFolder } from "../base/folders.ts";
import type { Environment } from "../base/machine.ts";
import { digest } from "./digest.ts";

export type Area =
  | "events"
  | "running"
  | "log"
  | "told"
  | "outlines"
  | "rescue"
  | "saving"
  | "objects"
  | "trees"
  | "locks"
  | "calls"
  | "open-calls"
  | "lapsed-calls";

export const DAY_MS: number = 86_400_000;
export const RETENTION_MS: number = 2_592_000_000;
const SWEEP_MS: number = 20;

/** Checkpoints expire by their own rules, and rescue copies never do. */
const LIFETIMES: Readonly<Record<string, number>> = {
  running: DAY_MS,
  "open-calls": DAY_MS,
  "lapsed-calls": DAY_MS,
  saving: DAY_MS,
  outlines: DAY_MS,
  log: RETENTION_MS,
  events: RETENTION_MS,
  calls: RETENTION_MS,
  told: RETENTION_MS,
  // Left behind by version 0.1.
  begun: 0,
  "own-work": 0,
};

export function areaFolder(env: Environment, area: Area): string {
  return `${stateFolder(env)}/${area}`;
}

/** Names come from hosts and may hold anything, so only their digests reach the file system. */
export function recordPath(env: Environment, area: Area, ...names: readonly string[]): string {
  return `${areaFolder(env, area)}/${names.map(digest).join("-")}.jsonl`;
}

/** Empty when the folder has not been made yet. */
export function namesIn(folder: string): string[] {
  return lstatSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder) : [];
}

/** For bookkeeping whose loss can only make the guard stricter, or less informative. */
export function ignoringFailure<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function ageOf(path: string): number | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && Date.now() - stats.mtimeMs;
}

/** Removes expired records, once a day. What it has no time for waits for the next sweep. */
export function sweep(env: Environment): void {
  ignoringFailure(() => {
    const marker = `${stateFolder(env)}/swept`;
    if ((ageOf(marker) ?? DAY_MS) < DAY_MS) return;
    const deadline = Date.now() + SWEEP_MS;
    for (const [area, lifetime] of Object.entries(LIFETIMES)) {
      const folder = `${stateFolder(env)}/${area}`;
      for (const name of namesIn(folder)) {
        if ((ageOf(`${folder}/${name}`) ?? 0) <= lifetime) continue;
        rmSync(`${folder}/${name}`, { recursive: true, force: true });
        if (Date.now() > deadline) return;
      }
    }
    writeAtomically(marker, "");
  });
}
