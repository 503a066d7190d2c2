import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { CLOCK_SLACK_MS } from "../../src/checkpoint/disk.ts";
import type { StoredEvent } from "../../src/engine/events.ts";
import { readLog } from "../../src/state/log.ts";
import { RUNNING_MS } from "../../src/state/running.ts";
import { GIT_BASE, HG_BASE, snapshot } from "../checkpoint/support.ts";
import { startScript, stateOf } from "../state/support.ts";
import { Sandbox } from "../support/sandbox.ts";
import { needs } from "../support/tools.ts";
import { Agent, configure, OVERRIDE } from "./agent.ts";

const rule = (name: string, more = "") =>
  `{ name: "${name}", tool: "bash", pattern: "^deploy", reason: "${name} says no", ${more} }`;
const testsFirst = (scope: string) => `{
  observers: [
    { name: "tests", writes: ["passed"], watch: { inputMatches: { command: "^true" }, exitCode: "success" },
      onResult: (_, ctx) => ctx.appendEntry("passed") },
    { name: "edits", writes: ["edited"], watch: { toolName: "write" }, onResult: (_, ctx) => ctx.appendEntry("edited") },
  ],
  rules: [${rule("tests-first", `when: { missing: { event: "passed", since: "edited", in: "${scope}" } }`)}],
}`;

function inGit(config?: string, setup = "true") {
  const sandbox = new Sandbox();
  sandbox.sh(`${GIT_BASE}; ${setup}`);
  if (config) configure(sandbox, config);
  return new Agent(sandbox);
}

test("a call that only reads writes nothing", async () => {
  const agent = inGit();
  const before = snapshot(agent.sandbox.home);
  for (const command of ["ls -la", "git status", "git log | head"]) {
    const { outcome, message, notices, report } = await agent.run(command);
    assert.deepEqual([outcome, message, notices, report], ["allow", "", [], ""]);
  }
  assert.deepEqual(snapshot(agent.sandbox.home), before);
});

test("the message is the strictest rule's, and names the others", async () => {
  const rules = [rule("mild", 'action: "warn"'), rule("asks", 'action: "ask"'), rule("one"), rule("two")];
  const agent = inGit(`{ rules: [${rules}] }`);
  const { outcome, message } = await agent.run("deploy");
  assert.equal(outcome, "block one");
  assert.match(message, /one says no\nAlso stopped by: two, asks\./);
  assert.deepEqual(
    readLog(agent.sandbox.env).map(({ kind, rule }) => `${kind} ${rule}`),
    ["block one", "block two", "ask asks"],
  );
});

test("a warning is passed on, and an ask is a block where the host cannot ask", async () => {
  assert.equal(await inGit(`{ rules: [${rule("mild", 'action: "warn"')}] }`).propose("deploy"), "allow mild");
  const agent = inGit(`{ rules: [${rule("asks", 'action: "ask"')}] }`);
  assert.equal(await agent.propose("deploy"), "ask asks");
  agent.canAsk = false;
  assert.match((await agent.run("deploy")).message, /asks says no\n.*let them run it/);
});

test("a patch is blocked if any of its files is", async () => {
  const agent = inGit('{ rules: [{ name: "frozen", tool: "write", pattern: "lock$", reason: "no" }] }');
  const calls = ["a", "b.lock"].map(
    (path) => ({ tool: "write", cwd: agent.sandbox.root, path, content: "private" }) as const,
  );
  assert.equal((await agent.before({ ...agent.use(""), calls })).outcome, "block frozen");
  assert.deepEqual(
    readLog(agent.sandbox.env).map(({ command }) => command),
    ["write b.lock"],
  );
});

test("while the config has never loaded, only commands that change a repository are refused", async () => {
  const agent = inGit("{ rules: [ }");
  assert.equal((await agent.guard.start(agent.conversation, agent.sandbox.root)).notices.length, 1);
  assert.equal(await agent.propose("git status && ls"), "allow");
  const { outcome, message } = await agent.run("git commit --allow-empty -m 1");
  assert.equal(outcome, "block broken-config");
  assert.match(message, /config\.ts:3/);
});

test("a failure of the guard is a block, and is logged", async () => {
  const agent = inGit();
  const answer = await agent.before(agent.use({ tool: "bash", cwd: agent.sandbox.root, command: undefined as never }));
  assert.equal(answer.decision, "block");
  assert.deepEqual(
    readLog(agent.sandbox.env).map(({ kind }) => kind),
    ["error"],
  );
});

