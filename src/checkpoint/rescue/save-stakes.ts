// Makes a rescue copy of what a call is about to discard.
import type { Stats } from "node:fs";
import type { Stake } from "../../api/effects.ts";
import { stateFolder } from "../../base/folders.ts";
import { groupBy } from "../../base/group.ts";
import type { Machine } from "../../base/machine.ts";
import { bytesOf } from "../../base/names.ts";
import { baseName, isWithin, joinPath, parentOf } from "../../base/paths.ts";
import { World } from "../../shell/world.ts";
import { ignoringFailure } from "../../state/layout.ts";
import type { Inventory, Mark } from "../../vcs/archive.ts";
import { physicalPath } from "../../vcs/discovery.ts";
import { isStoreName, repositoryRootedAt } from "../../vcs/recognition.ts";
import { MEGABYTE } from "../bounds.ts";
import { hasContent, namesInFolder, statOf } from "../disk.ts";
import { markOfParked, type SavedStaged } from "../format.ts";
import { tipAt } from "../restore/store.ts";
import type { Blobs } from "../store/blobs.ts";
import type { Store } from "../store/store.ts";
import { saveStaged } from "../take/save-store.ts";
import { locationAt, type Surroundings, Tree, withMachine } from "../tree.ts";
import type { Occasion } from "./copies.ts";
import type { CopiedFile, CopiedTree, CopyContents } from "./format.ts";
import { keep, MAX_COPY_BYTES, packsFor, type Saved } from "./save.ts";

interface SavedOfTree {
  readonly tree: CopiedTree;
  /** A deleted file is no work, but a discard brings it back, so a restore must know of it. */
  readonly deleted: readonly CopiedFile[];
}

function checkLimits(bytes: number, machine: Machine): void {
  if (bytes > MAX_COPY_BYTES) throw new Error(`it would be over ${MAX_COPY_BYTES / MEGABYTE} MB`);
  if (machine.remainingMs() <= 0) throw new Error("it would take too long");
}

/** A name that is not UTF-8 arrives with U+FFFD for its odd bytes, and stands for every name that reads the same. */
function placesOf(path: string, machine: Machine): string[] {
  const parent = parentOf(path);
  if (parent === undefined) return [path];
  if (!path.includes("\ufffd")) return [joinPath(physicalPath(parent, machine), baseName(path))];
  return placesOf(parent, machine)
    .filter((folder) => statOf(folder)?.isDirectory())
    .flatMap((folder) => namesInFolder(folder).map((name) => joinPath(folder, name)))
    .filter((child) => bytesOf(baseName(child)).toString() === baseName(path));
}

/** Everything is measured before anything is read, so that a copy that is too big is refused at once. */
function saveFromDisk(
  paths: readonly string[],
  blobs: Blobs,
  machine: Machine,
): Pick<CopyContents, "files" | "folders"> {
  const found = new Map<string, Stats>();
  const waiting = new Set(paths);
  let bytes = 0;
  for (const path of waiting) {
    const stats = statOf(path);
    if (stats) found.set(path, stats);
    if (stats?.isDirectory()) for (const name of namesInFolder(path)) waiting.add(joinPath(path, name));
    else bytes += stats?.size ?? 0;
    checkLimits(bytes, machine);
  }
  const sorted = [...found].sort(([left], [right]) => (left < right ? -1 : 1));
  return {
    files: sorted.flatMap(([path, stats]) => {
      checkLimits(0, machine);
      return hasContent(stats) ? { path, content: blobs.saveFile(path, stats) } : [];
    }),
    folders: sorted.flatMap(([path, stats]) => (stats.isDirectory() ? { path, mode: stats.mode } : [])),
  };
}

function placesOfKind(kind: "file" | "store" | "staged", stakes: readonly Stake[], machine: Machine): string[] {
  return stakes.flatMap((stake) => (stake.kind === kind ? placesOf(stake.path, machine) : []));
}

function markAtStake(stake: Stake, { marks }: Inventory): Mark | [] {
  if (stake.kind === "parked") {
    const mark = markOfParked(stake, marks);
    if (!mark) throw new Error(`${stake.label} could not be found`);
    return mark;
  }
  if (stake.kind !== "commits") return [];
  return (
    marks.find(({ kind, name }) => kind === "ref" && name === stake.ref) ??
    marks.find(({ target }) => target === stake.tip) ??
    tipAt(stake.tip)
  );
}

