// Puts back what a repository's store held: the store itself, its marks, and what was checked out.
import { chmodSync } from "node:fs";
import { joinPath } from "../../base/paths.ts";
import { ignoringFailure } from "../../state/layout.ts";
import type { Head, Mark } from "../../vcs/archive.ts";
import type { Contents, FileData } from "../contents.ts";
import { isLinkMode, native, statOf } from "../disk.ts";
import { isSaved, keyOfMark, type WorkFile } from "../format.ts";
import type { Blobs } from "../store/blobs.ts";
import type { Tree } from "../tree.ts";
import { firstUsable, type Result } from "./outcome.ts";

/** A restore is run by a person or an agent who waits for it, so it has no deadline to speak of. */
export const RESTORE_MS: number = 3_600_000;

export interface Remains {
  readonly head: Head;
  readonly marks: readonly Mark[];
  readonly settings: readonly WorkFile[];
}

export function createStore({ archive }: Tree, { head, marks, settings }: Remains, blobs: Blobs): void {
  const files = settings.flatMap(({ path, content }): [string, Buffer][] =>
    isSaved(content) ? [[path, blobs.read(content)]] : [],
  );
  const missing = settings.filter(({ path }) => !statOf(path));
  archive.createStore(head.commit ?? marks[0]?.target, new Map(files));
  // A config may hold credentials.
  for (const { path, content } of missing) {
    if (isSaved(content) && !isLinkMode(content.mode) && statOf(path)?.isFile())
      chmodSync(native(path), content.mode & 0o777);
  }
}

/** For a commit that is only checked out. */
export function tipAt(commit: string): Mark {
  return { kind: "tip", name: commit, target: commit, label: `commit ${commit.slice(0, 10)}` };
}

/**
 * Makes again, in one step, the named marks that are gone, and gives those that it made. Any other is left to be tried by
 * itself, which shows why it fails.
 */
export function remakeMissing(
  marks: readonly Mark[],
  current: ReadonlyMap<string, Mark>,
  { archive }: Tree,
  packs: readonly string[],
): Set<Mark> {
  const missing = marks.filter((mark) => mark.kind !== "tip" && !current.has(keyOfMark(mark)));
  const moves = missing.map((to) => ({ from: undefined, to }));
  const areMade = moves.length > 0 ? ignoringFailure(() => archive.moveMarks(moves, packs)) : undefined;
  return new Set(missing.filter((_, at) => areMade?.[at]));
}

/** Keeps a mark's history under a new name that says `label`. Doing so again adds nothing. */
export function markBeside(
  mark: Mark,
  label: string,
  current: ReadonlyMap<string, Mark>,
  { archive }: Tree,
  packs: readonly string[],
): Result {
  const occupant = (each: string): Mark | undefined => current.get(keyOfMark(archive.besideMark(mark, each)));
  const chosen = firstUsable(label, (each) => (occupant(each)?.target ?? mark.target) === mark.target);
  const beside = archive.besideMark(mark, chosen);
  if (!occupant(chosen) && !archive.moveMarks([{ from: undefined, to: beside }], packs)[0]) {
    throw new Error(`${beside.label} could not be made`);
  }
  // A tip had no name to lose.
  return { status: mark.kind === "tip" ? "restored" : "beside", detail: beside.label };
}

/** The committed files that are missing. */
export function missingFiles(
  { root, archive }: Tree,
  { commit }: Head,
  contents: Contents,
  packs: readonly string[],
): Map<string, FileData> {
  const paths = archive.pathsBetween(undefined, commit, packs).filter((path) => !statOf(joinPath(root, path)));
  const references = paths.map((path) => ({ path, content: "committed" as const, base: commit }));
  contents.prepare(references);
  return new Map(
    references.flatMap((reference): [string, FileData][] => {
      const data = contents.dataOf(reference);
      return data ? [[reference.path, data]] : [];
    }),
  );
}
