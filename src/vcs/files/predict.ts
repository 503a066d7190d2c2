// Adds to a prediction what the command's own file operations and its redirects do.

import type { Effect } from "../../api/effects.ts";
import type { Machine, PathKind } from "../../base/machine.ts";
import { isWithin } from "../../base/paths.ts";
import type { Unknown } from "../../base/unknown.ts";
import type { Pass, Prediction } from "../../engine/model.ts";
import type { Command } from "../../shell/types.ts";
import type { World } from "../../shell/world.ts";
import { type FileChange, kindAt, originOf, withChanges, withUnseenChanges } from "../changes.ts";
import type { Location } from "../discovery.ts";
import { findActivity } from "./find.ts";
import {
  activityOf,
  type Disk,
  type FileActivity,
  isSweeping,
  operandPath,
  type Removal,
  redirectChanges,
} from "./programs.ts";
import { entrySpelling, realSpelling } from "./spelling.ts";
import { deletionLosses } from "./stores.ts";
import { tamperingChanges } from "./tampering.ts";
import { wipes } from "./wipes.ts";

/** A link that leads nowhere can still be copied, moved and removed. */
function entryKind(path: string, world: World, machine: Machine): PathKind | undefined | Unknown {
  const kind = kindAt(realSpelling(path, machine), world, machine);
  const origin = kind === undefined ? originOf(entrySpelling(path, machine), world) : undefined;
  return origin !== undefined && machine.info(origin)?.kind === "link" ? "file" : kind;
}

function physicalChange(change: FileChange, machine: Machine): FileChange {
  if (change.kind === "remove") return { ...change, path: entrySpelling(change.path, machine) };
  const path = realSpelling(change.path, machine);
  return change.kind === "copy" ? { ...change, path, from: entrySpelling(change.from, machine) } : { ...change, path };
}

function physicalRemoval(removal: Removal, machine: Machine): Removal {
  const { path, word } = removal;
  // A closing slash makes the program follow a link.
  const resolve = word.value?.endsWith("/") ? realSpelling : entrySpelling;
  return path === undefined ? removal : { ...removal, path: resolve(path, machine) };
}

interface PhysicalActivity extends Required<FileActivity> {
  /** The links that `changes` have been followed through. A program may replace one instead, as `sed -i` does. */
  links(): string[];
}

/** What the command and its redirects do to files, with links resolved. */
export function fileActivityOf(command: Command, world: World, machine: Machine): PhysicalActivity {
  const disk: Disk = {
    kindOf: (path) => entryKind(path, world, machine),
    pathOf: (word) => operandPath(word, command, machine),
  };
  const own = command.program === "find" ? findActivity(command, disk) : activityOf(command, disk);
  const changes = [...redirectChanges(command), ...(own?.changes ?? [])].map((each) => physicalChange(each, machine));
  // Where the disk ignores case, `mv a A` moves a thing onto or into itself, and so leaves it in place.
  const unmoved = new Set(
    changes.flatMap((each) => (each.kind === "copy" && isWithin(each.from, each.path) ? [each.from, each.path] : [])),
  );
  const copiesIntoItself = unmoved.size > 0 && command.program !== "mv";
  return {
    changes: changes.filter(({ path }) => !unmoved.has(path)),
    removals: (own?.removals ?? []).map((removal) => physicalRemoval(removal, machine)),
    links: () =>
      (own?.changes ?? [])
        .map(({ path }) => entrySpelling(path, machine))
        .filter((path) => machine.info(path)?.kind === "link"),
    succeeds: own?.succeeds ?? false,
    isComplete:
      own?.isComplete !== false && !copiesIntoItself && command.writes.every(({ path }) => path !== undefined),
  };
}

/** A world that stands for both endings still does afterwards, which the walk has a short cut for. */
export function mapWorlds(prediction: Prediction, change: (world: World) => World): Prediction {
  const ok = prediction.ok.map(change);
  const failed = prediction.failed.map((world) => ok[prediction.ok.indexOf(world)] ?? change(world));
  return { ...prediction, ok, failed };
}

/** What only a version control system can tell. */
interface Losses {
  overwrite(path: string): readonly Effect[];
  removeTree(location: Location, world: World): readonly Effect[];
}

export function withFileEffects(
  base: Prediction,
  command: Command,
  world: World,
  pass: Pass,
  { overwrite, removeTree }: Losses,
): Prediction {
  const { machine } = pass;
  const { changes, removals, succeeds, isComplete } = fileActivityOf(command, world, machine);
  const sweeping = removals.filter(isSweeping);
  const wipe = sweeping.length > 0 ? wipes(sweeping, pass) : undefined;
  const replaced = changes.filter(({ kind, path }) => kind === "write" && kindAt(path, world, machine) === "file");
  const losses = wipe
    ? [wipe]
    : [...deletionLosses(removals, world, pass, removeTree), ...replaced.flatMap(({ path }) => overwrite(path))];
  const swept = sweeping.flatMap(({ path }): FileChange | [] => (path === undefined ? [] : { kind: "remove", path }));
  const tampering = wipe ? [] : tamperingChanges(changes.concat(swept), machine);
  // A redirect opens its file whether or not the program succeeds, and `rm a missing` still removes `a`.
  const after = mapWorlds(base, (end) => withChanges(isComplete ? end : withUnseenChanges(end), changes));
  return {
    ...after,
    failed: succeeds ? [] : after.failed,
    effects: [...(base.effects ?? []), ...losses, ...tampering],
    mutates: base.mutates || losses.length > 0,
    editsUnseen: base.editsUnseen || !isComplete,
    written: changes.filter(({ kind }) => kind !== "directory").map(({ path }) => path),
  };
}
