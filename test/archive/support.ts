// A small recorder on top of `Archive`, which calls it in the order that checkpoints and undo do.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { LocalMachine } from "../../src/base/local-machine.ts";
import { bytesOf } from "../../src/base/names.ts";
import type { Archive, Mark } from "../../src/vcs/archive.ts";
import { openGitArchive } from "../../src/vcs/git/archive/index.ts";
import { openHgArchive } from "../../src/vcs/hg/archive/index.ts";
import { Sandbox } from "../support/sandbox.ts";
import { FULL_ONLY, IS_FULL } from "../support/tiers.ts";
import { HG_VERSIONS, type Need, needs, type ToolName } from "../support/tools.ts";

export type System = "git" | "hg";

const OPEN = { git: openGitArchive, hg: openHgArchive };
const SETTINGS = {
  isProtected: () => false,
  isRegenerable: (name: string) => ["node_modules", "build"].includes(name),
};
export const LIMITS = { maxBytes: 2 ** 28, timeoutMs: 60_000 };

/** `commit FILE [TEXT]` appends a line and commits it. `ballast` commits enough to make the repository a large one. */
const PRELUDE = {
  git: `commit() { echo "\${2:-$1}" >> $1; git add $1; git commit -qm "\${2:-$1}"; }
    ballast() { head -c 9000000 /dev/urandom > big; git add big; git commit -qm big; }`,
  hg: `commit() { echo "\${2:-$1}" >> $1; hg commit -qAm "\${2:-$1}" $1; }
    ballast() { head -c 9000000 /dev/urandom > big; hg commit -qAm big big; }`,
};

/** All that a person can see of a repository. */
const APPEARANCE = {
  git: `git --no-optional-locks status --porcelain=v2 -uall; git rev-parse -q --verify HEAD || :; git symbolic-ref -q HEAD || :
    git for-each-ref refs/heads refs/tags; git stash list --format='%H %gs'; git diff | cksum; git fsck --no-dangling 2>/dev/null`,
  hg: `hg status -C; hg log -r 'sort(all(), node)' -T '{node} {phase} {bookmarks} {activebookmark} {ifcontains(rev, revset("."), "@")}\\n'
    cat .hg/branch 2>/dev/null | grep -v '^default$' || :; cat .hg/shelved/* 2>/dev/null | cksum; hg diff --git | cksum; hg verify -q`,
};

/** Each set of tools that a system's tests are repeated with. */
const TOOLS: Record<System, readonly ToolName[][]> = {
  git: IS_FULL ? [[], ["git"]] : [[]],
  hg: HG_VERSIONS.map((version) => [version]),
};

export interface Row {
  name: string;
  /** The systems in which `npm test` has time for it. */
  isQuick?: System[];
  needs?: Need[];
}

/** Runs a row in each system for which it has a story, with each version of that system's tools. */
export function inEachSystem<Story>(
  row: Row & { git?: Story; hg?: Story },
  check: (recorder: Recorder, story: Story) => void,
) {
  const exact = row.needs?.filter((need) => need !== "linux") ?? [];
  for (const system of ["git", "hg"] as const) {
    const story = row[system];
    if (story === undefined) continue;
    for (const tools of exact.length > 0 ? [exact] : TOOLS[system]) {
      const skip = (!row.isQuick?.includes(system) && FULL_ONLY.skip) || needs(...tools, ...(row.needs ?? [])).skip;
      test(`${system} [${tools}] ${row.name}`, { skip }, () => check(new Recorder(system, ...tools), story));
    }
  }
}

export class Recorder {
  readonly box: Sandbox;
  readonly packs: string[] = [];
  readonly covered: string[] = [];
  folder = "repo";
  isBare = false;

  constructor(
    readonly system: System,
    ...tools: ToolName[]
  ) {
    this.box = new Sandbox(...tools);
    this.box.write("../home/.hgrc", "[ui]\nusername = Dev\n[extensions]\nstrip =\nshelve =\nrebase =\nshare =\n");
    mkdirSync(this.root);
  }

  get root() {
    return this.box.path(this.folder);
  }

  sh(script: string) {
    return this.box.sh(`${PRELUDE[this.system]}\n${script}`, this.folder);
  }

  use<T>(action: (archive: Archive) => T): T {
    const machine = new LocalMachine(this.box.env, 120_000);
    const location = {
      system: this.system,
      root: this.root,
      store: this.isBare ? this.root : `${this.root}/.${this.system}`,
    };
    try {
      return action(OPEN[this.system](location, machine, SETTINGS));
    } finally {
      machine.close();
    }
  }

  list(scope: "all" | "tracked" = "all") {
    return this.use((archive) => archive.list(scope, 60_000));
  }

  /** The size of the new pack. */
  pack(marks: readonly Mark[] = this.list().marks) {
    return this.use((archive) => {
      const pack = archive.pack(marks, this.covered, LIMITS);
      if (!pack) return 0;
      const file = this.box.path(`../pack-${this.packs.length}`);
      copyFileSync(pack.file, file);
      this.packs.push(file);
      this.covered.push(...pack.covers);
      return statSync(file).size;
    });
  }

  appearance() {
    return this.sh(APPEARANCE[this.system]);
  }

  checkpoint() {
    const inventory: ReturnType<Archive["list"]> = JSON.parse(JSON.stringify(this.list()));
    this.pack(inventory.marks);
    const read = (path: string) => readFileSync(bytesOf(`${this.root}/${path}`));
    return this.use((archive) => ({
      ...inventory,
      contents: new Map(inventory.files.map(({ path, state }) => [path, state === "deleted" ? undefined : read(path)])),
      stagedContents: new Map([...archive.stagedVersions(inventory.staged)].map(([path, it]) => [path, it.read()])),
      settings: new Map(archive.settingsFiles().map((path) => [path, readFileSync(path)])),
    }));
  }

  undo(saved: ReturnType<Recorder["checkpoint"]>) {
    const isGone = !existsSync(`${this.root}/.${this.system}`);
    if (isGone) this.use((archive) => archive.createStore(saved.marks[0]?.target, saved.settings));
    const now = this.list();
    const from = isGone ? undefined : now.head.commit;
    this.use((archive) => archive.revive(saved.marks, this.packs));
    for (const to of saved.marks) {
      const current = now.marks.find(({ kind, name }) => kind === to.kind && name === to.name);
      if (current?.target === to.target) continue;
      const moved = this.use((archive) => archive.moveMarks([{ from: current, to }], this.packs)[0]);
      assert.ok(moved || to.target === saved.head.commit, to.label);
    }
    this.use((archive) => {
      archive.moveHead(from, saved.head);
      const paths = [
        ...archive.pathsBetween(from, saved.head.commit, this.packs),
        ...now.files.map(({ path }) => path),
      ];
      const committed = saved.head.commit && archive.committedVersions(saved.head.commit, paths, this.packs);
      for (const path of new Set([...paths, ...saved.contents.keys()])) {
        const content = saved.contents.has(path) ? saved.contents.get(path) : committed?.get(path)?.read();
        mkdirSync(bytesOf(dirname(`${this.root}/${path}`)), { recursive: true });
        if (content) writeFileSync(bytesOf(`${this.root}/${path}`), content);
        else rmSync(bytesOf(`${this.root}/${path}`), { force: true });
      }
      const wanted = new Map(saved.staged.map((staged) => [staged.path, staged]));
      const stagedPaths = new Set([...now.staged, ...saved.staged].map(({ path }) => path));
      archive.stage(
        [...stagedPaths].map((path) => ({ path, staged: wanted.get(path), content: saved.stagedContents.get(path) })),
      );
    });
  }
}
