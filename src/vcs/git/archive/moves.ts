// Creates, moves and drops branches, tags and stashes, any number at a time.
import { existsSync } from "node:fs";
import { bytesOf, pathFromBytes } from "../../../base/names.ts";
import { foldersAbove } from "../../../base/paths.ts";
import type { Mark, Move } from "../../archive.ts";
import { diskNow } from "../../archiving.ts";
import { workTreesOnDisk } from "../disk/layout.ts";
import { excluding, VISIBLE, walk } from "./history.ts";
import { readRefMarks, readStashes, STASH, type StashDetail } from "./marks.ts";
import { REFLOG_MESSAGE, revive } from "./restore.ts";
import type { Store } from "./store.ts";

export function keepsEveryCommit(store: Store, { from, to }: Move): boolean {
  if (!from || from.target === to?.target) return true;
  if (from.kind === "parked") return false;
  const others = [`--exclude=${from.name}`, `--exclude=${STASH}`, "--glob=refs/*"];
  return walk(store, [from.target, ...(to ? [excluding(to.target)] : [])], others).length === 0;
}

/** Drops `count` stashes, from `depth` downwards. */
function dropStashes(store: Store, depth: number, count: number): void {
  if (count > 0)
    store.run(["reflog", "delete", "--updateref", "--rewrite", ...Array(count).fill(`${STASH}@{${depth}}`)]);
}

function removeStash(store: Store, { name }: Mark): void {
  const stashes = readStashes(store);
  const index = stashes.findIndex((each) => each.name === name);
  if (index < 0) return;
  if (stashes.length === 1) store.run(["update-ref", "-d", STASH]);
  else dropStashes(store, stashes.length - 1 - index, 1);
}

/** A reflog grows only at the top. The newer stashes are put there again before their old entries go. */
function insertStashes(store: Store, added: readonly Mark[]): void {
  if (added.length === 0) return;
  const old = readStashes(store);
  const wanted = [...old];
  for (const mark of added) {
    const { height = wanted.length } = mark.detail as StashDetail;
    if (!wanted.some(({ name }) => name === mark.name)) wanted.splice(height, 0, mark);
  }
  const staying = wanted.findIndex((mark, at) => mark !== old[at]);
  if (staying < 0) return;
  for (const { target, detail } of wanted.slice(staying)) {
    store.run(["update-ref", "--create-reflog", "-m", (detail as StashDetail).message || "restored", STASH, target]);
  }
  dropStashes(store, readStashes(store).length - old.length, old.length - staying);
}

function checkedOutElsewhere(store: Store): Set<string> {
  const { gitDir, commonDir } = store.layout();
  return new Set(
    workTreesOnDisk(commonDir, diskNow(store.machine))
      .filter((tree) => tree.gitDir !== gitDir && tree.workTree !== undefined && existsSync(tree.workTree))
      .map((tree) => store.with({ GIT_DIR: tree.gitDir }).attempt(["symbolic-ref", "HEAD"]).stdout)
      .map((line) => pathFromBytes(line.subarray(0, -1))),
  );
}

/** In one transaction. Gives those that cannot be made. */
function moveRefs(store: Store, moves: readonly Move[]): Move[] {
  if (moves.length === 0) return [];
  const targets = new Map(readRefMarks(store).map(({ name, target }) => [name, target]));
  const folders = foldersAbove(targets.keys());
  const inUse = checkedOutElsewhere(store);
  const refused: Move[] = [];
  let updates = "";
  for (const move of moves) {
    const { from, to } = move;
    const mark = to ?? from;
    if (!mark || targets.get(mark.name) === to?.target) continue;
    const above = [...foldersAbove([mark.name])];
    // git cannot hold both `a` and `a/b`.
    const clashes = folders.has(mark.name) || above.some((folder) => targets.has(folder));
    if (clashes || targets.get(mark.name) !== from?.target || inUse.has(mark.name)) {
      refused.push(move);
      continue;
    }
    const none = "0".repeat(mark.target.length);
    updates += `update ${mark.name}\0${to?.target ?? none}\0${from?.target ?? none}\0`;
    targets.set(mark.name, mark.target);
    for (const folder of above) folders.add(folder);
  }
  if (updates) store.run(["update-ref", "-m", REFLOG_MESSAGE, "--no-deref", "--stdin", "-z"], bytesOf(updates));
  return refused;
}

export function moveMarks(store: Store, moves: readonly Move[], packs: readonly string[]): boolean[] {
  const ofKind = (kind: Mark["kind"]): Move[] => moves.filter(({ from, to }) => (to ?? from)?.kind === kind);
  const wanted = moves.flatMap(({ to }) => to ?? []);
  const targets = wanted.map(({ target }) => target);
  if (targets.length > 0 && !store.isWhole(targets, "--all")) revive(store, wanted, packs);
  for (const { from, to } of ofKind("parked")) if (from && !to) removeStash(store, from);
  insertStashes(
    store,
    wanted.filter(({ kind }) => kind === "parked"),
  );
  const refused = new Set([
    ...moveRefs(store, ofKind("ref")),
    ...ofKind("tip").filter(({ to }) => to && walk(store, [to.target], VISIBLE).length > 0),
  ]);
  return moves.map((move) => !refused.has(move));
}
