// What checkpoints leave out, what they cost, and how they fail.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { test } from "node:test";
import { LARGE_FILE_BYTES, MAX_CHECKPOINT_FILES, MAX_FILE_BYTES } from "../../src/checkpoint/bounds.ts";
import { expireIfDue, noteGrowth } from "../../src/checkpoint/store/expiry.ts";
import { Store } from "../../src/checkpoint/store/store.ts";
import { DAY_MS } from "../../src/state/layout.ts";
import { Agent, asPerson, configure, OVERRIDE } from "../guard/agent.ts";
import { stateOf } from "../state/support.ts";
import { Sandbox } from "../support/sandbox.ts";
import { FULL_ONLY } from "../support/tiers.ts";
import { GIT_BASE } from "./support.ts";

function inGit(setup = "true", config?: string) {
  const sandbox = new Sandbox();
  asPerson(sandbox, `${GIT_BASE}; ${setup}`);
  if (config) configure(sandbox, config);
  return new Agent(sandbox);
}

function storedBytes(sandbox: Sandbox) {
  const folder = stateOf(sandbox, "objects");
  return readdirSync(folder).reduce((sum, name) => sum + statSync(`${folder}/${name}`).size, 0);
}

const isStored = (sandbox: Sandbox, text: string) => sandbox.run(`grep -rq ${text} ${stateOf(sandbox)}`).status === 0;

test("a reading call takes no checkpoint, and needs no look afterwards", async () => {
  const agent = inGit("echo 2 >> a");
  assert.equal((await agent.run("git status; grep -r a . | sort")).needsNoLook, true);
  assert.ok(!existsSync(stateOf(agent.sandbox, "trees")));
  assert.equal((await agent.run("sort -o b a")).needsNoLook, false);
  assert.equal(statSync(stateOf(agent.sandbox, "objects")).mode & 0o077, 0);
});

test("a file that is too large is mentioned once, stops no ordinary call, and is not deleted unasked", async () => {
  const agent = inGit("touch huge");
  truncateSync(agent.sandbox.path("huge"), MAX_FILE_BYTES + 1);
  const [first, second] = [await agent.run("touch one"), await agent.run("touch two")];
  assert.match(first.notices.join(), /huge: over 100 MB/);
  assert.deepEqual([first.outcome, second.outcome, second.notices, second.told], ["allow", "allow", [], []]);
  assert.deepEqual(
    [await agent.propose("rm huge"), await agent.propose("echo > huge")],
    ["ask no-lost-work", "ask no-lost-work"],
  );
  await agent.run(`head -c ${MAX_FILE_BYTES + 1} /dev/zero > own`);
  assert.deepEqual([await agent.propose("rm own one"), await agent.propose("mv huge moved")], ["allow", "allow"]);
});

test("a large file that keeps changing is saved once a prompt, and again before it is deleted", async () => {
  const agent = inGit(`head -c ${LARGE_FILE_BYTES + 1} /dev/zero > db`);
  const versions = () => Math.round(storedBytes(agent.sandbox) / LARGE_FILE_BYTES);
  await agent.prompt();
  for (const line of [1, 2]) await agent.runHidden(`echo ${line} >> db`);
  assert.equal(versions(), 1);
  await agent.prompt();
  await agent.runHidden("echo 3 >> db");
  assert.equal(versions(), 2);
  await agent.run("rm db");
  agent.sandbox.cli(["undo"]);
  assert.equal(agent.sandbox.sh("tail -c 6 db"), "1\n2\n3\n");
});

test("five one-line stashes cost kilobytes in a large clone", async () => {
  const agent = inGit(
    "head -c 7000000 /dev/urandom > big; git add .; git commit -qm big; git clone -q --bare . ../remote.git; git remote add origin ../remote.git; git fetch -q",
  );
  for (const line of [1, 2, 3, 4, 5]) {
    asPerson(agent.sandbox, `echo ${line} >> a; git stash -q`);
    await agent.run(`git stash drop${OVERRIDE}`);
  }
  assert.equal(agent.copies().length, 5);
  assert.ok(storedBytes(agent.sandbox) < 50_000);
});

