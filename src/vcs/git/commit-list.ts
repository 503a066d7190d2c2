import type { CommitId } from "../../work/types.ts";

export interface Linked {
  readonly id: CommitId;
  readonly parents: readonly CommitId[];
}

/** Some commits, newest first, and how they are related. A call may ask one list thousands of questions. */
export class CommitList<Commit extends Linked> {
  private readonly positions: ReadonlyMap<CommitId, number>;
  /** By position. */
  private readonly parents: readonly (readonly number[])[];

  constructor(readonly commits: readonly Commit[]) {
    this.positions = new Map(commits.map(({ id }, position) => [id, position]));
    this.parents = commits.map(({ parents }) => this.positionsOf(parents));
  }

  has(id: CommitId): boolean {
    return this.positions.has(id);
  }

  /** Those that the tips reach and the excluded ones do not, in the order of the list. */
  between(tips: Iterable<CommitId>, excluded: Iterable<CommitId> = []): Commit[] {
    const seen = new Uint8Array(this.commits.length);
    this.visit(excluded, seen);
    return Array.from(Uint32Array.from(this.visit(tips, seen)).sort(), (position) => this.commits[position] as Commit);
  }

  private positionsOf(ids: Iterable<CommitId>): number[] {
    return Array.from(ids, (id) => this.positions.get(id)).filter((position) => position !== undefined);
  }

  /** Marks what the tips reach, and gives those that were not marked already. */
  private visit(tips: Iterable<CommitId>, seen: Uint8Array): number[] {
    const reached: number[] = [];
    const waiting = this.positionsOf(tips);
    for (let position = waiting.pop(); position !== undefined; position = waiting.pop()) {
      if (seen[position]) continue;
      seen[position] = 1;
      reached.push(position);
      waiting.push(...(this.parents[position] ?? []));
    }
    return reached;
  }
}
