// Gives an agent a working copy of its own, on the repository's store, and lists those that there are.
import { rmSync } from "node:fs";
import { withLock } from "../../base/lock.ts";
import type { Machine } from "../../base/machine.ts";
import { parentOf } from "../../base/paths.ts";
import { isVacant, statOf } from "../../checkpoint/disk.ts";
import type { Surroundings } from "../../checkpoint/tree.ts";
import { World } from "../../shell/world.ts";
import { ignoringFailure } from "../../state/layout.ts";
import { diskNow } from "../../vcs/archiving.ts";
import { nearest } from "../../vcs/discovery.ts";
import { repositoryRootedAt, sharedRootOf } from "../../vcs/recognition.ts";
import { systemOf } from "../../vcs/systems.ts";
import type { LinkedCopy } from "../../vcs/working-copy.ts";
import { type Asked, inventoryOf, type Opened, withCopyAround } from "./describe.ts";
import { copiesFolder, type Made, placeOf, readRecord, writeRecord } from "./records.ts";

export interface IsolateRequest {
  readonly name: string;
  readonly from: string;
  /** `fresh` is the mainline, and `head` the commit that `from` stands on. */
  readonly base: "fresh" | "head";
}

export interface Listed {
  readonly path: string;
  readonly vcs: string;
  readonly branch?: string;
  readonly revision?: string;
}

/** Subagents start and end side by side. */
export function inTurn<Result>({ path }: Pick<LinkedCopy, "path">, machine: Machine, work: () => Result): Result {
  return withLock(`${parentOf(path)}/.locks`, "copies", machine.remainingMs(), work);
}

/** Whether the folder is still a working copy of that repository, and not a link or something put in its place. */
export function isStanding({ path, mainRoot }: Made, machine: Machine): boolean {
  return (statOf(path)?.isDirectory() ?? false) && sharedRootOf(path, diskNow(machine)) === mainRoot;
}

/** The host refuses a copy inside a checkout of a system that it knows by itself. */
function hostsCheckoutAround(path: string, machine: Machine): string | undefined {
  return nearest(parentOf(path) ?? path, machine, (folder) => {
    const owner = repositoryRootedAt(folder, World.initial, machine);
    return owner && [owner, ...owner.beside].some((each) => !systemOf(each).workingCopies) ? folder : undefined;
  });
}

function make(copy: LinkedCopy, name: string, { copies, machine }: Opened, surroundings: Surroundings): Made {
  const earlier = readRecord(copy.path);
  if (earlier?.name === name && isStanding(earlier, machine)) return earlier;
  if (!isVacant(copy.path)) throw new Error(`${copy.path} is in use. Choose another name, or move that folder`);
  if (!earlier && copies.isTaken?.(copy, machine)) {
    throw new Error(`the repository already has a working copy called ${copy.label}. Choose another name`);
  }
  try {
    copies.add(copy, diskNow(machine));
    const revision = withCopyAround(copy, surroundings, (made) => inventoryOf(made, "tracked").head.commit);
    const made = { ...copy, name, revision: revision ?? undefined };
    writeRecord(made);
    return made;
  } catch (error) {
    rmSync(copy.path, { recursive: true, force: true });
    ignoringFailure(() => copies.forget(copy, diskNow(machine)));
    throw error;
  }
}

/** The same name gives the same copy. */
export function isolate({ name, from, base }: IsolateRequest, surroundings: Surroundings): Listed | null {
  return withCopyAround({ path: from }, surroundings, (opened) => {
    const { copies, root, machine, owner } = opened;
    const place = placeOf(name, copies.describe(root, machine).mainRoot, machine);
    const checkout = hostsCheckoutAround(place.path, machine);
    // The host can make a copy of its own kind, from the store that stands beside this one.
    if (checkout && owner.beside.length > 0) return null;
    if (checkout) throw new Error(`a copy cannot go inside ${checkout}. Set XDG_DATA_HOME to a folder outside it`);
    const mainline = base === "fresh" ? copies.mainline(root, machine) : undefined;
    const commit = mainline ?? inventoryOf(opened, "tracked").head.commit;
    if (!commit) throw new Error(`${root} has no commit to start a copy from. Commit something first`);
    const made = inTurn(place, machine, () => make({ ...place, base: commit }, name, opened, surroundings));
    return { path: made.path, vcs: copies.vcs, branch: made.label, revision: made.revision };
  });
}

/** The main copy, those that we made, and any others that the system knows of. */
export function list(asked: Asked, surroundings: Surroundings): Listed[] | null {
  return withCopyAround(asked, surroundings, ({ copies, root, archive, machine }) => {
    const { mainRoot } = copies.describe(root, machine);
    const folder = copiesFolder(mainRoot, machine);
    const made = (machine.list(folder) ?? []).flatMap(({ name }) => readRecord(`${folder}/${name}`) ?? []);
    const labels = new Map(made.filter((each) => isStanding(each, machine)).map((each) => [each.path, each.label]));
    const roots = new Set([mainRoot, root, ...archive.linkedTrees(), ...labels.keys()]);
    return Array.from(roots, (each) => ({ path: each, vcs: copies.vcs, branch: labels.get(each) }));
  });
}
