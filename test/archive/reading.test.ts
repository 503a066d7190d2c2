// What an archive says of a repository, and what its packs cost.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { LimitExceeded } from "../../src/base/limits.ts";
import { Unknowable } from "../../src/base/unknown.ts";
import type { Mark } from "../../src/vcs/archive.ts";
import { lostAmong } from "../../src/work/survival.ts";
import { NO_FILE } from "../../src/work/types.ts";
import { PROJECT } from "../support/tools.ts";
import { inEachSystem, LIMITS, type Recorder, type System } from "./support.ts";

const BOTH: System[] = ["git", "hg"];
const GC = "git reflog expire --expire=now --all; git gc -q --prune=now";
const LARGE_CLONE = {
  git: "git init -q ../up; (cd ../up; ballast; commit a); git clone -q ../up .",
  hg: "hg init ../up; (cd ../up; ballast; commit a); hg clone -q ../up .",
};

function statesOf(recorder: Recorder, scope?: "tracked") {
  return Object.fromEntries(recorder.list(scope).files.map(({ path, state }) => [path, state]));
}

function releasedBy(recorder: Recorder, mark: Mark | undefined) {
  return recorder.use((archive) => {
    const [{ commits, changes }] = archive.released([mark ?? assert.fail()], recorder.packs);
    return {
      subjects: commits.map(({ subject }) => subject),
      changes: changes.map(({ path, base, result }) => [
        path.slice(recorder.root.length + 1),
        ...[base, result].map((version) => (version === NO_FILE ? undefined : String(version.read()))),
      ]),
      madeOn: [...new Set(changes.map(({ madeOn }) => madeOn))],
    };
  });
}

const TRACKED = "mkdir -p src/build; echo 1 | tee a gone src/build/kept";
const WORK = `echo 2 >> a; rm gone; mkdir -p new node_modules/x data empty
  touch new/file node_modules/x/y data/db .env src/build/.env`;

inEachSystem(
  {
    name: "lists work, and nothing that can be rebuilt",
    isQuick: BOTH,
    git: `git init -q; ${TRACKED}; printf 'node_modules\\ndata\\n.env\\n' > .gitignore; git add .; git commit -qm base
      git config status.showUntrackedFiles no; ${WORK}; git init -q nested`,
    hg: `hg init; ${TRACKED}; printf 'node_modules\\ndata\\n.env\\n' > .hgignore; hg commit -qAm base
      printf '[commands]\\nstatus.terse = u\\n' > .hg/hgrc; ${WORK}; mkdir -p nested/.hg`,
  },
  (recorder, script) => {
    recorder.sh(script);
    const tracked = { a: "modified", gone: "deleted" };
    const ignored = { data: "ignored", ".env": "ignored", "src/build/.env": "ignored" };
    assert.deepEqual(statesOf(recorder), { ...tracked, ...ignored, "new/file": "untracked", nested: "untracked" });
    assert.deepEqual(statesOf(recorder, "tracked"), tracked);
    recorder.sh(`: > .${recorder.system}ignore`);
    assert.equal(statesOf(recorder)["node_modules/x/y"], "untracked");
  },
);

inEachSystem(
  {
    name: "lists edits that status hides, and submodules that hold work",
    isQuick: ["git"],
    git: `git init -q; git init -q ../lib; (cd ../lib; commit l); for name in clean dirty; do git -c protocol.file.allow=always submodule -q add ../lib $name; done
      echo 1 | tee a b c; git add .; git commit -qm base; git config diff.ignoreSubmodules all
      git update-index --assume-unchanged a c; git update-index --skip-worktree b; echo 2 | tee -a a b dirty/l`,
  },
  (recorder, script) => {
    recorder.sh(script);
    assert.deepEqual(statesOf(recorder), { a: "modified", b: "modified", dirty: "modified" });
  },
);

inEachSystem(
  {
    name: "lists a conflict, beside a folder that cannot be read",
    git: "git init -q; mkdir locked; commit locked/x; commit a; git switch -qc side; commit a x; git switch -q main; commit a y; git merge -q side || :",
    hg: "hg init; mkdir locked; commit locked/x; commit a; commit a x; hg update -q 1; commit a y; hg merge -q --tool :merge || rm a.orig",
  },
  (recorder, script) => {
    recorder.sh(script);
    chmodSync(`${recorder.root}/locked`, 0);
    try {
      assert.deepEqual(statesOf(recorder), { a: "conflicted" });
    } finally {
      chmodSync(`${recorder.root}/locked`, 0o755);
    }
  },
);