test("what the config excludes is never stored, and `false` stores nothing", async () => {
  const agent = inGit(
    "echo SECRET > .env; mkdir data; echo SECRET > data/x; echo 1 > notes; git add .env",
    '{ checkpoints: { exclude: [".env", "data/"] } }',
  );
  assert.match((await agent.run("rm -r .env data notes")).report, /:\n {2}notes \(1 line\)\nUnless/);
  assert.ok(!isStored(agent.sandbox, "SECRET"));
  const off = inGit("echo 1 > notes", "{ checkpoints: false }");
  assert.deepEqual(
    [(await off.run("rm notes")).outcome, existsSync(stateOf(off.sandbox, "objects"))],
    ["allow", false],
  );
});

test("a forgotten file is in no checkpoint, entry or rescue copy, and the rest stays", async () => {
  const agent = inGit("echo SECRET1 > .env; echo 1 > notes");
  const { sandbox } = agent;
  await agent.runHidden("echo SECRET2 >> .env");
  await agent.run("rm .env notes");
  assert.ok(isStored(sandbox, "SECRET"));
  assert.match(sandbox.cli(["history", "--forget", ".env"]).stdout, /^Deleted 2 stored versions of \.env/);
  assert.ok(!isStored(sandbox, "SECRET"));
  assert.equal(sandbox.cli(["rescue", "restore"]).status, 0);
  assert.equal(sandbox.sh("git status -s"), "?? notes\n");
});

test("past its size the store gives up the oldest changes, and never a rescue copy", async () => {
  const agent = inGit("head -c 90000 /dev/urandom > lost", "{ checkpoints: { maxBytes: 500_000 } }");
  const { sandbox } = agent;
  const lost = sandbox.sh("cksum lost");
  await agent.run("rm lost");
  for (let turn = 0; turn < 12; turn++) await agent.write("data", randomBytes(50_000).toString("hex"));
  assert.ok(storedBytes(sandbox) < 500_000 + 90_000);
  const kept = new Store(sandbox.env).timelineOf(sandbox.root).entries().length;
  assert.ok(kept >= 1 && kept < 6, `${kept} entries`);
  assert.deepEqual([sandbox.cli(["undo", "--since", "1h"]).status, sandbox.cli(["rescue", "restore"]).status], [0, 0]);
  assert.equal(sandbox.sh("cksum lost"), lost);
});

test("the count of the store's size stays short, and still adds up", () => {
  const store = new Store(new Sandbox().env);
  const ledger = `${store.blobs.folder}/ledger`;
  mkdirSync(store.blobs.folder, { recursive: true });
  store.blobs.addedBytes = 7;
  for (let call = 0; call < 1000; call++) {
    noteGrowth(store);
    expireIfDue(store, { keepMs: DAY_MS, maxBytes: 1_000_000 });
  }
  const sizes = readFileSync(ledger, "utf8").trim().split("\n").slice(1).map(Number);
  assert.ok(sizes.length <= 200, `${sizes.length} lines`);
  assert.equal(
    sizes.reduce((sum, size) => sum + size),
    7000,
  );
});

test("after 14 days a change expires, and its content with it", async (context) => {
  const agent = inGit("echo OLDER > notes");
  await agent.write("notes", "newer\n");
  context.mock.timers.enable({ apis: ["Date"], now: Date.now() + 13 * DAY_MS });
  await agent.prompt();
  assert.ok(isStored(agent.sandbox, "OLDER"));
  context.mock.timers.tick(2 * DAY_MS);
  await agent.prompt();
  assert.deepEqual([isStored(agent.sandbox, "OLDER"), isStored(agent.sandbox, "newer")], [false, true]);
});