/** In the inventory's order, which is the one to restore them in. */
function marksAtStake(stakes: readonly Stake[], inventory: Inventory): Mark[] {
  const marks = new Set(stakes.flatMap((stake) => markAtStake(stake, inventory)));
  return [...new Set([...inventory.marks.filter((mark) => marks.has(mark)), ...marks])];
}

function saveStagedAt(paths: ReadonlySet<string>, inventory: Inventory, tree: Tree, blobs: Blobs): SavedStaged[] {
  const wanted = inventory.staged.filter(({ path }) => paths.has(joinPath(tree.root, path)));
  const saved = saveStaged(wanted, [], tree.archive, blobs);
  const unread = saved.find(({ hasContent, content }) => hasContent && !content);
  if (unread) throw new Error(`the staged version of ${unread.path} could not be read`);
  return saved;
}

/** What is staged for the `savedFiles` goes with them. */
function saveTree(tree: Tree, stakes: readonly Stake[], savedFiles: readonly string[], store: Store): SavedOfTree {
  const { archive, location, root, storeId, machine } = tree;
  const inventory = archive.list("tracked", machine.remainingMs());
  const discardsFiles = stakes.some(({ kind }) => kind === "file" || kind === "staged");
  const deleted = inventory.files
    .filter(({ state }) => discardsFiles && state === "deleted")
    .map(({ path }) => joinPath(root, path));
  const paths = new Set([...savedFiles, ...deleted, ...placesOfKind("staged", stakes, machine)]);
  const staged = saveStagedAt(paths, inventory, tree, store.blobs);
  const marks = marksAtStake(stakes, inventory);
  const known = ignoringFailure(() => store.timelineOf(root).latest());
  const packs = packsFor(marks, tree, known?.storeId === storeId ? known : undefined, store.blobs);
  return {
    tree: { location, storeId, head: inventory.head, marks, staged, packs, linked: archive.linkedTrees() },
    deleted: deleted.map((path) => ({ path, content: "absent" })),
  };
}

function refuseOwnFolder(paths: readonly string[], machine: Machine): void {
  const state = physicalPath(stateFolder(machine.env), machine);
  const isAffected = paths.some((path) => isWithin(path, state) || isWithin(state, path));
  if (isAffected) throw new Error("it would be deleted with the rest");
}

function gather(stakes: readonly Stake[], store: Store, machine: Machine, { settings }: Surroundings): CopyContents {
  const named = placesOfKind("store", stakes, machine);
  const paths = [...placesOfKind("file", stakes, machine), ...named];
  refuseOwnFolder(paths, machine);
  const { files, folders } = saveFromDisk(paths, store.blobs, machine);
  const stores = folders.map(({ path }) => path).filter((path) => named.includes(path) || isStoreName(baseName(path)));
  const savedFiles = files.map(({ path }) => path);
  const trees = [...groupBy(stakes, ({ root }) => root)].flatMap(([root, group]) => {
    const location = locationAt(root, machine) ?? repositoryRootedAt(root, World.initial, machine);
    if (!location || stores.some((each) => isWithin(location.store, each))) return [];
    const save = (): SavedOfTree => saveTree(new Tree(location, machine, settings), group, savedFiles, store);
    // A damaged repository must not stand in the way of saving plain files.
    const isOptional = group.every(({ kind }) => kind === "file" || kind === "store");
    return isOptional ? (ignoringFailure(save) ?? []) : save();
  });
  return {
    files: [...files, ...trees.flatMap(({ deleted }) => deleted)],
    folders,
    stores: stores.filter((path) => !stores.some((other) => other !== path && isWithin(other, path))),
    trees: trees.map(({ tree }) => tree),
  };
}

/** Undefined when none of the stakes exists yet. Throws, with a cause that can follow "could not be saved:". */
export function saveStakes(
  stakes: readonly Stake[],
  occasion: Occasion,
  surroundings: Surroundings,
): Saved | undefined {
  return keep(occasion, surroundings, (store) =>
    withMachine(surroundings, (machine) => gather(stakes, store, machine, surroundings)),
  );
}