inEachSystem(
  {
    name: "changes nothing and starts nothing, to list, pack and read",
    isQuick: BOTH,
    git: `git init -q; commit a; commit b; echo x >> a; git stash -q; echo y >> b; git add b; touch a
      printf '#!/bin/sh\\ntouch ../ran\\ncat\\n' > ../spy; chmod +x ../spy; echo '* filter=spy diff=spy' > .git/info/attributes
      for hook in post-index-change reference-transaction; do cp ../spy .git/hooks/$hook; done
      for key in core.fsmonitor diff.spy.textconv filter.spy.clean filter.spy.smudge; do git config $key $PWD/../spy; done`,
    hg: `hg init; commit a; echo x >> a; hg shelve -q; echo y > b; hg add b; echo 'open("'$PWD'/../ran", "w")' > ../spy.py
      printf '[extensions]\\nspy = ../spy.py\\n[hooks]\\npre-status = touch ../ran\\npreoutgoing = touch ../ran\\n[decode]\\n** = touch ../ran; cat\\n' > .hg/hgrc`,
  },
  (recorder, script) => {
    recorder.sh(script);
    // Any reader of a Mercurial repository refreshes its caches, and the file times in its dirstate.
    const fingerprint = () =>
      readdirSync(recorder.root, { recursive: true, encoding: "utf8" })
        .filter((name) => !/^\.hg\/(w?cache|dirstate)/.test(name) && statSync(`${recorder.root}/${name}`).isFile())
        .map((name) => [name, statSync(`${recorder.root}/${name}`).ctimeMs]);
    const before = fingerprint();
    const { head, marks } = recorder.checkpoint();
    recorder.use((archive) => {
      assert.equal(
        String(
          archive
            .committedVersions(head.commit ?? assert.fail(), ["a"], [])
            .get("a")
            ?.read(),
        ),
        // git's version is of no use without the filter.
        recorder.system === "git" ? "undefined" : "a\n",
      );
      for (const mark of marks) {
        const [{ commits, changes }] = archive.released([mark], recorder.packs);
        const held = mark.kind === "parked" ? [`${recorder.root}/a`] : [];
        assert.deepEqual([commits, changes.map(({ path }) => path)], [[], held]);
      }
    });
    assert.deepEqual(fingerprint(), before);
    assert.ok(!existsSync(recorder.box.path("ran")));
  },
);

inEachSystem(
  {
    name: "packs nothing that a remote has, and the rest once",
    isQuick: ["git"],
    git: [LARGE_CLONE.git, "git stash -q", "git remote remove origin"],
    hg: [LARGE_CLONE.hg, "hg shelve -q", ": > .hg/hgrc"],
  },
  (recorder, [clone = "", park, loseRemote = ""]) => {
    recorder.sh(clone);
    assert.equal(recorder.pack(), 0);
    const sizes = [1, 2, 3, 4, 5].map((number) => {
      recorder.sh(`echo ${number} >> a; ${park}`);
      return recorder.pack();
    });
    assert.ok(
      sizes.every((size) => size > 0 && size < 2000),
      String(sizes),
    );
    recorder.sh("commit b");
    assert.ok(recorder.pack() < 2000);
    assert.equal(recorder.pack(), 0);
    recorder.sh(loseRemote);
    const { marks } = recorder.list();
    const tight = { ...LIMITS, maxBytes: 1_000_000 };
    assert.throws(() => recorder.use((archive) => archive.pack(marks, recorder.covered, tight)), LimitExceeded);
    assert.ok(recorder.pack() > 9_000_000);
    assert.equal(recorder.pack(), 0);
  },
);

inEachSystem(
  { name: "packs a public changeset that the remote never got", hg: `${LARGE_CLONE.hg}; commit b; hg phase -p .` },
  (recorder, script) => {
    recorder.sh(script);
    const size = recorder.pack();
    assert.ok(size > 0 && size < 2000, String(size));
  },
);

inEachSystem(
  {
    name: "writes no ref on history that is not whole",
    git: [LARGE_CLONE.git, "rm -rf .git; git init -q"],
    hg: [LARGE_CLONE.hg, "rm -rf .hg; hg init"],
    isQuick: ["git"],
  },
  (recorder, [clone, destroy = ""]) => {
    recorder.sh(`${clone}; commit b`);
    const { marks } = recorder.checkpoint();
    recorder.sh(destroy);
    const refusal = /history of (branch main|head \w+) is neither .* Run `(git fetch|hg pull)`/;
    assert.throws(() => recorder.use((archive) => archive.revive(marks, recorder.packs)), refusal);
    assert.throws(
      () => recorder.use((archive) => archive.moveMarks([{ from: undefined, to: marks[0] }], recorder.packs)[0]),
      refusal,
    );
    assert.deepEqual(recorder.list().marks, []);
  },
);

