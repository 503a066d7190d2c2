// Lets `doctor` tell whether a host keeps the guard running, or starts a hook for each event.
import { rmSync, statSync } from "node:fs";
import { writeAtomically } from "../base/files.ts";
import { stateFolder } from "../base/folders.ts";
import { isRunning } from "../base/lock.ts";
import type { Environment } from "../base/machine.ts";
import { ignoringFailure, namesIn } from "../state/layout.ts";

export interface ResidentStatus {
  readonly started: string;
  readonly isRunning: boolean;
}

/** It has an empty file for each `serve`, named by its process id. */
function folderOf(host: string, env: Environment): string {
  return `${stateFolder(env)}/resident/${host}`;
}

export function noteResident(host: string, env: Environment): void {
  const folder = folderOf(host, env);
  ignoringFailure(() => {
    writeAtomically(`${folder}/${process.pid}`, "", { flush: false });
    for (const id of namesIn(folder))
      if (!isRunning(Number.parseInt(id, 10))) rmSync(`${folder}/${id}`, { force: true });
  });
}

/** Of the latest that is running, or else the latest. Undefined if the host has never started one. */
export function residentStatus(host: string, env: Environment): ResidentStatus | undefined {
  const folder = folderOf(host, env);
  const statusOf = (id: string): ResidentStatus => ({
    started: statSync(`${folder}/${id}`).mtime.toISOString(),
    isRunning: isRunning(Number.parseInt(id, 10)),
  });
  const all = ignoringFailure(() => namesIn(folder).map(statusOf)) ?? [];
  all.sort((left, right) => right.started.localeCompare(left.started));
  return all.find((each) => each.isRunning) ?? all[0];
}
