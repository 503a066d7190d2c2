// What differs between commits.
import { fieldsOf } from "../../../base/names.ts";
import { type Change, type CommitId, NO_FILE } from "../../../work/types.ts";
import type { Store } from "./store.ts";
import { type Entry, isBlobMode, versionsOf } from "./versions.ts";

const DIFF_TREE: readonly string[] = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none"];

interface Difference {
  readonly before: Entry;
  readonly after: Entry;
}

/** Two commits. Undefined stands for no files at all. */
interface Span {
  readonly from: CommitId | undefined;
  readonly to: string;
}

/** A commit's id starts each list but the first. Each record is followed by its path. */
function listsIn(output: Buffer): Difference[][] {
  const lists: Difference[][] = [[]];
  const fields = fieldsOf(output).values();
  for (const record of fields) {
    if (!record.startsWith(":")) {
      lists.push([]);
      continue;
    }
    const path = fields.next().value ?? "";
    const [oldMode = "", mode = "", oldId = "", id = ""] = record.slice(1).split(" ");
    lists.at(-1)?.push({ before: { path, mode: oldMode, id: oldId }, after: { path, mode, id } });
  }
  return lists;
}

/** Each path that differs, as it is on both sides. Undefined stands for no files at all. */
export function differences(store: Store, from: string | undefined, to: string | undefined): Difference[] {
  if (from === to) return [];
  const trees = [from, to].flatMap((side) => side ?? store.lines(["hash-object", "-t", "tree", "--stdin"], []));
  return listsIn(store.run([...DIFF_TREE, ...trees, "--"])).flat();
}

function differencesOver(store: Store, spans: readonly Span[]): Difference[][] {
  // On its input, git takes a second commit as the parent of the first.
  const lines = spans.flatMap(({ from, to }) => (from ? `${to} ${from}` : []));
  const [, ...lists] = lines.length > 0 ? listsIn(store.run([...DIFF_TREE, "--always", "--stdin"], lines)) : [];
  return spans.map(({ from, to }) => (from ? (lists.shift() ?? []) : differences(store, from, to)));
}

/** For each span, the committed changes to files. Their contents are read together. */
export function changesOver(store: Store, spans: readonly Span[]): Change[][] {
  const lists = differencesOver(store, spans).map((list) =>
    list.filter(({ before, after }) => isBlobMode(before.mode) || isBlobMode(after.mode)),
  );
  const keyOf = ({ mode, id, path }: Entry): string => `${mode} ${id} ${path}`;
  const entries = lists.flat().flatMap(({ before, after }) => [before, after]);
  const versions = versionsOf(store, entries, "checked out", keyOf);
  return lists.map((list, at) =>
    list.map(({ before, after }) => ({
      path: `${store.location.root}/${after.path}`,
      base: versions.get(keyOf(before)) ?? NO_FILE,
      result: versions.get(keyOf(after)) ?? NO_FILE,
      isCommitted: true,
      madeOn: spans[at]?.from,
    })),
  );
}

/** A stash is a commit of the working files, whose parents are its base, the index and any untracked files. */
export function changesInStash(store: Store, stash: string): Change[] {
  const [base, index = stash, untracked] = store.lines(["rev-parse", `${stash}^@`]) as CommitId[];
  const unstaged = new Set(differences(store, index, stash).map(({ after }) => `${store.location.root}/${after.path}`));
  const [inFiles = [], inIndex = [], others = []] = changesOver(store, [
    { from: base, to: stash },
    { from: base, to: index },
    ...(untracked ? [{ from: undefined, to: untracked }] : []),
  ]);
  return [...inFiles, ...inIndex.filter(({ path }) => unstaged.has(path)), ...others].map((change) => ({
    ...change,
    isCommitted: false,
    madeOn: base,
  }));
}