inEachSystem(
  {
    name: "tells from the packs what dropped commits held",
    isQuick: BOTH,
    git: ["git init -q", `git reset -q --hard HEAD~2; ${GC}`],
    hg: ["hg init", "hg strip -q --no-backup -r 1"],
  },
  (recorder, [init, drop = ""]) => {
    recorder.sh(`${init}; commit a`);
    const base = recorder.checkpoint();
    recorder.sh("commit a second");
    recorder.checkpoint();
    recorder.sh("commit b third");
    const { marks } = recorder.checkpoint();
    recorder.use((archive) => {
      const added = archive.newCommits(marks, base.marks, recorder.packs);
      assert.deepEqual(
        added.map(({ subject }) => subject),
        ["third", "second"],
      );
      assert.deepEqual(archive.pathsChangedBy(added.map(({ id }) => id)).toSorted(), ["a", "b"]);
      const time = archive.timeOf(added[0]?.id ?? "");
      assert.equal(archive.latestCommitBy(time), added[0]?.id);
      assert.equal(archive.latestCommitBy(time - 86_400_000), undefined);
    });
    const stamp = recorder.use((archive) => archive.stamp());
    recorder.sh(drop);
    assert.notEqual(
      recorder.use((archive) => archive.stamp()),
      stamp,
    );
    assert.deepEqual(releasedBy(recorder, marks[0]), {
      subjects: ["third", "second"],
      changes: [
        ["a", "a\n", "a\nsecond\n"],
        ["b", undefined, "third\n"],
      ],
      madeOn: [base.head.commit],
    });
    const now = recorder.list().marks;
    assert.deepEqual(
      recorder.use((archive) => archive.newCommits(now, marks, recorder.packs)),
      [],
    );
    recorder.sh(`rm -rf .${recorder.system}`);
    assert.deepEqual(releasedBy(recorder, marks[0]).subjects, ["third", "second", "a"]);
  },
);

for (const [name, extra, git, hg] of [
  ["a rebase", "", "git rebase -q other", "hg rebase -q -d other"],
  ["an amend", "", "echo more >> b; git commit -qa --amend -m b", "echo more >> b; hg commit -q --amend -m b"],
  [
    "an amend under evolve",
    "--config experimental.evolution=all",
    undefined,
    "echo more >> b; hg commit -q --amend -m b",
  ],
] as const) {
  inEachSystem(
    {
      name: `releases in ${name} only what the new commit holds`,
      git: git && ["git init -q; commit a; git switch -qc other; commit c; git switch -q main; commit b", git],
      hg: [
        `hg init; ${extra ? "printf '[experimental]\\nevolution = all\\n' > .hg/hgrc;" : ""} commit a; commit c; hg bookmark -i other; hg update -q 0; commit b`,
        hg,
      ],
    },
    (recorder, [start, rewrite]) => {
      recorder.sh(start ?? "");
      const before = recorder.checkpoint();
      recorder.sh(rewrite ?? "");
      const { head } = recorder.checkpoint();
      recorder.use((archive) => {
        const mark = before.marks.find(({ target }) => target === before.head.commit) ?? assert.fail();
        const [{ changes }] = archive.released([mark], recorder.packs);
        assert.deepEqual(
          changes.map(({ path }) => path),
          [`${recorder.root}/b`],
        );
        const versions = archive.committedVersions(head.commit ?? assert.fail(), ["b"], []);
        assert.deepEqual(lostAmong(changes, [{ versionsFor: () => versions.values() }]), []);
      });
    },
  );
}

inEachSystem(
  {
    name: "tells what dropped parked changes held, and takes them away again",
    isQuick: ["git"],
    git: ["git init -q", "git stash -qu", `git stash clear; ${GC}`],
    hg: ["hg init", "hg shelve -qA", "hg shelve --cleanup"],
  },
  (recorder, [init, park, drop = ""]) => {
    recorder.sh(`${init}; commit a; echo x >> a; echo n > new; ${park}`);
    const { marks, head } = recorder.checkpoint();
    const parked = marks.at(-1);
    recorder.sh(drop);
    assert.deepEqual(releasedBy(recorder, parked), {
      subjects: [],
      changes: [
        ["a", "a\n", "a\nx\n"],
        ["new", undefined, "n\n"],
      ],
      madeOn: [head.commit],
    });
    assert.ok(recorder.use((archive) => archive.moveMarks([{ from: undefined, to: parked }], recorder.packs)[0]));
    assert.equal(recorder.list().marks.at(-1)?.name, parked?.name);
    assert.ok(recorder.use((archive) => archive.moveMarks([{ from: parked, to: undefined }], [])[0]));
    assert.deepEqual(recorder.list().marks, marks.slice(0, -1));
  },
);

