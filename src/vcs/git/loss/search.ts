// Searches of the history. The first few of a call each run git; a call that makes more shares one reading.

import { UNKNOWN, unlessUnknowable } from "../../../base/unknown.ts";
import type { CommitId } from "../../../work/types.ts";
import { CommitList } from "../commit-list.ts";
import { type LoggedCommit, readLog } from "../disk/objects.ts";
import { isObjectId } from "../disk/refs.ts";
import { MAX_PATHS } from "../disk/status.ts";
import { type Ancestry, ancestryOf } from "../model/history.ts";
import { mergeHead } from "../model/progress.ts";
import { HEADS, type Repo, STASH, TAGS } from "../model/repo.ts";
import { isSymbolic, type Rev } from "../model/revs.ts";
import { versionsIn } from "./versions.ts";

/** How far back a search goes when nothing else bounds it. */
const SEARCHED_COMMITS: number = 2000;
const SEPARATE_SEARCHES: number = 4;
/** How many times as far back each new shared reading goes. */
const GROWTH: number = 4;
const BOUND: string = `--max-count=${SEARCHED_COMMITS}`;

/** The commits that working trees hold without a ref: a detached HEAD, and the other side of a merge. */
export function looseHeads(repo: Repo): (Rev | undefined)[] {
  return repo.workTrees().flatMap((tree) => {
    const head = tree.rawRef("HEAD");
    return [isSymbolic(head) ? undefined : head, repo.detailed ? mergeHead(tree) : undefined];
  });
}

/** Like any ref, it keeps the commits under it. The quick pass cannot tell whether a `git stash` has saved anything. */
export function newestStash(repo: Repo): Rev | undefined {
  return repo.detailed && repo.fact("stashes") !== UNKNOWN ? repo.stashes()[0] : undefined;
}

/** What is kept by anything other than a ref that the call has left alone. */
export function keptInCall(repo: Repo): Ancestry {
  return ancestryOf([...repo.table("refs").values(), ...looseHeads(repo), newestStash(repo)], "work");
}

function storedTips(repo: Repo): { name: string; id: CommitId }[] {
  return repo.session.remember(`tips ${repo.layout.commonDir}`, () =>
    repo.stored.names("refs/").flatMap((name) => {
      const id = unlessUnknowable(() => repo.stored.read(name));
      // Under refs/jj, Jujutsu keeps every snapshot that it ever took, and nobody sees them.
      return id && isObjectId(id) && name !== STASH && !name.startsWith("refs/jj/") ? { name, id } : [];
    }),
  );
}

/** The existing commits, or annotated tags, from which everything visible is reached. */
export function visibleTips(repo: Repo): CommitId[] {
  const changed = repo.table("refs");
  const tips = new Set(keptInCall(repo).real);
  for (const { name, id } of storedTips(repo)) if (!changed.has(name)) tips.add(id);
  return [...tips];
}

function peelerOf(repo: Repo): (id: CommitId) => CommitId {
  const commits = repo.session.remember(`peeled ${repo.layout.commonDir}`, () => {
    const tags = storedTips(repo).filter(({ name }) => name.startsWith(TAGS));
    const input = tags.map((tag) => `${tag.id}^{}\n`).join("");
    const lines = input ? repo.ask(["cat-file", "--batch-check=%(objectname)"], input).split("\n") : [];
    return new Map(
      tags.map(({ id }, at): [CommitId, CommitId] => {
        const commit = lines[at] ?? "";
        return [id, isObjectId(commit) ? commit : id];
      }),
    );
  });
  return (id) => commits.get(id) ?? id;
}

/** An annotated tag's id is not that of its commit. Any other id is given back as it is. */
export function peeled(repo: Repo, id: CommitId): CommitId {
  return peelerOf(repo)(id);
}

function revisions(tips: readonly CommitId[], excluded: readonly CommitId[]): string[] {
  return [...tips, ...excluded.map((id) => `^${id}`)];
}

/** The newest commits of the repository. */
interface Reading {
  readonly list: CommitList<LoggedCommit>;
  readonly bound: number;
  readonly began: number;
  readonly ended: number;
}

