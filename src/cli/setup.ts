// What `install`, `uninstall` and `doctor` share.

import { rmSync } from "node:fs";
import { printable } from "../api/text.ts";
import { stateFolder } from "../base/folders.ts";
import { messageOf } from "../base/limits.ts";
import { LocalMachine } from "../base/local-machine.ts";
import { isWithin } from "../base/paths.ts";
import { suggestion } from "../config/check/nearest.ts";
import { HOST_NAMES, loadHosts } from "../hosts/index.ts";
import { applyAll, type Change, removeEmptyFolders } from "../hosts/setup/changes.ts";
import type { Plan } from "../hosts/setup/plan.ts";
import { hasAnyReceipt } from "../hosts/setup/receipt.ts";
import { linksFolder } from "../hosts/setup/shared.ts";
import type { Host, Place, Scope } from "../hosts/setup/types.ts";
import { World } from "../shell/world.ts";
import { locate } from "../vcs/recognition.ts";
import { colour, directoryOf, print, UsageError } from "./support.ts";

export interface SetupOptions {
  readonly project?: boolean;
  readonly dryRun?: boolean;
}

export function currentPlace(): Place {
  const cwd = directoryOf(undefined);
  return { env: process.env, project: locate(cwd, World.initial, new LocalMachine(process.env))?.root ?? cwd };
}

export function scopeOf({ project }: SetupOptions): Scope {
  return project ? "project" : "user";
}

/** The hosts that are named, or with no name those that `isDefault` picks. */
export async function chooseHosts(names: readonly string[], isDefault: (host: Host) => boolean): Promise<Host[]> {
  const unknown = names.find((name) => !HOST_NAMES.includes(name));
  if (unknown !== undefined)
    throw new UsageError(`unknown host '${printable(unknown)}'.${suggestion(unknown, HOST_NAMES)}`);
  return (await loadHosts()).filter((host) => (names.length > 0 ? names.includes(host.name) : isDefault(host)));
}

/** A line for the host's file, and one for all that is added to its skills folder or removed from it. */
function describe(changes: readonly Change[], skills: string, isDryRun: boolean): string[] {
  const lines = changes.flatMap((change) => {
    if (isWithin(stateFolder(process.env), change.path)) return [];
    const isRemoval = (change.kind === "file" ? change.text : change.target) === undefined;
    const verb = isDryRun ? `would ${isRemoval ? "remove" : "write"}` : isRemoval ? "removed" : "wrote";
    return `${verb} ${printable(isWithin(skills, change.path) ? `skills in ${skills}` : change.path)}`;
  });
  return [...new Set(lines)];
}

/** Plans for every host before it changes anything. */
export function carryOut(
  hosts: readonly Host[],
  plan: (host: Host, scope: Scope, place: Place) => Plan,
  options: SetupOptions,
): Plan[] {
  const place = currentPlace();
  try {
    const plans = hosts.map((host) => plan(host, scopeOf(options), place));
    if (options.dryRun) return plans;
    applyAll(plans.flatMap(({ changes }) => changes));
    if (!hasAnyReceipt(place.env)) rmSync(linksFolder(place.env), { recursive: true, force: true });
    removeEmptyFolders(plans.flatMap(({ leftovers }) => leftovers));
    return plans;
  } catch (error) {
    throw new Error(`${messageOf(error)}\nNothing was changed.`);
  }
}

export function report({ host, changes, notes }: Plan, options: SetupOptions, unchanged: string): void {
  const lines = describe(changes, `${host.folder(scopeOf(options), currentPlace())}/skills`, options.dryRun === true);
  print(colour.bold(host.title));
  for (const line of lines.length > 0 ? lines : [unchanged]) print(`  ${line}`);
  for (const note of notes) print(`  ${colour.yellow(note)}`);
}