inEachSystem(
  {
    name: "leaves newer work its name, and restores beside it",
    git: ["git init -q; commit a; git branch work", "commit b; git branch -f work"],
    hg: [
      "hg init; commit a; hg bookmark -i work; echo 1 >> a; hg shelve -q",
      "commit b; hg bookmark -fi work; hg shelve --cleanup; echo 2 >> a; hg shelve -q",
    ],
  },
  (recorder, [start = "", later = ""]) => {
    recorder.sh(start);
    const saved = recorder.checkpoint().marks.filter(({ label }) => /work|shelf/.test(label));
    recorder.sh(later);
    const newer = recorder.list().marks;
    for (const mark of saved) {
      recorder.use((archive) => {
        assert.ok(!archive.moveMarks([{ from: undefined, to: mark }], recorder.packs)[0]);
        assert.ok(archive.moveMarks([{ from: undefined, to: archive.besideMark(mark, "old") }], recorder.packs)[0]);
      });
    }
    const targets = (marks: readonly Mark[]) => marks.map(({ target }) => target).sort();
    assert.deepEqual(targets(recorder.list().marks), targets([...saved, ...newer]));
  },
);

inEachSystem(
  {
    name: "moves no branch that another tree has checked out",
    git: "git init -q; commit a; git worktree add -q ../side; commit b",
  },
  (recorder, script) => {
    recorder.sh(script);
    const [main, side] = recorder.list().marks as [Mark, Mark];
    recorder.use((archive) => {
      assert.deepEqual(archive.linkedTrees(), [recorder.box.path("side")]);
      assert.ok(archive.keepsEveryCommit({ from: side, to: undefined }));
      assert.ok(!archive.keepsEveryCommit({ from: main, to: { ...main, target: side.target } }));
      assert.ok(!archive.moveMarks([{ from: side, to: { ...side, target: main.target } }], [])[0]);
    });
  },
);

inEachSystem(
  {
    name: "gets back a branch of a bare repository, beside damaged refs",
    git: `git init -q ../up; (cd ../up; commit a; git switch -qc spike; commit b; git switch -q main); git clone -q --bare ../up .`,
  },
  (recorder, script) => {
    recorder.isBare = true;
    recorder.sh(script);
    const { marks } = recorder.checkpoint();
    recorder.sh(`git branch -qD spike; ${GC}; : > refs/heads/empty; echo ${"1".repeat(40)} > refs/heads/dangling`);
    assert.equal(recorder.pack(), 0);
    assert.deepEqual(releasedBy(recorder, marks[1]).subjects, ["b"]);
    assert.ok(recorder.use((archive) => archive.moveMarks([{ from: undefined, to: marks[1] }], recorder.packs)[0]));
    assert.equal(recorder.sh("git log --format=%s spike"), "b\na\n");
  },
);

inEachSystem(
  { name: "opens the history of a format 1 rescue copy", isQuick: BOTH, git: "git init -q", hg: "hg init" },
  (recorder, init) => {
    const folder = `${PROJECT}/test/checkpoint/fixtures/version-1/20270102-072206-t8iw7`;
    const { histories } = JSON.parse(readFileSync(`${folder}/contents.json`, "utf8"));
    const {
      data,
      refs,
      stashes = [],
      staged = [],
    } = histories.find(({ system }: { system: string }) => system === recorder.system);
    const packs = [recorder.box.path("pack")];
    writeFileSync(packs[0] ?? "", readFileSync(`${folder}/data`).subarray(data.start, data.start + data.length));
    recorder.sh(init);
    const marks: Mark[] = [
      ...refs.map(({ name, id }: Record<string, string>) => ({ kind: "ref", name, target: id, label: name })),
      ...stashes.map(({ id, subject }: Record<string, string>) => ({
        kind: "parked",
        name: id,
        target: id,
        label: subject,
        detail: { message: subject },
      })),
    ];
    const entries = staged.map(({ mode, id }: Record<string, string>) => ({
      path: "a",
      entry: `${mode} ${id} 0`,
      hasContent: true,
    }));
    recorder.use((archive) => {
      for (const to of marks) assert.ok(archive.moveMarks([{ from: undefined, to }], packs)[0]);
      const content = archive.stagedVersions(entries, packs).get("a")?.read();
      if (content) archive.stage([{ path: "a", staged: entries[0], content }]);
    });
    const now = recorder.list();
    assert.deepEqual(
      now.marks.map(({ name, target }) => [name, target]),
      marks.map(({ name, target }) => [name, target]),
    );
    assert.deepEqual(now.staged, entries);
  },
);

inEachSystem(
  { name: "gives up on a listing at its time limit", isQuick: BOTH, git: "git init -q", hg: "hg init" },
  (recorder, init) => {
    recorder.sh(init);
    assert.throws(() => recorder.use((archive) => archive.list("all", 0)), Unknowable);
  },
);
