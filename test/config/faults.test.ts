// A failure never means fewer rules in force.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { compileConfig } from "../../src/config/compile.ts";
import { findProjects } from "../../src/config/projects.ts";
import { trustProject } from "../../src/config/trust.ts";
import { isAlive, pidIn, until } from "../resident/client.ts";
import { STUCK } from "../resident/support.ts";
import { Sandbox } from "../support/sandbox.ts";
import { byTier, FULL_ONLY } from "../support/tiers.ts";
import { LAUNCHER } from "../support/tools.ts";
import {
  addedRules,
  configAgainst,
  firedOn,
  GIT_REPOSITORY,
  hookReply,
  load,
  statePath,
  userConfigPath,
} from "./support.ts";

function withConfig(prelude = "") {
  const sandbox = new Sandbox();
  sandbox.write(userConfigPath(sandbox), prelude + configAgainst("curl"));
  return sandbox;
}

/** Ways to damage a record: cut short, replaced, or with one field of another type. */
function damaged(record: string, fields: (parsed: Record<string, unknown>) => Record<string, unknown>) {
  const retyped = fc
    .tuple(
      fc.constantFrom("root", "entry", "sources", "code", "warnings"),
      fc.constantFrom<unknown>(null, 1, "", "}", [], [null]),
    )
    .map(([key, value]) => {
      const parsed = JSON.parse(record);
      fields(parsed)[key] = value;
      return JSON.stringify(parsed);
    });
  const cut = fc.nat(record.length - 1).map((length) => record.slice(0, length));
  return fc.oneof(cut, retyped, retyped, fc.constantFrom("null", "\0\0\0", '{"format":1}', '{"format":1,"failure":1}'));
}

test("a damaged record of the user's config is compiled again", () => {
  const sandbox = withConfig();
  load(sandbox);
  const path = statePath(sandbox, "user-config.json");
  const records = damaged(readFileSync(path, "utf8"), (parsed) => parsed.good as Record<string, unknown>);
  fc.assert(
    fc.property(records, (record) => {
      sandbox.write(path, record);
      assert.deepEqual(addedRules(sandbox), ["no-curl"]);
    }),
    { seed: 1, numRuns: 12 },
  );
});

