// Answers a host's questions about a working copy, in the terms of hooks/mod.ts. None of them changes anything.
import { type Surroundings, Tree, withMachine } from "../../checkpoint/tree.ts";
import { World } from "../../shell/world.ts";
import type { Inventory } from "../../vcs/archive.ts";
import type { Owner } from "../../vcs/discovery.ts";
import { locate } from "../../vcs/recognition.ts";
import { systemOf } from "../../vcs/systems.ts";
import type { WorkingCopies, WorkingCopy } from "../../vcs/working-copy.ts";

/** With `vcs`, the question is for that system alone. */
export interface Asked {
  readonly path: string;
  readonly vcs?: string;
}

export interface Opened extends Pick<Tree, "root" | "archive" | "machine"> {
  readonly owner: Owner;
  readonly copies: WorkingCopies;
}

export interface ChangedFile {
  readonly path: string;
  readonly state: "modified" | "added" | "deleted" | "untracked" | "conflict";
}

export interface Status {
  readonly changes: readonly ChangedFile[];
  readonly unpublished: number;
  readonly revision?: string;
}

/** Null where there is no repository, or the nearest one's system leaves the answer to the host. */
export function withCopyAround<Answer>(
  { path, vcs }: Asked,
  surroundings: Surroundings,
  work: (opened: Opened) => Answer,
): Answer | null {
  return withMachine(surroundings, (machine) => {
    const owner = locate(path, World.initial, machine);
    const copies = owner && systemOf(owner).workingCopies;
    if (!owner || !copies || (vcs !== undefined && vcs !== copies.vcs)) return null;
    const { root, archive } = new Tree(owner, machine, surroundings.settings);
    return work({ root, archive, machine, owner, copies });
  });
}

export function inventoryOf({ archive, machine }: Opened, scope: "all" | "tracked" = "all"): Inventory {
  return archive.list(scope, machine.remainingMs());
}

export function changeOf({ path, state }: Inventory["files"][number], { copies }: Opened): ChangedFile {
  if (state === "untracked" && copies.addsNewFiles) return { path, state: "added" };
  return { path, state: state === "conflicted" ? "conflict" : state === "ignored" ? "untracked" : state };
}

export function detect(
  asked: Asked,
  surroundings: Surroundings,
): (WorkingCopy & { readonly vcs: string; readonly root: string }) | null {
  return withCopyAround(asked, surroundings, ({ copies, root, machine }) => ({
    vcs: copies.vcs,
    root,
    ...copies.describe(root, machine),
  }));
}

/** As the system's own status would have it. */
export function status(asked: Asked, surroundings: Surroundings): Status | null {
  return withCopyAround(asked, surroundings, (opened) => ({
    changes: inventoryOf(opened).files.flatMap((file) => (file.state === "ignored" ? [] : changeOf(file, opened))),
    unpublished: opened.copies.countUnpublished(opened.root, opened.machine),
  }));
}