function readRecent(repo: Repo, bound: number): Reading {
  const began = Date.now();
  const options = ["--ignore-missing", "-c", "--date-order", `--max-count=${bound}`];
  const list = new CommitList(readLog(repo, options, visibleTips(repo)));
  // Such a call is going through the branches, so the files that they change are queued to be read together.
  const branches = storedTips(repo).flatMap(({ name, id }) => (name.startsWith(HEADS) ? id : []));
  const unmerged = list.between(branches, ancestryOf([repo.head()], "parents").real);
  const paths = new Set(unmerged.flatMap(({ changes }) => changes.map(({ path }) => path)));
  for (const { path, to } of list.commits.flatMap(({ changes }) => changes))
    if (paths.has(path)) versionsIn(repo).of(to);
  return { list, bound, began, ended: Date.now() };
}

/** Once doing without a longer reading has cost as much as that would, if there is time for it. */
function isWorthExtending({ list, bound, began, ended }: Reading, { machine }: Repo): boolean {
  const costMs = (ended - began) * GROWTH;
  return list.commits.length === bound && Date.now() - ended >= costMs && 2 * costMs < machine.remainingMs();
}

/** Counts a search. After the first few, it is answered from the shared reading, unless `answer` finds that too short. */
function fromShared(
  repo: Repo,
  answer: (list: CommitList<LoggedCommit>) => LoggedCommit[] | undefined,
): LoggedCommit[] | undefined {
  const searches = repo.session.remember(
    `searches ${repo.layout.commonDir}`,
    (): { count: number; shared?: Reading } => ({ count: 0 }),
  );
  if (++searches.count <= SEPARATE_SEARCHES) return undefined;
  searches.shared ??= readRecent(repo.original(), SEARCHED_COMMITS);
  const found = answer(searches.shared.list);
  if (found || !isWorthExtending(searches.shared, repo)) return found;
  searches.shared = readRecent(repo.original(), searches.shared.bound * GROWTH);
  return answer(searches.shared.list);
}

/** The commits behind `tips` that are not visible and not behind `floors`. */
export function hiddenCommits(
  repo: Repo,
  tips: readonly CommitId[],
  floors: Iterable<CommitId>,
): CommitList<LoggedCommit> {
  const excluded = [...visibleTips(repo), ...floors];
  const shared = fromShared(repo, (list) => {
    const found = list.between(tips, excluded.map(peelerOf(repo)));
    return [...tips, ...found.flatMap(({ parents }) => parents)].every((id) => list.has(id)) ? found : undefined;
  });
  return new CommitList(shared ?? readLog(repo, ["--ignore-missing", "-c", "--topo-order"], revisions(tips, excluded)));
}

export interface Search {
  /** From `visibleTips`. */
  readonly tips: readonly CommitId[];
  /** This commit and its ancestors are left out. */
  readonly after: CommitId | undefined;
}

function search(repo: Repo, { tips, after }: Search, ask: (revisions: string[]) => LoggedCommit[]): LoggedCommit[] {
  if (tips.every((tip) => tip === after)) return [];
  const excluded = after ? [after] : [];
  const shared = fromShared(repo, (list) =>
    excluded.every((id) => list.has(id)) ? list.between(tips.map(peelerOf(repo)), excluded) : undefined,
  );
  return shared ?? ask(revisions(tips, excluded));
}

/** At least the commits that change these paths. With `isThorough`, however far back they are. */
export function commitsChanging(
  repo: Repo,
  range: Search,
  paths: readonly string[],
  isThorough: boolean,
): LoggedCommit[] {
  const scope = paths.length > MAX_PATHS ? [] : paths;
  const options = ["--ignore-missing", "-c", "--full-history", ...(isThorough ? [] : ["--sparse", BOUND])];
  return search(repo, range, (searched) => readLog(repo, options, searched, ["--", ...scope]));
}

/** At least the commits that give any file one of these blobs. */
export function commitsStoring(repo: Repo, range: Search, blobIds: readonly string[]): LoggedCommit[] {
  return search(repo, range, (searched) => {
    // A bound on the log itself would count only the commits that match.
    const listed = repo.ask(["rev-list", "--ignore-missing", BOUND, "--stdin"], `${searched.join("\n")}\n`);
    const options = ["--no-walk", "-m", "--first-parent", ...blobIds.map((id) => `--find-object=${id}`)];
    return listed ? readLog(repo, options, listed.trimEnd().split("\n")) : [];
  });
}
