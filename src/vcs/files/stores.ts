// Finds the repositories and linked working trees that a deletion would take.

import type { Effect, Stake, StoreStake } from "../../api/effects.ts";
import type { Machine } from "../../base/machine.ts";
import { baseName, isWithin, joinPath, parentOf, relativePath } from "../../base/paths.ts";
import { foldName } from "../../base/spelling.ts";
import { unlessUnknowable } from "../../base/unknown.ts";
import type { Pass } from "../../engine/model.ts";
import { World } from "../../shell/world.ts";
import { losesWork } from "../../work/loss.ts";
import { copiesInto, copiesOf, kindAt, originOf } from "../changes.ts";
import type { Location } from "../discovery.ts";
import { isStoreName, repositoryRootedAt, sharedRootOf, storeAt } from "../recognition.ts";
import { isRebuilt } from "./checkouts.ts";
import type { Removal } from "./programs.ts";

/** How many folders of a deleted tree are searched for repositories, nearest first. */
const MAX_FOLDERS_SEARCHED: number = 10_000;
/** Folders such as `node_modules` come last, and get fewer. */
const MAX_BUILD_FOLDERS_SEARCHED: number = 2000;

/** A store, a vital part of one, or a working tree whose store is elsewhere. */
type Target = StoreStake | { readonly kind: "linked"; readonly path: string; readonly location: Location };

function enclosingStore(path: string, machine: Machine): StoreStake | undefined {
  for (let folder = parentOf(path); folder; folder = parentOf(folder)) {
    const store = storeAt(folder, machine);
    if (store) return store.isVital(relativePath(folder, path)) ? { kind: "store", root: store.root, path } : undefined;
  }
  return undefined;
}

/** The store of a linked tree may be no more than a pointer. */
function storeStakes(path: string, machine: Machine): StoreStake[] {
  const store = storeAt(path, machine);
  if (!store || machine.info(path)?.kind !== "directory") return [];
  const isPointer =
    sharedRootOf(store.root, machine) !== undefined && !machine.list(path)?.some(({ name }) => store.isVital(name));
  return isPointer ? [] : [{ kind: "store", root: store.root, path }];
}

function targetsRootedAt(folder: string, stores: readonly string[], machine: Machine): Target[] {
  const location = sharedRootOf(folder, machine) && repositoryRootedAt(folder, World.initial, machine);
  return location
    ? [{ kind: "linked", path: folder, location }]
    : stores.flatMap((store) => storeStakes(store, machine));
}

function targetsUnder(top: string, pass: Pass): Target[] {
  const { machine, settings } = pass;
  const found: Target[] = [];
  const sources: string[] = [];
  const built: string[] = [];
  const buildFolderAround = (path: string): string | undefined => {
    const names = relativePath(top, path).split("/");
    const depth = [baseName(top), ...names].findIndex((name) => settings.isRegenerable(name));
    return depth < 0 ? undefined : [top, ...names.slice(0, depth)].join("/");
  };

  function visit(folder: string, isBuilt: boolean): void {
    const entries = (isBuilt ? unlessUnknowable(() => machine.list(folder)) : machine.list(folder)) ?? [];
    if (entries.length === 0) return;
    const stores = entries.filter(({ name }) => isStoreName(name)).map(({ name }) => joinPath(folder, name));
    if (stores.length === 0 && storeAt(folder, machine)) {
      if (!isBuilt) found.push(...storeStakes(folder, machine));
      return;
    }
    if (stores.length > 0) {
      // A project may itself be called `build`.
      const buildFolder = isBuilt ? buildFolderAround(parentOf(folder) ?? folder) : undefined;
      const isCheckout = buildFolder !== undefined && folder !== top && isRebuilt(folder, buildFolder, pass);
      if (!isCheckout) found.push(...targetsRootedAt(folder, stores, machine));
    }
    for (const { name, kind } of entries) {
      if (kind !== "directory" || isStoreName(name)) continue;
      (isBuilt || settings.isRegenerable(name) ? built : sources).push(joinPath(folder, name));
    }
  }

  (settings.isRegenerable(baseName(top)) ? built : sources).push(top);
  for (const [searched, folder] of sources.entries()) if (searched < MAX_FOLDERS_SEARCHED) visit(folder, false);
  for (const [searched, folder] of built.entries()) if (searched < MAX_BUILD_FOLDERS_SEARCHED) visit(folder, true);
  return found;
}

/** What was on disk before the call, and now lies at or under a path. */
function targetsReached(path: string, world: World, pass: Pass): Target[] {
  const origins = [path, ...copiesInto(path, world)].flatMap((each) => originOf(each, world) ?? []);
  return origins.flatMap((origin) => {
    const kind = pass.machine.info(origin)?.kind;
    const enclosing = kind && enclosingStore(origin, pass.machine);
    return enclosing ? [enclosing] : kind === "directory" ? targetsUnder(origin, pass) : [];
  });
}

function takesAll({ path, takes }: Removal, folder: string): boolean {
  if (path === undefined || !isWithin(path, folder)) return false;
  return takes?.(relativePath(path, joinPath(folder, "objects/any"))) ?? true;
}

/** A target is lost when neither it nor a copy of it is left afterwards. */
function lostTargets(removals: readonly Removal[], world: World, pass: Pass): Target[] {
  const lost = new Map<string, Target>();
  for (const { path } of removals) {
    for (const target of path === undefined ? [] : targetsReached(path, world, pass)) {
      const copies = copiesOf(target.path, world).filter((copy) => kindAt(copy, world, pass.machine));
      const areAllTaken = copies.every((copy) => removals.some((removal) => takesAll(removal, copy)));
      if (copies.length > 0 && areAllTaken) lost.set(target.path, target);
    }
  }
  return [...lost.values()];
}

function unknownStore({ word, path }: Removal): Effect[] {
  if (path !== undefined || !isStoreName(foldName(baseName((word.value ?? word.suffix ?? "").replace(/\/$/, "")))))
    return [];
  const summary = "may delete a repository, and the guard cannot tell which";
  return [{ kind: "undecided", might: ["loses-work"], explain: () => ({ summary, notes: ["Give a literal path."] }) }];
}

/** `removeTree` asks a linked working tree's own system what goes with it. */
export function deletionLosses(
  removals: readonly Removal[],
  world: World,
  pass: Pass,
  removeTree: (location: Location, world: World) => readonly Effect[],
): Effect[] {
  const lost = lostTargets(removals, world, pass);
  const stores = lost.filter((target) => target.kind === "store");
  // The working tree goes with its store, so a rescue copy must hold it too.
  const trees = stores
    .filter(({ root, path }) => root !== path && removals.some((removal) => takesAll(removal, root)))
    .map(({ root }): Stake => ({ kind: "file", root, path: root, state: "untracked", committed: () => undefined }));
  const linked = lost.flatMap((target) => {
    if (target.kind === "store") return [];
    // A system knows the tree only where it was, so one that the call has moved is judged as it was then.
    const hasMoved = originOf(target.path, world) !== target.path;
    return removeTree(target.location, hasMoved ? World.initial : world);
  });
  const whole = stores.length > 0 ? [losesWork({ stakes: [...stores, ...trees] }, pass)] : [];
  return [...whole, ...linked, ...removals.flatMap(unknownStore)];
}
