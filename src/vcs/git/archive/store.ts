// Runs git on one repository, alone or with saved packs laid over it.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import type { Environment, Machine, RunResult } from "../../../base/machine.ts";
import { bytesOf } from "../../../base/names.ts";
import { parentOf } from "../../../base/paths.ts";
import { World } from "../../../shell/world.ts";
import { diskNow } from "../../archiving.ts";
import type { Location } from "../../discovery.ts";
import { type Layout, layoutOf } from "../disk/layout.ts";
import { silencedFilters } from "../own-programs.ts";
import { causeOf, runGit } from "../run.ts";
import type { GitRunOptions } from "../start.ts";

const PACK_HEADER_BYTES: number = 12;
const PACK_COUNT_OFFSET: number = 8;

export type Input = Buffer | readonly string[];

export function hashOf(id: string): "sha1" | "sha256" {
  return id.length === 64 ? "sha256" : "sha1";
}

/** Several packs as one, so that one process can index them all. See `git help format-pack`. */
function joinPacks(files: readonly string[], like: string): Buffer {
  const packs = files.map((file) => readFileSync(file));
  const header = Buffer.from("PACK\0\0\0\x02\0\0\0\0");
  const count = packs.reduce((sum, pack) => sum + pack.readUInt32BE(PACK_COUNT_OFFSET), 0);
  header.writeUInt32BE(count, PACK_COUNT_OFFSET);
  const parts = [header, ...packs.map((pack) => pack.subarray(PACK_HEADER_BYTES, -like.length / 2))];
  const checksum = parts.reduce((hash, part) => hash.update(part), createHash(hashOf(like)));
  return Buffer.concat([...parts, checksum.digest()]);
}

export class Store {
  constructor(
    readonly location: Location,
    readonly machine: Machine,
    private readonly env: Environment = {},
    private readonly timeLeft?: () => number,
  ) {}

  get isBare(): boolean {
    return this.location.store === this.location.root;
  }

  layout(): Layout {
    return layoutOf(this.location.store, this.location.root, World.initial, diskNow(this.machine));
  }

  with(env: Environment, timeLeft: (() => number) | undefined = this.timeLeft): Store {
    return new Store(this.location, this.machine, { ...this.env, ...env }, timeLeft);
  }

  private get directory(): string {
    return this.env.GIT_DIR ?? this.location.root;
  }

  private options(): GitRunOptions {
    const { root } = this.location;
    // If the store is gone, git must not find another further up.
    const place = {
      GIT_CEILING_DIRECTORIES: parentOf(root),
      GIT_DIR: this.location.store === `${root}/.git` ? undefined : this.location.store,
    };
    return { env: { ...place, GIT_LITERAL_PATHSPECS: "1", ...this.env }, timeoutMs: this.timeLeft?.() };
  }

  /** Input that is a list is given one item to a line. */
  attempt(args: readonly string[], input?: Input): RunResult {
    return runGit(this.machine, this.directory, args, {
      ...this.options(),
      input: Buffer.isBuffer(input) ? input : input && bytesOf(input.map((line) => `${line}\n`).join("")),
    });
  }

  silencedFilters(): Set<string> {
    return silencedFilters(this.machine, this.directory, this.options());
  }

  succeeds(args: readonly string[], input?: Input): boolean {
    return this.attempt(args, input).status === 0;
  }

  run(args: readonly string[], input?: Input): Buffer {
    const result = this.attempt(args, input);
    if (result.status !== 0) throw new Error(`git ${args[0]} failed: ${causeOf(result)}`);
    return result.stdout;
  }

  lines(args: readonly string[], input?: Input): string[] {
    return this.run(args, input).toString().split("\n").slice(0, -1);
  }

  /** It reads the repository's objects, and writes its own to a scratch folder. `like` is any of its ids. */
  borrowing(like: string): Store {
    const folder = this.machine.scratch();
    if (!existsSync(this.location.store)) {
      const empty = this.with({ GIT_DIR: folder });
      empty.run(["init", "--bare", "--template=", `--object-format=${hashOf(like)}`]);
      return empty;
    }
    for (const name of ["info", "pack"]) mkdirSync(`${folder}/${name}`);
    writeFileSync(`${folder}/info/alternates`, `${this.layout().commonDir}/objects\n`);
    return this.with({ GIT_OBJECT_DIRECTORY: folder });
  }

  overlaid(packs: readonly string[], like: string): Store {
    const overlay = this.borrowing(like);
    overlay.run(["index-pack", "--stdin"], joinPacks(packs, like));
    return overlay;
  }

  /** Whether it has all that these objects reach. What the `trusted` refs reach is taken as whole. */
  isWhole(ids: readonly string[], trusted: "--all" | "--remotes"): boolean {
    const args = ["rev-list", "--objects", "--quiet", "--exclude-promisor-objects", "--stdin", "--not", trusted];
    return existsSync(this.env.GIT_DIR ?? this.location.store) && this.succeeds(args, ids);
  }

  /** A store that can read these objects. The packs are opened only if the repository cannot. */
  holding(ids: readonly string[], packs: readonly string[]): Store {
    const [like] = ids;
    return like === undefined || packs.length === 0 || this.isWhole(ids, "--all") ? this : this.overlaid(packs, like);
  }
}
