// Lists a working tree and saves what has changed in it, which gives its next checkpoint.
import { baseName, isWithin, joinPath, relativePath, withinAny } from "../../base/paths.ts";
import { ignoringFailure } from "../../state/layout.ts";
import { isStoreName } from "../../vcs/recognition.ts";
import { CHECKPOINT_MS, MAX_CHECKPOINT_BYTES, MAX_CHECKPOINT_FILES, retentionOf } from "../bounds.ts";
import { type Checkpoint, FORMAT_VERSION } from "../format.ts";
import type { Blobs } from "../store/blobs.ts";
import type { Tree } from "../tree.ts";
import { exclusionOf, findFiles } from "./find-files.ts";
import type { Gap } from "./gaps.ts";
import { candidatesIn, list, nextScopeAfter } from "./list.ts";
import { saveFiles, unusualFolders } from "./save-files.ts";
import { retireOldPacks, saveHistory, saveSettings, saveStaged } from "./save-store.ts";

/** The share of a checkpoint's time by the end of which the files must have been found. */
const FINDING_SHARE: number = 0.7;
/** However long the listing took, finding and saving each get this much. */
const LEAST_MS: number = CHECKPOINT_MS / 5;
const MAX_SKIPPED: number = 200;

export interface Occasion {
  /** A conversation is starting, or a prompt has come. */
  readonly isAtPrompt?: boolean;
  /** Absolute paths that the coming call is seen to replace or delete. */
  readonly urgent?: readonly string[];
}

export interface Survey {
  readonly checkpoint: Checkpoint;
  readonly gaps: readonly Gap[];
}

export function survey(tree: Tree, previous: Checkpoint | undefined, blobs: Blobs, occasion: Occasion): Survey {
  const { archive, hasStore, root } = tree;
  const time = Date.now();
  const deadline = time + CHECKPOINT_MS;
  const retention = retentionOf(tree.settings);
  const maxBytes = Math.min(MAX_CHECKPOINT_BYTES, retention.maxBytes);
  const gaps: Gap[] = [];
  const noteGap = (gap: Gap): void => void gaps.push(gap);
  // Read first, so that a change made during the listing moves it.
  const storeStamp = (hasStore && ignoringFailure(() => archive.stamp())) || "";
  const listing = list(tree, previous, occasion.isAtPrompt ?? false);
  const isListed = hasStore && listing.scope !== "known";

  const urgent = (occasion.urgent ?? [])
    .filter((path) => path !== root && isWithin(root, path))
    .map((path) => relativePath(root, path));
  const findingDeadline = Math.max(time + CHECKPOINT_MS * FINDING_SHARE, Date.now() + LEAST_MS);
  const found = findFiles(root, candidatesIn(listing, previous, urgent), tree, findingDeadline);
  const hasTooMany = found.isCutShort || found.files.length > MAX_CHECKPOINT_FILES;
  const nextScope = nextScopeAfter(listing, hasTooMany, previous);
  if (nextScope !== "all")
    noteGap(listing.failure ? { reason: "unlisted", detail: listing.failure } : { reason: "crowded" });
  for (const path of found.unreadable) noteGap({ reason: "unreadable", path });
  const files = saveFiles(found.files, {
    root,
    blobs,
    previous: new Map(previous?.files.map((file) => [file.path, file])),
    maxBytes,
    deadline: Math.max(deadline, Date.now() + LEAST_MS),
    isAtPrompt: occasion.isAtPrompt ?? false,
    isUrgent: withinAny(urgent),
    noteGap,
  });

  const earlier = retireOldPacks(previous ?? { packs: [], covered: [] }, retention.keepMs);
  const needsPack =
    storeStamp !== previous?.storeStamp ||
    earlier.covered.length < (previous?.covered.length ?? 0) ||
    previous.isPackOwed;
  const packing = { archive, blobs, maxBytes, isLastTry: previous?.isPackOwed ?? false, noteGap };
  const packed = isListed && needsPack ? saveHistory(listing.marks, earlier, packing) : earlier;
  const nested = found.nested.filter((path) => !isStoreName(baseName(path))).map((path) => joinPath(root, path));
  const checkpoint: Checkpoint = {
    version: FORMAT_VERSION,
    location: tree.location,
    storeId: hasStore ? tree.storeId : (previous?.storeId ?? ""),
    sequence: previous?.sequence ?? time,
    time,
    hasStore,
    storeStamp: isListed ? storeStamp : "",
    head: listing.head,
    marks: listing.marks,
    staged: saveStaged(listing.staged, previous?.staged ?? [], archive, blobs, exclusionOf(tree.settings)),
    files,
    folders: unusualFolders(root, files),
    skipped: [...found.nested, ...found.excluded, ...found.unreadable].slice(0, MAX_SKIPPED),
    isCrowded: listing.scope !== "all" || hasTooMany,
    nextScope,
    linked: isListed ? archive.linkedTrees() : (previous?.linked ?? []),
    nested,
    settings: isListed ? saveSettings(previous?.settings ?? [], archive, blobs) : (previous?.settings ?? []),
    ...packed,
    lastEdit: previous?.lastEdit ?? time,
    lastNews: previous?.lastNews ?? 0,
  };
  return { checkpoint, gaps };
}
