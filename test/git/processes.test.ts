import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { describe, test } from "node:test";
import gitPlugin from "../../src/plugins/git/index.ts";
import { Scene } from "../conformance/scene.ts";
import { verdictOf } from "../support/judge.ts";
import { Sandbox } from "../support/sandbox.ts";
import { needs } from "../support/tools.ts";
import { base } from "./table.ts";

const config = { plugins: [gitPlugin] };

function repository(state: string) {
  const sandbox = new Sandbox();
  sandbox.sh(base() + state);
  return sandbox;
}

describe("git is started only for a command that records work or could harm", () => {
  const sandbox = repository(`git config alias.ci commit; echo old >>b.txt; git stash -q
echo edit >>a.txt; echo new >new.txt; mkdir build; echo x >build/out`);

  for (const command of [
    "git status",
    "git log --oneline -5 | head && git diff $(git merge-base HEAD main)",
    "git checkout -b x && git push -u origin $(git branch --show-current)",
    "git checkout main && git pull",
    "git switch - ; git switch -c other main",
    "git revert HEAD",
    "git fetch origin && git rebase origin/main",
    "git merge spike && git branch -d spike",
    "git stash pop",
    "git reset --soft HEAD~",
    "git rm b.txt && git mv a.txt moved.txt",
    "git tag v1 && git worktree add ../side",
    'cd "$(git rev-parse --show-toplevel)" && git clean -nd',
    "git diff > ../new.patch",
  ]) {
    test(command, async () => {
      const { verdict, processes } = await verdictOf(sandbox, command, { cwd: "repo", config });
      assert.deepEqual([verdict, processes], ["allow", []]);
    });
  }

  for (const [command, count] of [
    ["git add -A && git commit -m x && git push", 1],
    ["git add a.txt; git ci --amend --no-edit; git push", 3],
    ["git stash", 1],
    ["git checkout -- src", 1],
    ["git clean -fd docs", 1],
    ["git checkout -- a.txt", 4],
    ["for file in b.txt src docs feature.txt; do git restore $file; done", 2],
  ] as const) {
    test(`${command} takes ${count}`, async () => {
      assert.equal((await verdictOf(sandbox, command, { cwd: "repo" })).processes.length, count);
    });
  }

  test("a switch asks git only when there is an ignored file that it could overwrite", async () => {
    const { verdict, processes } = await verdictOf(repository("echo secret >.env"), "git checkout main", {
      cwd: "repo",
    });
    assert.deepEqual([verdict, processes.length], ["allow", 2]);
  });

  test("the status covers only the command's paths", async () => {
    const { processes } = await verdictOf(sandbox, "git restore c.txt", { cwd: "repo/src" });
    assert.deepEqual(processes[0]?.slice(-2), ["--", ":(literal)src/c.txt"]);
  });
});

test("judging starts none of the repository's programs and writes nothing", async () => {
  const scene =
    new Scene(`${base()}printf '#!/bin/sh\\ntouch "$HOME/ran"\\n' >../spy; chmod +x ../spy; spy=$(dirname "$PWD")/spy
echo '* diff=spy merge=spy' >.gitattributes; echo old >>b.txt; git stash -q; git commit -q --amend -m reworded
echo edit >>a.txt; git add a.txt; touch -t 200101010000 docs/d.md
mkdir .git/hooks; for hook in post-index-change reference-transaction post-checkout; do cp $spy .git/hooks/$hook; done
for key in core.fsmonitor core.pager diff.external diff.spy.textconv diff.spy.command merge.spy.driver gpg.program; do
  git config $key $spy
done
git config log.showSignature true`);
  const before = scene.fingerprint();
  for (const command of [
    "git reset --hard main && git stash clear",
    "git merge spike; git branch -D spike; git push -f",
    "git checkout HEAD -- $(git diff --name-only HEAD) $(git diff --name-only --output=out)",
    "git reset --hard $(git log -1 --format=%GS) $(git describe --dirty)",
  ]) {
    assert.notEqual((await verdictOf(scene.sandbox, command, { cwd: "repo" })).verdict, "allow", command);
  }
  assert.equal(existsSync(`${scene.sandbox.home}/ran`), false);
  assert.equal(scene.fingerprint(), before);
});