test("an observer that throws is logged", async () => {
  const agent = inGit('{ observers: [{ name: "faulty", onResult() { throw new Error("oops"); } }] }');
  await agent.run("true");
  assert.match(readLog(agent.sandbox.env)[0]?.reason ?? "", /faulty.*oops/);
});

test("events last from one call to the next, within their conversation and their prompt", async () => {
  const agent = inGit(testsFirst("agent_loop"));
  assert.equal(await agent.propose("deploy"), "block tests-first");
  await agent.run("true");
  assert.equal(await agent.propose("deploy"), "allow");
  assert.equal(await new Agent(agent.sandbox, "another").propose("deploy"), "block tests-first");
  agent.guard.prompt(agent.conversation);
  assert.equal(await agent.propose("deploy"), "block tests-first");
});

test("a call that enters a trusted project meets its rules and its observers", async () => {
  const sandbox = new Sandbox();
  sandbox.write("app/steering.config.ts", `export default ${testsFirst("session")};`);
  sandbox.sh(GIT_BASE, "app");
  assert.equal(sandbox.cli(["trust"], { cwd: "app" }).status, 0);
  const agent = new Agent(sandbox);
  assert.equal(await agent.propose("deploy"), "allow");
  assert.equal(await agent.propose("cd app && deploy"), "block tests-first");
  await agent.run("cd app && true");
  assert.equal(await agent.propose("cd app && deploy"), "allow");
});

test("a host's own store takes the events", async () => {
  const agent = inGit(testsFirst("session"));
  const stored: StoredEvent[] = [];
  const conversation = {
    id: "c",
    events: { append: (event: StoredEvent) => void stored.push(event), read: () => stored },
  };
  await agent.guard.after({ ...agent.use("true"), conversation }, { exitCode: 0 });
  assert.deepEqual(
    stored.map(({ type }) => type),
    ["passed"],
  );
});

test("an edit that a full disk kept out of the record does not let a stale test run count", async () => {
  const agent = inGit(testsFirst("session"));
  await agent.run("true");
  const use = agent.use({ tool: "write", cwd: agent.sandbox.root, path: "a", content: "" });
  const script = `import { createGuard } from "./src/guard/guard.ts";
    await createGuard({ host: "test", env: process.env }).after(${JSON.stringify(use)}, { exitCode: 0 });`;
  assert.equal((await startScript(agent.sandbox, script, 0).finished).status, 0);
  assert.equal(await agent.propose("deploy"), "block tests-first");
});

test("with no usable state folder, every verdict is as strict and every method returns", async () => {
  const agent = inGit(undefined, "echo 2 >> a");
  agent.sandbox.write(stateOf(agent.sandbox).slice(0, -1), "a file");
  agent.guard.start(agent.conversation, agent.sandbox.root);
  agent.guard.prompt(agent.conversation);
  await agent.write("b", "edited");
  assert.equal((await agent.run("git branch other")).outcome, "allow");
  assert.equal(await agent.propose("git restore b"), "block no-lost-work");
  assert.equal(await agent.propose(`git restore a${OVERRIDE}`), "ask no-lost-work");
});

test("a conversation starts with orientation in Mercurial only", needs("hg"), async () => {
  const hg = new Agent(new Sandbox("hg"));
  hg.sandbox.sh(HG_BASE);
  const messageOf = async ({ guard, conversation, sandbox }: Agent) =>
    (await guard.start(conversation, sandbox.root)).message;
  assert.match(await messageOf(hg), /Mercurial/);
  assert.equal(await messageOf(inGit()), "");
});

const COMMIT = "git commit --allow-empty -m 1";

test("a call that was allowed counts as possibly done until it ends", async (t) => {
  const agent = inGit("{ plugins: [git] }", "git switch -qc feat");
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  const use = agent.use("git switch main");
  assert.equal((await agent.before(use)).outcome, "allow");
  assert.equal(await agent.propose(COMMIT), "block no-main-commit");
  assert.equal(await new Agent(agent.sandbox, "another").propose(COMMIT), "block no-main-commit");
  agent.sandbox.sh("git clone -q . ../apart");
  assert.equal(await agent.propose("git -C ../apart commit --allow-empty -m 1"), "allow");
  await agent.guard.after(use, { exitCode: 1 });
  assert.equal(await agent.propose(COMMIT), "allow");
});