test("a damaged trust record keeps its rules or refuses changes, and never runs the file on disk", async () => {
  const sandbox = new Sandbox();
  sandbox.sh(GIT_REPOSITORY);
  sandbox.write("steering.config.ts", configAgainst("curl"));
  trustProject(sandbox.root, sandbox.env);
  sandbox.write("steering.config.ts", configAgainst("wget"));
  const path = findProjects(sandbox.root, sandbox.env)[0]?.recordPath ?? "";
  const record = readFileSync(path, "utf8");
  fc.assert(
    fc.property(
      damaged(record, (parsed) => parsed),
      (text) => {
        sandbox.write(path, text);
        assert.deepEqual(addedRules(sandbox), load(sandbox).broken ? [] : ["no-curl"]);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
  sandbox.write(path, record.replace('"format":1', '"format":2'));
  assert.deepEqual(await firedOn(sandbox, "git tag v1"), ["broken-config"]);
  trustProject(sandbox.root, sandbox.env);
  assert.deepEqual(await firedOn(sandbox, "git tag v1; wget x"), ["no-wget"]);
});

test("with a state folder that cannot be written, the config is still in force and the person is still told", () => {
  const sandbox = withConfig();
  sandbox.write(dirname(statePath(sandbox)), "a file where the folder should be");
  sandbox.write("steering.config.ts", configAgainst("wget"));
  assert.deepEqual(addedRules(sandbox), ["no-curl"]);
  assert.match(load(sandbox).notices.join(), /waiting/);
  assert.throws(() => trustProject(sandbox.root, sandbox.env));
});

test("on a full disk an edit is in force at once, and the last good version survives", () => {
  const sandbox = withConfig();
  sandbox.cli(["list"]);
  const listed = () =>
    sandbox.spawn("bash", ["-c", 'ulimit -f 0; exec "$@"', "-", process.execPath, LAUNCHER, "list"]).stdout;
  sandbox.write(userConfigPath(sandbox), configAgainst("wget"));
  assert.match(listed(), /no-wget/);
  sandbox.write(userConfigPath(sandbox), "export default {");
  assert.match(listed(), /no-curl/);
});

test("the lock and the half-written file of a killed hook hold nobody back", () => {
  const sandbox = withConfig();
  sandbox.write(statePath(sandbox, `locks/user-config.${spawnSync("true").pid}-x`), "");
  sandbox.write(statePath(sandbox, "user-config.json.1-a.tmp"), '{"format":1,"go');
  assert.deepEqual(addedRules(sandbox), ["no-curl"]);
});

test("a wiped cache folder does not take the last good version with it", () => {
  const sandbox = withConfig();
  load(sandbox);
  sandbox.write(userConfigPath(sandbox), "export default {");
  rmSync(`${sandbox.home}/.cache`, { recursive: true, force: true });
  assert.deepEqual(addedRules(sandbox), ["no-curl"]);
});

test("a config that hangs is stopped, and is not tried again at the next call", FULL_ONLY, () => {
  const sandbox = withConfig();
  load(sandbox);
  const count = `import { appendFileSync } from "node:fs"; appendFileSync(${JSON.stringify(sandbox.path("runs"))}, "x");`;
  sandbox.write(userConfigPath(sandbox), `${count} for (;;); export default {};`);
  assert.match(load(sandbox).notices.join(), /did not finish loading/);
  assert.deepEqual([addedRules(sandbox), readFileSync(sandbox.path("runs"), "utf8")], [["no-curl"], "x"]);
});

const STUCK_AS_IT_LOADS = `import { execSync } from "node:child_process"; ${STUCK};`;

test("a program that a config waits for as it loads is ended with it", FULL_ONLY, async () => {
  const sandbox = withConfig(STUCK_AS_IT_LOADS);
  assert.match(load(sandbox).notices.join(), /did not finish loading/);
  const stuck = await pidIn(`${dirname(userConfigPath(sandbox))}/stuck`);
  await until(() => !isAlive(stuck));
});

test("it is also ended if the process that was compiling the config is killed", FULL_ONLY, async () => {
  const sandbox = withConfig(STUCK_AS_IT_LOADS);
  const list = spawn(process.execPath, [LAUNCHER, "list"], { cwd: sandbox.root, env: sandbox.env, stdio: "ignore" });
  const stuck = await pidIn(`${dirname(userConfigPath(sandbox))}/stuck`);
  list.kill("SIGKILL");
  await until(() => !isAlive(stuck));
});

test("running out of time before the config starts is not blamed on it", () => {
  const sandbox = withConfig();
  const request = { root: dirname(userConfigPath(sandbox)), entry: "config.ts", below: [] };
  const result = compileConfig(request, sandbox.env, 1);
  assert.ok("problem" in result && !result.hung);
});

test("a config that prints or leaves a timer running cannot corrupt a reply", async () => {
  const sandbox = withConfig(`
    import { execSync } from "node:child_process";
    import { writeSync } from "node:fs";
    console.log("a"); process.stdout.write("b"); writeSync(1, "c"); execSync("echo d", { stdio: "inherit" });
    setInterval(() => console.log("e"), 1);`);
  for (const _ of ["compiled", "cached"]) assert.match((await hookReply(sandbox, "curl x")).reason, /no-curl/);
});

test("a predicate that polls or waits for ever is unknown", FULL_ONLY, async () => {
  const sandbox = new Sandbox();
  const bodies = { polls: "while ((await ctx.exec('false', [])).exitCode);", waits: "await new Promise(() => {});" };
  const rules = Object.entries(bodies).map(
    ([name, body]) =>
      `{ name: "${name}", tool: "bash", pattern: /^${name}/, reason: "No.", async unless(ctx) { ${body} } }`,
  );
  sandbox.write(userConfigPath(sandbox), `export default { rules: [${rules}] };`);
  load(sandbox);
  const replies = await Promise.all(Object.keys(bodies).map((name) => hookReply(sandbox, name)));
  assert.deepEqual(
    replies.map(({ reason }) => /^\[steering:(\w+)/.exec(reason)?.[1]),
    Object.keys(bodies),
  );
});

test("many hooks at once on a cold start all stop the call, and one of them tells of the waiting config", async () => {
  const sandbox = withConfig();
  sandbox.sh(GIT_REPOSITORY);
  sandbox.write("steering.config.ts", configAgainst("wget"));
  const replies = await Promise.all(
    Array.from({ length: byTier({ quick: 6, full: 50 }) }, () => hookReply(sandbox, "curl x && git tag v1")),
  );
  // On a machine too busy to compile in time, the call is refused whole.
  for (const { reason } of replies) assert.match(reason, /no-curl|broken-config|too much|seconds/);
  assert.equal(replies.filter(({ notice }) => /waiting/.test(notice)).length, 1);
  assert.match((await hookReply(sandbox, "curl x")).reason, /no-curl/);
});