test("objects that a partial clone lacks are not fetched", async () => {
  const scene =
    new Scene(`${base()}git push -q origin spike; git -C ../remote.git config uploadpack.allowFilter true; cd ..
git clone -q --filter=blob:none -b feature "file://$PWD/remote.git" partial; echo WORK-spike-1 >partial/new.txt`);
  const before = scene.fingerprint();
  await verdictOf(scene.sandbox, "git clean -f", { cwd: "partial" });
  assert.equal(scene.fingerprint(), before);
  scene.sandbox.write("partial/new.txt", "never stored\n");
  const { reasons } = await verdictOf(scene.sandbox, "git clean -f", { cwd: "partial" });
  assert.match(reasons, /new\.txt \(untracked/);
});

test("inherited variables that the command unsets do not mislead it", async () => {
  const sandbox = repository("echo edit >>a.txt");
  Object.assign(sandbox.env, { GIT_DIR: sandbox.path("remote.git"), GIT_INDEX_FILE: sandbox.path("none") });
  const { reasons } = await verdictOf(sandbox, "env -u GIT_DIR -u GIT_INDEX_FILE git checkout .", { cwd: "repo" });
  assert.match(reasons, /a\.txt \(\+1 -0\)/);
});

describe("when the state cannot be read, only a command that could harm is stopped, with the cause", () => {
  async function assertUndecided(sandbox: Sandbox, cause: RegExp, { prefix = "", deadlineMs = 120_000 } = {}) {
    const { rules, reasons } = await verdictOf(sandbox, `${prefix}git reset --hard`, { cwd: "repo", deadlineMs });
    assert.deepEqual(rules, ["no-lost-work"]);
    assert.match(reasons, cause);
    const harmless = await verdictOf(sandbox, `${prefix}git status && git add -A && git stash`, { cwd: "repo" });
    assert.deepEqual(harmless.rules, []);
  }

  test("git is missing", async () => {
    const sandbox = repository("");
    sandbox.env.PATH = sandbox.home;
    await assertUndecided(sandbox, /git is not on the PATH/);
  });

  test("git hangs", async () => {
    const sandbox = repository("mkdir ../bin; printf '#!/bin/sh\\nexec sleep 600\\n' >../bin/git; chmod +x ../bin/git");
    sandbox.env.PATH = `${sandbox.path("bin")}:${sandbox.env.PATH}`;
    await assertUndecided(sandbox, /in time|no time was left|took over/, { deadlineMs: 2000 });
  });

  test("the index is corrupt", () => assertUndecided(repository("echo junk >.git/index"), /could not read/));
  test("HEAD is corrupt", () => assertUndecided(repository("echo junk >.git/HEAD"), /damaged/));
  test("the objects are gone", () => assertUndecided(repository("rm -r .git/objects/??"), /could not read/));
  test("the directory is not known", () =>
    assertUndecided(repository(""), /literal path/, { prefix: 'cd "$(pick)" && ' }));

  test("an earlier command could not be followed", async () => {
    const sandbox = repository(
      'echo old >>a.txt; git stash -q; rm .git/objects/$(git rev-parse stash: | sed "s,..,&/,")',
    );
    const { rules } = await verdictOf(sandbox, "git stash pop; git checkout .", { cwd: "repo" });
    assert.deepEqual(rules, ["no-lost-work"]);
  });

  test("a held lock changes no verdict, but a stash can no longer be relied on", async () => {
    const sandbox = repository("echo edit >>a.txt; touch .git/index.lock");
    const rulesOf = async (command: string) => (await verdictOf(sandbox, command, { cwd: "repo" })).rules;
    assert.deepEqual(await rulesOf("git checkout b.txt"), []);
    assert.deepEqual(await rulesOf("git stash && git checkout a.txt"), []);
    assert.deepEqual(await rulesOf("git stash; rm .git/index.lock; git checkout a.txt"), ["no-lost-work"]);
  });
});

test("a reftable repository is read through git", needs("git"), async () => {
  const sandbox = new Sandbox("git");
  sandbox.sh(`${base("--ref-format=reftable")}echo old >>b.txt; git stash -q; echo edit >>a.txt`);
  for (const [command, rules] of [
    ["git checkout b.txt && git commit -am x && git push", []],
    ["git checkout main && git checkout - && git commit -am x", []],
    ["git checkout main && git commit -am x", ["no-main-commit"]],
    ["git branch -D spike", ["no-lost-work"]],
    ["git stash drop", ["no-lost-work"]],
    ["git push origin $(git branch --show-current):main", ["no-main-push"]],
  ] as const) {
    const judgement = await verdictOf(sandbox, command, { cwd: "repo", config });
    assert.deepEqual(judgement.rules, rules, command);
    assert.doesNotMatch(judgement.reasons, /could not be checked/);
  }
});

test("a blocked loop names the work of each round", async () => {
  const sandbox = repository(
    "for n in 1 2 3 4; do git checkout -qb w$n main; echo $n >w; save work-$n; done; git checkout -q main",
  );
  const { reasons } = await verdictOf(sandbox, "for n in 1 2 3 4; do git branch -D w$n; done", { cwd: "repo" });
  assert.match(reasons, /work-1.*work-2.*work-3.*1 more: git branch -D w4/s);
});

/** Each `own-N` adds a file. So does `landed-N`, whose file `trunk` then gets in another commit, and later edits. */
function withManyBranches(laterCommits: number) {
  return repository(String.raw`commit() {
  printf 'commit refs/heads/%s\ncommitter D <d@example.com> %s +0000\ndata 0\n' $1 $((1700000000 + ++time))
  [ -z "$2" ] || echo "from $2"
  printf 'M 100644 inline %s\ndata <<END\n%b\nEND\n' $3 "$4"
}
base=$(git rev-parse main); time=0
{
  for ((n = 1; n <= 200; n++)); do
    commit own-$n $base own-$n "own $n"; commit landed-$n $base landed-$n "landed $n"
    commit trunk "$([ $n != 1 ] || echo $base)" landed-$n "landed $n\nlater"
  done
  for ((n = 1; n <= ${laterCommits}; n++)); do commit trunk "" later $n; done
} | git fast-import --quiet`);
}

for (const { age, laterCommits, most } of [
  { age: "recent", laterCommits: 0, most: 16 },
  { age: "old", laterCommits: 2500, most: 150 },
]) {
  describe(`deleting 200 ${age} branches reads the history once for most of them`, () => {
    const sandbox = withManyBranches(laterCommits);
    for (const [kind, rules] of [
      ["own", ["no-lost-work"]],
      ["landed", []],
    ] as const) {
      for (const command of [
        `git branch -D ${kind}-{1..200}`,
        `for n in {1..200}; do git branch -D ${kind}-$n; done`,
      ]) {
        test(command, async () => {
          const judgement = await verdictOf(sandbox, command, { cwd: "repo" });
          assert.deepEqual(judgement.rules, rules, judgement.reasons);
          assert.doesNotMatch(judgement.reasons, /could not be checked/);
          assert.ok(judgement.processes.length <= most, `${judgement.processes.length} processes`);
          assert.ok(judgement.reasons.length < 2000, `${judgement.reasons.length} characters`);
        });
      }
    }
  });
}
