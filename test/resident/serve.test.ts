import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { afterEach, test } from "node:test";
import { residentStatus } from "../../src/resident/status.ts";
import { configAgainst } from "../config/support.ts";
import { copyPackage, HARMFUL, makeRepository, writeUserConfig } from "../hosts/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";
import { claudePayload, isAlive, judgesOf, killResidents, pidIn, Resident, reasonIn, until } from "./client.ts";
import { STUCK, withRule } from "./support.ts";

afterEach(killResidents);

test("it answers as the hook does, blocks on a bad line, and ends with its input", async () => {
  const sandbox = new Sandbox();
  const payload = claudePayload(makeRepository(sandbox), `${HARMFUL} # é\u2028${"x".repeat(200_000)}`);
  assert.equal(residentStatus("claude", sandbox.env), undefined);
  const resident = new Resident(sandbox);
  const response = await resident.ask(payload);
  assert.match(reasonIn(response), /no-lost-work/);
  assert.deepEqual(
    response.json,
    JSON.parse(sandbox.cli(["hook", "claude"], { input: JSON.stringify(payload) }).stdout),
  );
  assert.match(reasonIn(await resident.send("{", null)), /not valid JSON/);
  assert.match(reasonIn(await resident.send('{"id":"x"}', "x")), /no payload/);
  assert.equal(residentStatus("claude", sandbox.env)?.isRunning, true);
  const [judge] = judgesOf(resident);
  const last = resident.ask(payload);
  assert.equal(await resident.close(), 0);
  assert.match(reasonIn(await last), /no-lost-work/);
  await until(() => !isAlive(judge.pid));
  assert.equal(residentStatus("claude", sandbox.env)?.isRunning, false);
});

test("it counts as running while any session's is", async () => {
  const sandbox = new Sandbox();
  const first = new Resident(sandbox);
  await first.send("{", null);
  await new Resident(sandbox).close();
  assert.equal(residentStatus("claude", sandbox.env)?.isRunning, true);
  await first.close();
});

test("a changed config or trust record is in force at the next call, and a dead judge is replaced", async () => {
  const sandbox = new Sandbox();
  const resident = new Resident(sandbox);
  const fired = async () => reasonIn(await resident.ask(claudePayload(sandbox.root, "curl x; wget x")));
  assert.equal(await fired(), "");
  sandbox.write("steering.config.ts", configAgainst("wget"));
  sandbox.cli(["trust"]);
  assert.match(await fired(), /no-wget/);
  sandbox.cli(["trust", "--revoke"]);
  assert.equal(await fired(), "");
  writeUserConfig(sandbox, configAgainst("curl"));
  assert.match(await fired(), /no-curl/);
  const [{ pid }] = judgesOf(resident);
  process.kill(pid, "SIGKILL");
  await until(() => sandbox.run(`kill -0 ${pid}`).status !== 0);
  assert.match(await fired(), /no-curl/);
  await resident.close();
});

for (const [specifier, first, later] of [
  ["./rules", "rules.js", "rules.ts"],
  ["./rules.js", "rules.ts", "rules.js"],
  ["./team.rules", "team.rules.js", "team.rules.ts"],
  ["./rules", "rules/index.js", "rules/index.ts"],
  ["./rules", "rules/index.ts", "rules.js"],
]) {
  test(`a new ${later} that takes the place of ${first} is in force at the next call`, async () => {
    const sandbox = new Sandbox();
    const folder = `${sandbox.home}/.config/vcs-steering`;
    const resident = new Resident(sandbox);
    const fired = async () => reasonIn(await resident.ask(claudePayload(sandbox.root, "curl x; wget x")));
    sandbox.write(`${folder}/${first}`, configAgainst("curl"));
    writeUserConfig(sandbox, `export { default } from "${specifier}";`);
    const before = await fired();
    sandbox.write(`${folder}/${later}`, configAgainst("wget"));
    const after = await fired();
    await resident.close();
    assert.match(before, /no-curl/);
    assert.match(after, /no-wget/);
  });
}

test("a slow call stalls no other, and the spare judge is let go", async () => {
  const sandbox = withRule(STUCK);
  const resident = new Resident(sandbox);
  const slow = resident.ask(claudePayload(sandbox.root, "deploy"));
  await pidIn(sandbox.path("stuck"));
  assert.equal(reasonIn(await resident.ask(claudePayload(sandbox.root, "ls"))), "");
  sandbox.write("go", "");
  assert.match(reasonIn(await slow), /steering:mine/);
  await until(() => judgesOf(resident).length === 1);
  await resident.close();
});

test("when it is killed, a stuck judge and its children go too", async () => {
  const sandbox = withRule(STUCK);
  const resident = new Resident(sandbox);
  resident.ask(claudePayload(sandbox.root, "deploy"));
  const doomed = [await pidIn(sandbox.path("stuck")), judgesOf(resident)[0].pid];
  resident.child.kill("SIGKILL");
  await until(() => !doomed.some(isAlive));
});

test("it ends when the installation changes", async () => {
  const sandbox = new Sandbox();
  const root = copyPackage(sandbox, "../package", "linked");
  const resident = new Resident(sandbox, { launcher: `${root}/launcher/vcs-steering.cjs` });
  const payload = claudePayload(sandbox.root, "ls");
  assert.ok(await resident.ask(payload));
  appendFileSync(`${root}/src/cli/serve.ts`, "\n");
  let isAnswering = true;
  resident.ended.then(() => {
    isAnswering = false;
  });
  resident.child.stdin.on("error", () => "It may have gone already.");
  await until(() => void resident.ask(payload) || !isAnswering);
  assert.equal(await resident.ended, 0);
});
