// No config can hang the process that answers the host, or make it let a call through.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { StoredEvent } from "../../src/engine/events.ts";
import { createSupervisor } from "../../src/resident/supervisor.ts";
import { writeUserConfig } from "../hosts/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";
import { sample } from "../support/tiers.ts";
import { needs } from "../support/tools.ts";
import { isAlive, pidIn, until } from "./client.ts";
import { STUCK, withRule } from "./support.ts";

const CAN_ASK = { canAsk: true };

function useOf(sandbox: Sandbox, command: string, conversation = {}) {
  const calls = [{ tool: "bash", cwd: sandbox.root, command } as const];
  return { conversation: { id: "one", ...conversation }, id: command, calls };
}

function supervise(sandbox: Sandbox, deadlineMs = 60_000) {
  // So that compiling the config does not count against a short deadline.
  sandbox.cli(["list"]);
  return createSupervisor({ host: "test", env: sandbox.env, livesOn: true, deadlineMs });
}

const ENDLESS = [
  "await new Promise((resume) => setTimeout(resume, 1)); for (;;);",
  "for (;;);",
  "for (;;) await null",
  '/^(a+)+$/.test("a".repeat(99) + "b")',
  "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)",
];

for (const statement of sample(ENDLESS, 1)) {
  test(`a rule that never returns blocks its call, and the next is judged afresh: ${statement}`, async () => {
    const sandbox = withRule(statement);
    const guard = supervise(sandbox, 1500);
    const { decision, message } = await guard.before(useOf(sandbox, "deploy"), CAN_ASK);
    assert.equal(decision, "block");
    assert.match(message, /cannot-judge@supervisor.*stuck/);
    assert.equal((await guard.before(useOf(sandbox, "ls"), CAN_ASK)).decision, "allow");
    await guard.close();
  });
}

test("a rule that is stuck in execSync blocks its call, and its child is killed too", async () => {
  const sandbox = withRule(STUCK);
  const guard = supervise(sandbox, 2000);
  assert.equal((await guard.before(useOf(sandbox, "deploy"), CAN_ASK)).decision, "block");
  const stuck = await pidIn(sandbox.path("stuck"));
  await until(() => !isAlive(stuck));
});

const WAITS = "echo $$ >stuck; until [ -e go ]; do sleep 0.1; done";
for (const statement of [
  `await new Promise((done) => require("node:child_process").exec("${WAITS}", done))`,
  `await ctx.exec("sh", ["-c", "sh -c '${WAITS}' >/dev/null 2>&1; true"], { timeoutMs: 1000 })`,
]) {
  test(`what a rule started and was not waited for is killed: ${statement}`, async () => {
    const sandbox = withRule(statement);
    const guard = supervise(sandbox, 4000);
    assert.match((await guard.before(useOf(sandbox, "deploy"), CAN_ASK)).message, /steering:mine/);
    const stuck = await pidIn(sandbox.path("stuck"));
    await until(() => !isAlive(stuck));
    assert.equal((await guard.before(useOf(sandbox, "ls"), CAN_ASK)).decision, "allow");
    await guard.close();
  });
}

for (const moment of ["before", "after"]) {
  test(`a loss is still reported when a config's function is stuck ${moment} a call`, async () => {
    const sandbox = new Sandbox();
    sandbox.sh("git init -q; echo mine >notes");
    writeUserConfig(
      sandbox,
      `export default { rules: [{ name: "r", tool: "bash", pattern: /^deploy/, reason() { for (;;); } }],
        observers: [{ name: "o", watch: { inputMatches: { command: /^make/ } }, onResult() { for (;;); } }] };`,
    );
    const guard = supervise(sandbox, 3000);
    await guard.before(useOf(sandbox, "make clean"), CAN_ASK);
    sandbox.sh("rm notes");
    const stuck = await (moment === "after"
      ? guard.after(useOf(sandbox, "make clean"), { exitCode: 0 })
      : guard.before(useOf(sandbox, "deploy"), CAN_ASK));
    assert.match(JSON.stringify(stuck), /stuck/);
    assert.match((await guard.before(useOf(sandbox, "ls"), CAN_ASK)).message, /steering:lost-work.*notes/s);
    await guard.close();
  });
}

test("a judge that has died unnoticed between calls blocks none", needs("linux"), async () => {
  const sandbox = withRule('require("node:fs").writeFileSync("judge", process.pid + "\\n")');
  const guard = supervise(sandbox);
  await guard.before(useOf(sandbox, "deploy"), CAN_ASK);
  await guard.settle();
  const pid = await pidIn(sandbox.path("judge"));
  // This holds up the supervisor, which shares the test's process, until the judge's last thread has gone.
  sandbox.sh(
    `kill -9 ${pid}; until [ "$(grep -cE '^(State:.Z|Threads:.1$)' /proc/${pid}/status)" = 2 ]; do sleep 0.01; done`,
  );
  assert.equal((await guard.before(useOf(sandbox, "ls"), CAN_ASK)).decision, "allow");
  await guard.close();
});

test("a judge that dies blocks its call", async () => {
  const sandbox = withRule('process.kill(process.pid, "SIGKILL")');
  const { decision, message } = await supervise(sandbox).before(useOf(sandbox, "deploy"), CAN_ASK);
  assert.equal(decision, "block");
  assert.match(message, /SIGKILL/);
});

test("judges that cannot start block each call that waits for one", async () => {
  const sandbox = new Sandbox();
  sandbox.write("exit.cjs", "process.exit(0);");
  const guard = createSupervisor({
    host: "test",
    env: { ...sandbox.env, NODE_OPTIONS: `--require ${sandbox.path("exit.cjs")}` },
  });
  const answers = await Promise.all(["ls", "pwd"].map((command) => guard.before(useOf(sandbox, command), CAN_ASK)));
  assert.deepEqual(
    answers.map(({ decision }) => decision),
    ["block", "block"],
  );
  await guard.close();
});

test("a host's own events, exec, observers and onFire all work across the processes", async () => {
  const sandbox = new Sandbox();
  writeUserConfig(
    sandbox,
    `export default {
      observers: [{ name: "tests", watch: { inputMatches: { command: /^check/ } },
        onResult: (event, ctx) => ctx.appendEntry("checked", event.output) }],
      rules: [{ name: "check-first", tool: "bash", pattern: /^deploy/,
        when: { missing: { event: "checked", in: "session" } },
        reason: async (ctx) => (await ctx.exec("echo", ["from a program"])).stdout,
        onFire: (ctx) => ctx.appendEntry("fired", ctx.findEntries("earlier").length) }] };`,
  );
  const stored: StoredEvent[] = [{ type: "earlier", data: undefined, timestamp: 0 }];
  const events = { all: () => stored, append: (event) => stored.push(event), read: () => assert.fail() };
  const guard = supervise(sandbox);
  assert.match((await guard.before(useOf(sandbox, "deploy", { events }), CAN_ASK)).message, /from a program/);
  await guard.after(useOf(sandbox, "check", { events }), { exitCode: 0, output: "fine" });
  assert.equal((await guard.before(useOf(sandbox, "deploy", { events }), CAN_ASK)).decision, "allow");
  assert.deepEqual(
    stored.slice(1).map(({ type, data }) => [type, data]),
    [
      ["fired", 1],
      ["checked", "fine"],
    ],
  );
  await guard.close();
});
