// The look after a call, `history` and `undo`, as a person meets them.
import assert from "node:assert/strict";
import { existsSync, statSync } from "node:fs";
import { describe, test } from "node:test";
import { Agent, asPerson, configure } from "../guard/agent.ts";
import { stateOf as stateFolderOf } from "../state/support.ts";
import { Sandbox } from "../support/sandbox.ts";
import { byTier, FULL_ONLY, sample } from "../support/tiers.ts";
import { needs } from "../support/tools.ts";
import { GIT_BASE, GIT_FORGET, gitState, HG_BASE, hgState, noteGitRuns, snapshot } from "./support.ts";

function inGit(setup = "true", options = {}) {
  const sandbox = new Sandbox();
  asPerson(sandbox, `${GIT_BASE}; ${setup}`);
  return new Agent(sandbox, "conversation", options);
}

function cli(sandbox: Sandbox, ...args: string[]) {
  const { status, stdout, stderr } = sandbox.cli(args);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

const adviceIn = (report: string) => /bring it back: {2}(.*)$/m.exec(report)?.[1] ?? "false";
const FEATURE = "git switch -qc feat; for n in 1 2; do echo $n > f$n; git add .; git commit -qm $n; done";
const HG_FEATURE = "hg bookmark feat; for n in 1 2; do echo $n > f$n; hg commit -qAm $n; done";

const LOSSES: Record<string, [setup: string, script: string][]> = {
  git: [
    ["mkdir -m 700 u; echo 1 > u/$'caf\\xe9'; ln -s a u/l; echo 2 >> a; chmod +x a", "rm -rf u a"],
    ["echo 2 >> a; git add a; echo 3 >> a; git rm -q b; echo 1 > n; git add n", "git reset -q --hard"],
    [`${FEATURE}; echo 3 >> f2`, `git reset -q --hard main; ${GIT_FORGET}`],
    ["echo 2 >> a; echo 1 > n; git add n; git stash -q; echo 3 >> b", "rm -rf .git a b"],
    ["for n in 1 2 3; do echo $n > a; git stash -qm $n; done", `git stash clear; ${GIT_FORGET}`],
    [`${FEATURE}; git switch -q main`, `git branch -D feat; ${GIT_FORGET}`],
    [`${FEATURE}; echo 3 >> a`, "git switch -qf main"],
    [`${FEATURE}; git switch -q --detach; git branch -D feat`, `git switch -q main; ${GIT_FORGET}`],
    ["echo .env > .git/info/exclude; echo KEY > .env; chmod 600 .env", ": > .env"],
    ["git rm -q a; echo new > a", "git reset -q --hard"],
    ["chmod +x a", "git checkout -- a"],
    ["rm a; mkdir a; echo 1 > a/f", "git reset -q --hard"],
    ["echo 2 >> a", "git show HEAD:a > a"],
    ["echo 2 >> a; git commit -qam two; echo 3 >> a", "rm -rf .git/* a"],
  ],
  hg: [
    ["echo 2 >> a; hg rm b; echo 1 > n; hg add n", "hg update -qC .; hg purge --no-confirm"],
    [`${HG_FEATURE}; echo 3 >> f2`, "hg debugstrip -qf --no-backup -r 1"],
    ["echo 2 >> a; hg shelve -q -n one", "hg shelve -d one; rm -r .hg/shelve-backup"],
    [`${HG_FEATURE}; echo 3 >> a`, "rm -rf .hg f1"],
  ],
};

for (const [system, base, stateOf, count] of [
  ["git", GIT_BASE, (sandbox: Sandbox) => [gitState(sandbox), sandbox.sh("git status -sb")], 6],
  ["hg", HG_BASE, (sandbox: Sandbox) => [hgState(sandbox), sandbox.sh("hg shelve -lq")], 1],
] as const) {
  const tools = system === "hg" ? (["hg"] as const) : [];
  describe(system, needs(...tools), () => {
    for (const [position, [setup, script]] of sample(LOSSES[system], count).entries()) {
      test(`a hidden \`${script}\` is reported, and both the advice and the rescue copy bring it back`, async () => {
        const sandbox = new Sandbox(...tools);
        asPerson(sandbox, `${base}; ${setup}`);
        const before = stateOf(sandbox);
        const agent = new Agent(sandbox, "conversation", { livesOn: position % 2 === 1 });
        const { report, told } = await agent.runHidden(script);
        assert.match(report, /^\[steering:lost-work\] .* deleted work that you did not write/);
        assert.ok(told.join().includes(adviceIn(report)));
        const undone = await agent.run(adviceIn(report));
        assert.deepEqual([undone.outcome, undone.report], ["allow", ""]);
        assert.deepEqual(stateOf(sandbox), before);

        if (script.includes("switch")) return;
        asPerson(sandbox, script);
        cli(sandbox, "rescue", "restore");
        const work = (state: typeof before) => ({ ...state[0], files: { ...state[0].files, "/b": "" } });
        assert.deepEqual(work(stateOf(sandbox)), work(before));
      });
    }
  });
}

const HARMLESS: [setup: string, script: string][] = [
  ["echo 2 >> a; echo 1 > n", "git add -A; git commit -qm all"],
  ["echo 2 >> a; echo 1 > n", "mkdir d; mv a n d; echo more >> d/n"],
  ["echo 2 >> a", "echo other > a"],
  ["echo 2 >> a", "sed -i s/2/two/ a; git commit -qam two"],
  ["echo 2 >> a; git stash -q", "git stash pop -q"],
  [FEATURE, "echo changed > f2; git commit -qa --amend -m again"],
  [`${FEATURE}; git switch -q main; git commit -q --allow-empty -m next`, "git rebase -q main feat"],
  [`${FEATURE}; git switch -q main`, "git merge -q --squash feat; git commit -qm squash; git branch -D feat"],
  [FEATURE, "git reset -q --soft main"],
  ["echo build > .git/info/exclude; mkdir build; echo 1 > build/out", "rm -rf build b"],
  ["git worktree add -q --detach ../tree", "git worktree remove ../tree"],
];

for (const [setup, script] of sample(HARMLESS, 5)) {
  test(`a hidden \`${script}\` is not reported`, async () => {
    const agent = inGit(setup);
    await agent.prompt();
    const { report, told } = await agent.runHidden(script);
    assert.deepEqual([report, told, agent.copies()], ["", [], []]);
  });
}

test("the person is told where their work was parked", async () => {
  const { report, told } = await inGit("echo 2 >> a").run("git stash -m aside");
  assert.deepEqual([report, told.length], ["", 1]);
  assert.match(told.join(), /set aside work that is not its own.*aside/);
});

test("a call whose end is never reported is looked at with the next event, once", async () => {
  const agent = inGit("echo 1 > notes; echo 2 >> a");
  await agent.before(agent.use("make"));
  agent.sandbox.sh("rm notes");
  asPerson(agent.sandbox, "echo later >> a");
  assert.match((await agent.run("ls")).message, /`make`, or something that ran with it, deleted work.*\n {2}notes/);
  assert.equal((await agent.run("ls")).message, "");
  cli(agent.sandbox, "undo");
  assert.equal(agent.sandbox.sh("cat notes a"), "1\na\n2\nlater\n");
});

test("a loss by something left running in the background is reported at the next prompt", async () => {
  const agent = inGit("echo 1 > notes");
  const use = agent.use("make watch");
  await agent.before(use);
  await agent.guard.after(use, { exitCode: undefined, isStillRunning: true });
  agent.sandbox.sh("rm notes");
  agent.sandbox.sh(adviceIn((await agent.prompt()).message));
  assert.equal(agent.sandbox.sh("cat notes"), "1\n");
});

test("a linked worktree that a script deletes comes back, with its work and its branch", async () => {
  const agent = inGit("git worktree add -q ../tree; echo 2 >> ../tree/a");
  await agent.prompt();
  assert.match((await agent.runHidden("rm -rf ../tree; git worktree prune")).report, /\.\.\/tree\/a/);
  cli(agent.sandbox, "undo");
  assert.equal(agent.sandbox.sh("git status -sb", "../tree"), "## tree\n M a\n");
});

test("undo keeps later edits, shows its work first if asked, and can itself be undone", async () => {
  const agent = inGit("seq 9 > a; git commit -qam nine");
  const { sandbox } = agent;
  await agent.run("sed -i s/1/one/ a; echo 1 > made; echo 1 > shared");
  asPerson(sandbox, "sed -i s/2/two/ a; echo mine >> shared");
  const before = snapshot(sandbox.root);
  assert.match(cli(sandbox, "undo", "--dry-run"), /^-one\n\+1\n two$[\s\S]*Would remove file made/m);
  assert.deepEqual(snapshot(sandbox.root), before);
  assert.match(cli(sandbox, "undo"), /Left as it is: file shared.*\n.*undo \w{6}\n$/);
  assert.equal(sandbox.sh("head -2 a; cat shared; ls"), "1\ntwo\n1\nmine\na\nb\nshared\n");
  cli(sandbox, "undo");
  assert.deepEqual(snapshot(sandbox.root), before);
});

test("where later edits are in the way, the lost version goes beside them", async () => {
  const agent = inGit("echo first > notes");
  await agent.run("rm notes");
  asPerson(agent.sandbox, "echo second > notes");
  assert.match(cli(agent.sandbox, "undo"), /Not overwritten: file notes/);
  assert.equal(agent.sandbox.sh("cat notes notes.rescued-*"), "second\nfirst\n");
});

test("undo removes no commit, and no file that was moved in from outside", async () => {
  const agent = inGit("echo 1 > ../outside");
  const { sandbox } = agent;
  await agent.run("echo 2 >> a; git commit -qam two; mv ../outside .");
  cli(sandbox, "undo");
  assert.equal(sandbox.sh("git log --format=%s; git status -s; cat a"), "two\nbase\n M a\n?? outside\na\n");
});

test("an amend is undone with the amended commit kept on a branch", async () => {
  const agent = inGit("echo 2 >> a; git commit -qam two");
  await agent.run("echo 3 >> a; git commit -qa --amend -m three");
  cli(agent.sandbox, "undo");
  assert.equal(
    agent.sandbox.sh("git status -s; git log --format=%s; git log -1 --format=%s --branches='undone-*'"),
    "two\nbase\nthree\n",
  );
});

test("calls are chosen by path, prompt, agent and id, and the person's edits only by id", async () => {
  const agent = inGit();
  const { sandbox } = agent;
  const other = new Agent(sandbox, "other");
  await agent.prompt();
  await agent.run("echo 1 > one");
  await agent.prompt();
  await other.run("echo 1 > theirs");
  await agent.run("echo 1 > two; echo 1 > three");
  asPerson(sandbox, "echo 1 > mine");
  await agent.run("echo 1 > four");
  const removed = (...args: string[]) =>
    JSON.parse(cli(sandbox, "undo", "--dry-run", "--json", ...args))
      .outcomes.map(({ name }: { name: string }) => name.split("/").at(-1))
      .sort()
      .join(" ");
  assert.equal(removed("three"), "three");
  assert.equal(removed("--prompt"), "four three two");
  assert.equal(removed("--by", "other"), "theirs");
  assert.equal(removed("--since", "1h"), "four one theirs three two");
  const [mine] = JSON.parse(cli(sandbox, "history", "--json", "mine"));
  assert.deepEqual(
    [mine.who, mine.files, removed(mine.id)],
    ["person", [{ path: "mine", change: "added", lost: false, added: 1, removed: 0 }], "mine"],
  );
  assert.deepEqual([sandbox.cli(["undo", "mine"]).status, sandbox.cli(["undo", "zzzzzz"]).status], [1, 2]);
});

test("history marks a loss, shows text as text, and ends with what to type", async () => {
  const agent = inGit("printf 'x\\033[2J\\n' > $'odd\\033name'");
  await agent.run("rm odd*");
  const shown = cli(agent.sandbox, "history", "--patch");
  assert.match(shown, /^\w{6} {2}moments ago {2}test conversa {2}rm\n {4}deleted {3}odd\\x1bname {2}\+0 -1 {2}lost\n/);
  assert.ok(!shown.includes("\x1b"));
  agent.sandbox.sh(shown.trimEnd().split(":  ").at(-1) ?? "false");
  assert.ok(existsSync(agent.sandbox.path("odd\x1bname")));
});

test("history offers no loss that has been undone, until that undo is undone", async () => {
  const agent = inGit("echo 1 > one; echo 2 > two");
  const { sandbox } = agent;
  await agent.run("rm one");
  await agent.run("rm two");
  const [two, one] = JSON.parse(cli(sandbox, "history", "--json"));
  const offered = () => /undo (\w+)$/.exec(cli(sandbox, "history", "--lost").trimEnd())?.[1];
  cli(sandbox, "undo");
  assert.equal(offered(), one.id);
  assert.match(cli(sandbox, "history"), new RegExp(`^${two.id} .* rm {2}\\(undone\\)$`, "m"));
  cli(sandbox, "undo");
  assert.equal(offered(), two.id);
});

test("a tree that a call deleted whole comes back from the folder above it, and no other is touched from there", async () => {
  const agent = inGit("echo 1 > notes; echo 2 > more");
  const { sandbox } = agent;
  const undoAbove = () => sandbox.cli(["undo"], { cwd: ".." }).status;
  await agent.run("rm more");
  assert.equal(undoAbove(), 2);
  const before = [snapshot(sandbox.root), gitState(sandbox)];
  await agent.runHidden("cd ..; rm -rf root");
  assert.equal(undoAbove(), 0);
  assert.deepEqual([snapshot(sandbox.root), gitState(sandbox)], before);
  assert.equal(undoAbove(), 2);
});

test("rescue keeps to the repository that it is run in, follows one that has moved, and restores chosen paths", async () => {
  const agent = inGit("echo 1 > one; echo 2 > two");
  const { sandbox } = agent;
  await agent.run("rm one two");
  sandbox.sh("git init -q ../other; ln -s other ../link; mv ../root ../moved; mkdir ../root", "..//root");
  const rescue = (cwd: string, ...args: string[]) => sandbox.cli(["rescue", ...args], { cwd });
  assert.deepEqual(
    [rescue("../other", "restore").status, JSON.parse(rescue("../other", "list", "--json").stdout)],
    [1, []],
  );
  assert.match(rescue("../moved", "list").stdout, /2 files: .*one and .*two/);
  assert.equal(rescue("../moved", "restore", "two").status, 0);
  assert.equal(rescue("../other", "restore", agent.copies()[0] ?? "", "--into", "../link").status, 0);
  assert.equal(sandbox.sh("ls moved other root", ".."), "moved:\na\nb\ntwo\n\nother:\none\ntwo\n\nroot:\n");
});

test("files are still followed once a call has broken the repository", async () => {
  const agent = inGit("echo 1 > notes");
  assert.match((await agent.runHidden("echo broken > .git/index; rm notes")).report, /notes \(1 line\)/);
  cli(agent.sandbox, "undo");
  assert.equal(agent.sandbox.sh("cat notes"), "1\n");
});

test("work that a call is seen to have put outside the tree is not lost", async () => {
  const agent = inGit("echo 1 > one; echo 2 > two; mkdir d; echo 3 > d/three");
  await agent.run("cp one ../one.bak");
  for (const command of ["rm one", "mv two ..", "mv d ../elsewhere"])
    assert.equal((await agent.run(command)).report, "", command);
});

test("a script's loss in a nested repository, or in a worktree added since the prompt, is reported and undone", async () => {
  const agent = inGit(`mkdir inner; cd inner; ${GIT_BASE}`);
  await agent.prompt();
  asPerson(agent.sandbox, "echo mine >> inner/a; git worktree add -q ../tree; echo mine > ../tree/notes");
  assert.match(
    (await agent.runHidden("git -C inner checkout -q .; rm ../tree/notes")).report,
    /inner\/a .*\n.*tree\/notes/,
  );
  cli(agent.sandbox, "undo");
  assert.equal(agent.sandbox.sh("cat inner/a ../tree/notes"), "a\nmine\nmine\n");
});

test("an undo of many branches takes few processes, and of many stashes one for each", async () => {
  const agent = inGit(`seq -f 'create refs/heads/old/%g HEAD' 200 | git update-ref --stdin
    for n in $(seq 30); do echo $n > a; git stash -qm $n; done`);
  const { sandbox } = agent;
  const before = gitState(sandbox);
  await agent.runHidden(
    "git branch -qD $(git branch --list 'old/*'); for n in $(seq 27 -2 1); do git stash drop -q stash@{$n}; done",
  );
  const runs = noteGitRuns(sandbox);
  cli(sandbox, "undo");
  assert.ok(runs().length < 100);
  assert.deepEqual(gitState(sandbox), before);
});

test("a branch that cannot be made again does not keep back the others", async () => {
  const agent = inGit("for name in free locked taken; do git branch $name; done; echo mine > notes");
  const { sandbox } = agent;
  await agent.runHidden("git branch -qD free locked taken; rm notes");
  sandbox.sh("git branch taken/inner; touch .git/refs/heads/locked.lock");
  const { status, stdout } = sandbox.cli(["undo"]);
  assert.equal(status, 1);
  assert.match(stdout, /Not restored: branch locked: .*heads\/locked\.lock': File exists/);
  assert.match(
    sandbox.sh("git branch --format='%(refname:short)'"),
    /^free\nmain\nrescued-\w+\/taken\ntaken\/inner\n$/,
  );
});

test("a stash that is listed twice in a row costs no other its place in an undo", async () => {
  const agent = inGit(`for n in 1 2 3 4; do echo $n > a; git stash -qm $n; done
    git stash store -qm 3 stash@{1}; git stash drop -q stash@{1}`);
  const stashes = () => new Set(agent.sandbox.sh("git stash list --format=%H").split("\n"));
  const before = stashes();
  await agent.runHidden("git stash drop -q stash@{2}");
  cli(agent.sandbox, "undo");
  assert.deepEqual([...stashes()], [...before]);
});

test("a stash that took an excluded file outlives the undo of its call", async () => {
  const agent = inGit("echo 2 >> a");
  const { sandbox } = agent;
  configure(sandbox, '{ checkpoints: { exclude: ["*.pem"] } }');
  await agent.run("git stash -u");
  assert.match(cli(sandbox, "undo"), /Removed stash/);
  asPerson(sandbox, "echo KEY > key.pem");
  await agent.run("git stash -u");
  assert.match(cli(sandbox, "undo"), /Left as it is: stash/);
  assert.equal(sandbox.sh("cat a; git show stash^3:key.pem"), "a\n2\nKEY\n");
});

test("a commit that the person makes while a call waits for approval stays theirs", async (context) => {
  const agent = inGit("git switch -qc feat");
  const use = agent.use("make");
  await agent.before(use);
  asPerson(agent.sandbox, "echo mine >> a; git commit -qam mine");
  context.mock.timers.enable({ apis: ["Date"], now: Date.now() + 60_000 });
  await agent.guard.after(use, { exitCode: 0, durationMs: 10 });
  assert.equal(await agent.propose("git reset --hard HEAD~"), "block no-lost-work");
  context.mock.timers.reset();
  assert.match(cli(agent.sandbox, "undo"), /Left as it is: file a/);
  assert.equal(agent.sandbox.sh("git status -s; cat a"), "a\nmine\n");
});

for (const [file, text] of sample(
  [
    ["*/checkpoint.json", '{"version":1,"loc'],
    ["horizon", "9999999999999"],
    ["*/checkpoint.json", "{}"],
    ["horizon", "garbage"],
  ],
  2,
)) {
  test(`a loss can be undone with \`${text}\` in ${file}`, async () => {
    const agent = inGit("echo 1 > notes");
    await agent.run("rm notes");
    agent.sandbox.sh(`cd ${stateFolderOf(agent.sandbox, "trees")}; echo '${text}' > ${file}`);
    cli(agent.sandbox, "undo");
    assert.equal(agent.sandbox.sh("cat notes"), "1\n");
  });
}

test("a folder that has become a link to itself comes back", async () => {
  const agent = inGit("mkdir d; echo 1 > d/f");
  await agent.run("rm -r d; ln -s d d");
  cli(agent.sandbox, "undo");
  assert.equal(agent.sandbox.sh("cat d/f"), "1\n");
});

test("an edit made while two agents' calls were left open is not taken back with them", async () => {
  const agent = inGit();
  for (const each of [agent, new Agent(agent.sandbox, "other")]) await each.before(each.use("make"));
  asPerson(agent.sandbox, "echo mine >> a");
  assert.match(cli(agent.sandbox, "undo", "--since", "1h"), /Left as it is: file a/);
  assert.equal(agent.sandbox.sh("cat a"), "a\nmine\n");
});

test("a private config comes back private, and an empty path forgets nothing", async () => {
  const agent = inGit("chmod 600 .git/config");
  const { sandbox } = agent;
  await agent.runHidden("rm -rf .git");
  assert.equal(sandbox.cli(["history", "--forget", ""]).status, 2);
  cli(sandbox, "undo");
  assert.equal(statSync(sandbox.path(".git/config")).mode & 0o777, 0o600);
});

test("the undo of a shelve removes the shelf", byTier({ quick: FULL_ONLY, full: needs("hg") }), async () => {
  const sandbox = new Sandbox("hg");
  asPerson(sandbox, `${HG_BASE}; echo 2 >> a`);
  await new Agent(sandbox).run("hg shelve");
  cli(sandbox, "undo");
  assert.equal(sandbox.sh("hg shelve -l; hg status"), "M a\n");
});