test("a running call never exempts another, and is forgotten after a few seconds", async (t) => {
  const agent = inGit("{ plugins: [git] }", "git switch -qc feat; echo 2 >> a");
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  await agent.before(agent.use("git stash && git switch main"));
  assert.equal(await agent.propose("git reset --hard"), "block no-lost-work");
  t.mock.timers.tick(RUNNING_MS);
  assert.equal(await agent.propose(COMMIT), "block no-main-commit");
  t.mock.timers.tick(1);
  assert.equal(await agent.propose(COMMIT), "allow");
});

test("a call does not count if it was blocked, has no id, or is replaced by one with its id", async () => {
  const agent = inGit("{ plugins: [git] }", "git switch -qc feat; echo 2 >> a");
  assert.equal((await agent.before(agent.use("git switch -f main"))).outcome, "block no-lost-work");
  await agent.before(agent.use("git switch main", null));
  assert.equal(await agent.propose(COMMIT), "allow");
  for (const replacement of [COMMIT, "git status"]) {
    await agent.before(agent.use("git switch main", "same"));
    assert.equal((await agent.before(agent.use(replacement, "same"))).outcome, "allow");
    assert.equal(await agent.propose(COMMIT), "allow");
  }
});

test("of two calls that start together and lose work only together, at least one is stopped", async () => {
  const agent = inGit(undefined, "echo 2 >> a; git stash -q; git stash apply -q");
  const other = new Agent(agent.sandbox, "another");
  const answers = await Promise.all([
    agent.before(agent.use("git stash drop")),
    other.before(other.use("git checkout .")),
  ]);
  assert.ok(answers.some(({ outcome }) => outcome === "block no-lost-work"));
});

test("of other programs than git and hg, only the name and the subcommand are stored", async () => {
  const agent = inGit(`{ rules: [${rule("stopped")}] }`);
  const secrets =
    "docker login -p hunter2; curl -H 'PRIVATE-X:hunter2' example.com; mysql -phunter2; echo hunter2 | wc";
  await agent.before(agent.use(`${secrets}; git remote add o https://me:hunter2@example.com/r.git`));
  await agent.run(`${secrets}; deploy hunter2`);
  assert.equal(readLog(agent.sandbox.env)[0]?.command, "docker login; curl; mysql; echo; wc; deploy");
  assert.equal(agent.sandbox.run("grep -rl hunter2 ~/.local/state").stdout, "");
});

test("a fingerprint changes with an edit by any route, and not with a commit or an ignored file", async () => {
  const observer =
    '{ name: "seen", watch: { inputMatches: { command: /^cmp/ } }, onResult(_, ctx) { ctx.appendEntry("seen", { was: ctx.fingerprint() }); } }';
  const isStale = 'when: { condition: (ctx) => ctx.findEntries("seen").at(-1)?.data.was !== ctx.fingerprint() }';
  const { sandbox } = inGit(
    `{ observers: [${observer}], rules: [${rule("stale", isStale)}] }`,
    "echo log > .git/info/exclude",
  );
  const agent = new Agent(sandbox, "conversation", { livesOn: true });
  const outcomeAfter = async (script: string) => {
    await agent.run("echo 1 >> a; cmp a a");
    sandbox.sh(script);
    return agent.propose("deploy");
  };
  for (const script of ["true", "git commit -qam 1", "echo 1 > log", "git commit -qam 1; git commit -q --amend -m 2"]) {
    assert.equal(await outcomeAfter(script), "allow", script);
  }
  for (const script of ["echo 2 >> b", "echo 2 >> b; git commit -qam 2", "git reset -q --hard HEAD~", "touch new"]) {
    assert.equal(await outcomeAfter(script), "block stale", script);
  }
});

test("an edit made after a call, while its checkpoint still waits, is the person's", async () => {
  async function discardAfter(script: string) {
    const { sandbox } = inGit();
    const agent = new Agent(sandbox, "conversation", { livesOn: true });
    const use = agent.use("echo mine >> a");
    await agent.before(use);
    sandbox.sh("echo mine >> a");
    await agent.guard.after(use, { exitCode: 0 });
    await setTimeout(CLOCK_SLACK_MS);
    sandbox.sh(script);
    await agent.guard.settle();
    return agent.propose("git checkout -- a");
  }
  assert.equal(await discardAfter("true"), "allow");
  assert.equal(await discardAfter("echo theirs >> a"), "block no-lost-work");
});

test("a block of one command among several that change the repository says that none has run", async () => {
  const agent = inGit(undefined, "echo 2 >> a");
  const messageOf = async (command: string) => (await agent.before(agent.use(command))).message;
  assert.match(await messageOf("git tag here && git reset --hard"), /\nNone of this call has run\./);
  assert.doesNotMatch(await messageOf("git status && git reset --hard"), /None of this call/);
});
