// Reads the files of commits and of the index.

import { randomUUID } from "node:crypto";
import { bytesOf, fieldsOf } from "../../../base/names.ts";
import { once } from "../../../base/once.ts";
import type { Version } from "../../../work/types.ts";
import type { CommittedVersion, Staged } from "../../archive.ts";
import { readingInBatches } from "../../archiving.ts";
import { filteredAmong } from "../disk/filtered.ts";
import type { Store } from "./store.ts";

export const SUBMODULE_MODE: string = "160000";
const LINK_MODE: string = "120000";
const EXECUTABLE_MODE: string = "100755";

/** Past this many paths, listing the whole tree is as quick and keeps the command line short. */
const MAX_PATHS: number = 100;

export interface Entry {
  readonly path: string;
  readonly mode: string;
  readonly id: string;
}

export function isBlobMode(mode: string): boolean {
  return mode.startsWith("100") || mode === LINK_MODE;
}

/** With `--filters`, git gives each blob's size before conversion, so a random line has to set the blobs apart. */
function readBlobs(store: Store, options: readonly string[], requests: readonly string[]): Buffer[] {
  if (requests.length === 0) return [];
  const separator = randomUUID();
  const output = store.run(["cat-file", `--batch=${separator}`, ...options], requests);
  let end = 0;
  return requests.map((request) => {
    const start = end + separator.length + 1;
    const next = output.indexOf(separator, start);
    const isThere = output.toString("latin1", end, start - 1) === separator;
    end = next < 0 ? output.length : next;
    if (!isThere) throw new Error(`git no longer has ${request}`);
    return output.subarray(start, end - 1);
  });
}

export function versionsOf(
  store: Store,
  entries: readonly Entry[],
  form: "stored" | "checked out",
  keyOf: (entry: Entry) => string = ({ path }) => path,
): Map<string, CommittedVersion> {
  // A request is one line, with blanks before the path.
  const isConverted = ({ mode, path }: Entry): boolean =>
    form === "checked out" && mode !== LINK_MODE && !/^\s|[\r\n]/.test(path);
  const blobs = entries.filter(({ mode }) => isBlobMode(mode));
  const readers = [
    ...readingInBatches(blobs.filter(isConverted), (batch) =>
      readBlobs(
        store,
        ["--filters"],
        batch.map(({ id, path }) => `${id} ${path}`),
      ),
    ),
    ...readingInBatches(
      blobs.filter((entry) => !isConverted(entry)),
      (batch) =>
        readBlobs(
          store,
          [],
          batch.map(({ id }) => id),
        ),
    ),
  ];
  return new Map(
    readers.map(({ read, ...entry }) => [
      keyOf(entry),
      { isExecutable: entry.mode === EXECUTABLE_MODE, isLink: entry.mode === LINK_MODE, read },
    ]),
  );
}

export function committedVersions(
  store: Store,
  commit: string,
  paths: readonly string[],
): Map<string, CommittedVersion> {
  if (paths.length === 0) return new Map();
  const canBeNamed = paths.length <= MAX_PATHS && paths.every((path) => bytesOf(path).toString() === path);
  const wanted = new Set(paths);
  const records = fieldsOf(store.run(["ls-tree", "-r", "-z", commit, "--", ...(canBeNamed ? paths : [])]));
  const entries = records.flatMap((record) => {
    const path = record.slice(record.indexOf("\t") + 1);
    const [mode = "", , id = ""] = record.split(/[ \t]/, 3);
    return wanted.has(path) ? { path, mode, id } : [];
  });
  const versions = versionsOf(store, entries, "checked out");
  const unreadable = once(() => needingOwnFilter(store, commit, [...versions.keys()]));
  return new Map(
    [...versions].map(([path, version]) => [
      path,
      { ...version, read: () => (!version.isLink && unreadable().has(path) ? undefined : version.read()) },
    ]),
  );
}

/** Without its filter, such a file would come out as ciphertext or a pointer. The attributes may have changed since. */
function needingOwnFilter(store: Store, commit: string, paths: readonly string[]): Set<string> {
  const filters = store.silencedFilters();
  if (filters.size === 0) return filters;
  const then = store.with({ GIT_INDEX_FILE: `${store.machine.scratch()}/index` });
  then.run(["read-tree", commit]);
  return new Set([
    ...filteredAmong(paths, filters, store.run.bind(store)),
    ...filteredAmong(paths, filters, then.run.bind(then), "index"),
  ]);
}

export function entryOf({ path, entry }: Staged): Entry {
  const [mode = "", id = ""] = entry.split(" ");
  return { path, mode, id };
}

export function stagedVersions(
  store: Store,
  staged: readonly Staged[],
  packs: readonly string[],
): Map<string, Version> {
  const entries = staged.filter(({ hasContent }) => hasContent).map(entryOf);
  return versionsOf(
    store.holding(
      entries.map(({ id }) => id),
      packs,
    ),
    entries,
    "stored",
  );
}
