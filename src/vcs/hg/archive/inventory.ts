// Lists a working directory, from one `hg status` and the repository's own files.
import { existsSync, lstatSync, readdirSync } from "node:fs";
import type { Settings } from "../../../api/context.ts";
import { bytesOf, fieldsOf, pathFromLatin1 } from "../../../base/names.ts";
import { foldersAbove } from "../../../base/paths.ts";
import { isRegenerable } from "../../../work/regenerable.ts";
import type { Inventory, Mark, Staged } from "../../archive.ts";
import { diskNow, whileUnchanged } from "../../archiving.ts";
import { readActiveBookmark, readBookmarks, readConflicts, readParents, storePath } from "../disk.ts";
import { readDirstate, type Tracked } from "./dirstate.ts";
import { readShelfMarks } from "./shelves.ts";
import type { Store } from "./store.ts";

type State = Inventory["files"][number]["state"];

/** What can change about a changeset after it has been packed. */
export interface ChangesetDetail {
  readonly isPublic: boolean;
  /** Where its secret history starts. */
  readonly secretRoots: readonly string[];
  /** Those that were obsolete already, among it and its ancestors. */
  readonly obsolete: readonly string[];
}

const STATES: Readonly<Record<string, State>> = { M: "modified", A: "added", "?": "untracked" };

const MARK_TEMPLATE: string = [
  "{node}",
  "{phase}",
  "{ifeq(phase, 'secret', revset('roots(secret() and ::%d)', rev) % '{node} ')}",
  "{if('{obsolete}{instabilities}', revset('obsolete() and ::%d', rev) % '{node} ')}",
].join(",");

/** The files whose changes can alter which changesets there are, or what is known of them. */
export function historyFiles(store: Store): string[] {
  const shared = [
    "store/00changelog.i",
    "store/00changelog.n",
    "store/phaseroots",
    "store/obsstore",
    "store/bookmarks",
    "bookmarks",
  ];
  const { source } = store;
  return [
    ...shared.map((name) => `${source}/${name}`),
    storePath(store.root, "bookmarks"),
    storePath(store.root, "hgrc"),
  ];
}

export function bookmarkMark(name: string, target: string, detail: unknown): Mark {
  return { kind: "ref", name, target, label: `bookmark ${name}`, detail };
}

function readHistoryMarks(store: Store): Mark[] {
  const details = new Map(
    store.visible("heads(all()) + bookmark()", MARK_TEMPLATE).map((row): [string, ChangesetDetail] => {
      const [node = "", phase, secretRoots = "", obsolete = ""] = row.split(",");
      const nodesIn = (list: string): string[] => list.split(" ").slice(0, -1);
      return [node, { isPublic: phase === "public", secretRoots: nodesIn(secretRoots), obsolete: nodesIn(obsolete) }];
    }),
  );
  const bookmarks = [...readBookmarks(diskNow(store.machine), store.root)].filter(([, node]) => details.has(node));
  const named = new Set<string>(bookmarks.map(([, node]) => node));
  const tips = [...details].filter(([node]) => !named.has(node));
  return [
    ...bookmarks.map(([name, node]) => bookmarkMark(name, node, details.get(node))),
    ...tips.map(
      ([node, detail]): Mark => ({ kind: "tip", name: node, target: node, label: `head ${node.slice(0, 12)}`, detail }),
    ),
  ];
}

/** An entry is the JSON of a `Tracked`. */
export function stagedAmong(tracked: ReadonlyMap<string, Tracked>): Staged[] {
  const staged: Staged[] = [];
  for (const [path, file] of tracked) {
    if (file.state !== "normal" || file.source) staged.push({ path, entry: JSON.stringify(file), hasContent: false });
  }
  return staged;
}

/** Undefined where the folder cannot be read. */
function entriesOf(folder: string): { name: string; isFolder: boolean }[] | undefined {
  try {
    return readdirSync(bytesOf(folder), { withFileTypes: true, encoding: "latin1" })
      .filter((entry) => entry.isFile() || entry.isDirectory() || entry.isSymbolicLink())
      .map((entry) => ({ name: pathFromLatin1(entry.name), isFolder: entry.isDirectory() }));
  } catch {
    return undefined;
  }
}

/**
 * What is neither tracked nor untracked is ignored, or is a nested repository. `hg status --ignored` would walk all of
 * `node_modules` to say so; this enters only the folders that hold a known file.
 */
function addIgnored(
  files: Map<string, State>,
  root: string,
  tracked: ReadonlyMap<string, Tracked>,
  settings: Settings,
): void {
  const trackedFolders = foldersAbove(tracked.keys());
  const folders = new Set([...trackedFolders, ...foldersAbove(files.keys())]);
  const visit = (prefix: string): void => {
    for (const { name, isFolder } of entriesOf(`${root}/${prefix}`) ?? []) {
      const path = prefix + name;
      if (isFolder && folders.has(path)) visit(`${path}/`);
      else if (path === ".hg" || (!isFolder && (tracked.has(path) || files.has(path)))) continue;
      else if (isFolder && existsSync(bytesOf(`${root}/${path}/.hg`))) files.set(path, "untracked");
      else if (isRegenerable(path, settings, (folder) => trackedFolders.has(folder))) continue;
      else if (!isFolder || entriesOf(`${root}/${path}`)?.length !== 0) files.set(path, "ignored");
    }
  };
  visit("");
}

/** Mercurial says the same of a file that is gone, one that is forgotten and one in a folder that it cannot read. */
function stateOfRemoved(path: string): State | undefined {
  try {
    return lstatSync(bytesOf(path)).isDirectory() ? "deleted" : "untracked";
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EACCES" ? undefined : "deleted";
  }
}

export function listTree(store: Store, scope: "all" | "tracked", settings: Settings): Inventory {
  const { root } = store;
  const disk = diskNow(store.machine);
  const files = new Map<string, State>();
  for (const row of fieldsOf(store.run(["status", "--print0", scope === "all" ? "-mardu" : "-mard"]))) {
    const path = row.slice(2);
    const state = STATES[row.charAt(0)] ?? stateOfRemoved(`${root}/${path}`);
    if (state) files.set(path, state);
  }
  for (const { path, resolved } of readConflicts(disk, root)) {
    if (!resolved && files.get(path) === "modified") files.set(path, "conflicted");
  }
  const tracked = whileUnchanged("tracked", [storePath(root, "dirstate")], () => readDirstate(disk, root));
  if (scope === "all") addIgnored(files, root, tracked, settings);
  const parents = readParents(disk, root);
  // An obsolete changeset stays visible while it is checked out.
  const marks = whileUnchanged(`marks at ${parents}`, historyFiles(store), () => readHistoryMarks(store));
  return {
    head: { commit: parents[0], ref: readActiveBookmark(disk, root) },
    marks: [...marks, ...readShelfMarks(store)],
    staged: stagedAmong(tracked),
    files: Array.from(files, ([path, state]) => ({ path, state })),
  };
}