test("an unusable state folder stops no harmless call, and the person hears of it once", async () => {
  const sandbox = new Sandbox();
  asPerson(sandbox, `${GIT_BASE}; echo 1 > notes; echo build > .git/info/exclude; mkdir build; echo 1 > build/out`);
  sandbox.write(stateOf(sandbox).slice(0, -1), "not a folder");
  sandbox.env.TMPDIR = sandbox.top;
  const agent = new Agent(sandbox);
  const answers = [];
  for (const command of ["echo 2 > notes", "git commit --allow-empty -m 1", "rm -rf build b", "git restore b"])
    answers.push(await agent.run(command));
  assert.deepEqual(
    answers.map(({ outcome }) => outcome),
    ["allow", "allow", "allow", "allow"],
  );
  assert.match(
    answers.flatMap(({ notices, told }) => [...notices, ...told]).join("\n"),
    /^vcs-steering cannot keep checkpoints of [^\n]*$/,
  );
  assert.equal(await agent.propose("rm notes"), "ask no-lost-work");
});

test("a repository at the home folder does not copy the store into itself", async () => {
  const sandbox = new Sandbox();
  Object.assign(sandbox.env, { XDG_STATE_HOME: sandbox.path("state"), XDG_CACHE_HOME: sandbox.path("cache") });
  asPerson(sandbox, GIT_BASE);
  const agent = new Agent(sandbox);
  for (const name of ["one", "two"]) await agent.runHidden(`echo 1 > ${name}`);
  assert.deepEqual(
    new Store(sandbox.env)
      .timelineOf(sandbox.root)
      .latest()
      ?.files.map(({ path }) => path),
    ["one", "two"],
  );
});

test(
  "in a tree with too many files, older work and whatever a call is about to delete are still covered",
  FULL_ONLY,
  async () => {
    const agent = inGit(
      `echo 2 >> a; echo old > notes; mkdir many; cd many; echo 1 > first; sleep 0.1; seq ${MAX_CHECKPOINT_FILES + 500} | xargs touch`,
    );
    const { sandbox } = agent;
    assert.match((await agent.prompt()).notices.join(), /more than a checkpoint can hold/);
    assert.ok(
      (new Store(sandbox.env).timelineOf(sandbox.root).latest()?.files.length ?? Infinity) <= MAX_CHECKPOINT_FILES,
    );
    assert.match((await agent.runHidden("rm notes a")).report, /a \(\+1 -0\)\n {2}notes/);
    assert.equal(sandbox.cli(["undo"]).status, 0);
    assert.equal(sandbox.sh("cat a notes"), "a\n2\nold\n");
    assert.match((await agent.run("rm many/first")).report, /many\/first/);
  },
);

test("a forgotten file that is still there is not copied again until it changes", async () => {
  const agent = inGit("echo SECRET > .env");
  agent.sandbox.cli(["history"]);
  assert.ok(!isStored(agent.sandbox, "SECRET"));
  await agent.prompt();
  agent.sandbox.cli(["history", "--forget", ".env"]);
  await agent.runHidden("true");
  assert.ok(!isStored(agent.sandbox, "SECRET"));
});

test("the repository's own config can be forgotten", async () => {
  const agent = inGit("git config http.extraHeader SECRET");
  await agent.prompt();
  agent.sandbox.cli(["history", "--forget", ".git/config"]);
  await agent.runHidden("true");
  assert.ok(!isStored(agent.sandbox, "SECRET"));
});

test("a commit adds no untracked file to the history", async () => {
  const agent = inGit("echo 1 > notes");
  await agent.runHidden("echo 2 >> a; git commit -qam two");
  assert.deepEqual(new Store(agent.sandbox.env).timelineOf(agent.sandbox.root).entries()[0]?.files, []);
});

test("a forgotten file stays the person's in a repository that the agent made", async () => {
  const agent = new Agent(new Sandbox());
  await agent.run("git init -q");
  asPerson(agent.sandbox, "echo SECRET > .env");
  await agent.prompt();
  agent.sandbox.cli(["history", "--forget", ".env"]);
  assert.ok(!isStored(agent.sandbox, "SECRET"));
  assert.deepEqual(
    [await agent.propose("git clean -f"), await agent.propose("rm .env")],
    ["block no-lost-work", "ask no-lost-work"],
  );
});
