// Where the line runs between a loss and everyday work.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Agent, asPerson } from "../guard/agent.ts";
import { Sandbox } from "../support/sandbox.ts";
import { needs } from "../support/tools.ts";
import { GIT_BASE, GIT_FORGET, HG_BASE, noteGitRuns } from "./support.ts";

const DIVERGED =
  "git switch -qc feat; echo f > a; git commit -qam f; git switch -q main; echo m > a; git commit -qam m";
const DATABASE = "echo 1 > dev.db; echo 2 > dev.db-wal";

const CASES: [setup: string, script: string, lost: string[]][] = [
  [`${DIVERGED}; git merge feat || true`, "git merge --abort", []],
  [`${DIVERGED}; git rebase feat || true`, "git rebase --abort", []],
  [`${DIVERGED}; git merge feat || echo mine >> a`, "git merge --abort", ["a"]],
  ["echo 2 > a; git stash -q; echo 3 > a; git commit -qam 3; git stash pop || true", "git reset --hard", []],
  ["mkdir d; echo mine > d/notes", "rm -rf d && git clone -q . d", ["d/notes"]],
  ["mkdir d; echo mine > d/notes", "git init -q d", []],
  [`${DATABASE}; echo 3 > .a.swp`, "rm dev.db-wal .a.swp", []],
  [`${DATABASE}; echo 3 > a-journal`, "rm dev.db* a-journal", ["a-journal", "dev.db", "dev.db-wal"]],
];

const namesIn = (report: string) => [...report.matchAll(/^ {2}(\S+) \(/gm)].map(([, name]) => name);

for (const [setup, script, lost] of CASES) {
  test(`\`${script}\` loses ${lost.join(", ") || "nothing"}`, async () => {
    const sandbox = new Sandbox();
    asPerson(sandbox, `${GIT_BASE}; ${setup}`);
    assert.deepEqual(namesIn((await new Agent(sandbox).runHidden(script)).report), lost);
  });
}

test("a file that is replaced as its folder becomes a repository can be brought back", async () => {
  const sandbox = new Sandbox();
  asPerson(sandbox, `${GIT_BASE}; mkdir d; echo mine > d/a`);
  await new Agent(sandbox).runHidden("rm -rf d && git clone -q . d");
  assert.equal(sandbox.cli(["undo", "d/a"]).status, 0);
  assert.match(sandbox.sh("cat d/a*"), /mine/);
});

test("`hg merge --abort` of an untouched conflict loses nothing", needs("hg"), async () => {
  const sandbox = new Sandbox("hg");
  const diverged = "echo f > a; hg commit -m f; hg update -q 0; echo m > a; hg commit -qm m";
  asPerson(sandbox, `${HG_BASE}; ${diverged}; hg merge -t :merge || true`);
  assert.equal((await new Agent(sandbox).runHidden("hg merge --abort")).report, "");
});

test("a copy stands in for the person's edit once the original has been put back as committed", async () => {
  const sandbox = new Sandbox();
  asPerson(sandbox, `${GIT_BASE}; echo mine >> a`);
  const agent = new Agent(sandbox);
  for (const command of ["cp a a.bak", "git restore a"]) assert.equal((await agent.run(command)).report, "");
  assert.equal(await agent.propose("git clean -f"), "block no-lost-work");
  assert.match((await agent.run("rm a.bak")).report, /work that you did not write.*\n {2}a\.bak/);
});

test("history that goes when a repository is started afresh is lost, although the files remain", async () => {
  const sandbox = new Sandbox();
  asPerson(sandbox, GIT_BASE);
  const { report } = await new Agent(sandbox).runHidden("rm -rf .git; git init -q; git add .; git commit -qm afresh");
  assert.match(report, /\.git \(the repository\)\n {2}branch main: \w+ base/);
});

test("among many deleted branches, one that was not merged is lost even once it has been collected", async () => {
  const sandbox = new Sandbox();
  const branches = "for n in $(seq 10 34); do git branch merged$n; done";
  asPerson(sandbox, `${GIT_BASE}; ${DIVERGED}; ${branches}`);
  const agent = new Agent(sandbox);
  const clear = "git branch -D $(git branch --list 'merged*')";
  assert.equal((await agent.runHidden(clear)).report, "");
  asPerson(sandbox, branches);
  assert.match((await agent.runHidden(`${clear} feat; ${GIT_FORGET}`)).report, /:\n {2}branch feat: \w+ f\nUnless/);
});

test("deleting hundreds of squashed branches takes few processes, and only the one that was not merged is lost", async () => {
  const sandbox = new Sandbox();
  const commit = String.raw`printf 'commit refs/heads/%s\ncommitter D <d@example.com> 1700000000 +0000\ndata 2\n%s\n%bM 100644 inline %s\ndata 4\n%s\n'`;
  asPerson(
    sandbox,
    String.raw`${GIT_BASE}; from="from $(git rev-parse HEAD)\n"; for n in $(seq 100 399); do
      ${commit} old$n b "$from" f$n $n; [ $n = 377 ] || ${commit} trunk s "$([ $n != 100 ] || echo "$from")" f$n $n
    done | git fast-import --quiet`,
  );
  const runs = noteGitRuns(sandbox);
  const { report } = await new Agent(sandbox).runHidden("git branch -qD $(git branch --list 'old*')");
  assert.deepEqual(report.match(/branch old\d+/g), ["branch old377"]);
  assert.ok(runs().length < 300);
});

test("a shelf whose base was rewritten is lost only if it is not unshelved", needs("hg"), async () => {
  const reportOf = async (ending: string) => {
    const sandbox = new Sandbox("hg");
    asPerson(sandbox, `${HG_BASE}; echo 2 >> b; hg commit -m two; echo mine >> a; echo new > n; hg add n`);
    const agent = new Agent(sandbox);
    await agent.runHidden("hg shelve -q -n mine");
    await agent.runHidden("hg commit -q --amend -m reworded");
    return (await agent.runHidden(ending)).report;
  };
  assert.equal(await reportOf("hg unshelve -q"), "");
  assert.match(await reportOf("hg shelve -d mine"), /shelf mine/);
});
