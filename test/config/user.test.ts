import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { diagnoseConfig } from "../../src/config/diagnose.ts";
import { Sandbox } from "../support/sandbox.ts";
import {
  addedRules,
  configAgainst,
  findingsOn,
  firedOn,
  GIT_REPOSITORY,
  load,
  ruleAgainst,
  statePath,
  userConfigPath,
} from "./support.ts";

function withConfig(source: string) {
  const sandbox = new Sandbox();
  sandbox.write(userConfigPath(sandbox), source);
  return sandbox;
}

test("with no config, the defaults hold and nothing is written", () => {
  const sandbox = new Sandbox();
  const { policy, notices, broken } = load(sandbox);
  assert.ok(policy.rules.some(({ rule }) => rule.name === "no-lost-work"));
  assert.deepEqual([notices, broken, existsSync(statePath(sandbox))], [[], undefined, false]);
});

test("pi's file is read only when there is none of ours, and XDG_CONFIG_HOME moves ours", () => {
  const sandbox = new Sandbox();
  sandbox.write(join(sandbox.home, ".pi/agent/steering/index.ts"), configAgainst("pi"));
  assert.deepEqual(addedRules(sandbox), ["no-pi"]);
  sandbox.write(userConfigPath(sandbox), configAgainst("ours"));
  assert.deepEqual(addedRules(sandbox), ["no-ours"]);
  sandbox.env.XDG_CONFIG_HOME = sandbox.path("a b");
  sandbox.write("a b/vcs-steering/config.ts", configAgainst("moved"));
  assert.deepEqual(addedRules(sandbox), ["no-moved"]);
});

test("a config is compiled once, into a record that only its owner can read", () => {
  const sandbox = withConfig(configAgainst("curl"));
  assert.deepEqual(addedRules(sandbox), ["no-curl"]);
  const before = statSync(statePath(sandbox, "user-config.json"));
  assert.deepEqual(addedRules(sandbox), ["no-curl"]);
  assert.equal(statSync(statePath(sandbox, "user-config.json")).ino, before.ino);
  assert.equal(before.mode & 0o077, 0);
});

test("an edit to an imported file is noticed, with the same size and time stamp", () => {
  const sandbox = withConfig('import { rule } from "./parts/rule.js";\nexport default { rules: [rule] };');
  const imported = userConfigPath(sandbox, "parts/rule.ts");
  for (const program of ["curl", "wget", "curl"]) {
    sandbox.write(imported, `export const rule = ${ruleAgainst(program)};`);
    utimesSync(imported, 1000, 1000);
    assert.deepEqual(addedRules(sandbox), [`no-${program}`]);
  }
});

test("a link that is pointed at another copy of the config is noticed", () => {
  const sandbox = new Sandbox();
  sandbox.write(userConfigPath(sandbox, "keep"), "");
  for (const program of ["curl", "wget"]) {
    sandbox.write(`${program}/config.ts`, 'import rule from "./rule";\nexport default { rules: [rule] };');
    sandbox.write(`${program}/rule.ts`, `export default ${ruleAgainst(program)};`);
    rmSync(userConfigPath(sandbox), { force: true });
    symlinkSync(sandbox.path(`${program}/config.ts`), userConfigPath(sandbox));
    assert.deepEqual(addedRules(sandbox), [`no-${program}`]);
  }
});

test("a config can import packages, JSON and Node's modules, and knows where it is", async () => {
  const sandbox = withConfig(`
    import { readFileSync } from "fs";
    import { Rule } from "pi-steering";
    import plugin from "team-rules";
    import data from "./data.json" with { type: "json" };
    const advice = readFileSync(new URL("advice.txt", import.meta.url), "utf8");
    const reason = async () => advice + (await import("node:path")).basename(__dirname);
    const rule: Rule = { name: data.name, tool: "bash", pattern: "^wget", reason };
    export default { plugins: [plugin], rules: [rule] };`);
  sandbox.write(userConfigPath(sandbox, "advice.txt"), "Ask in ");
  sandbox.write(userConfigPath(sandbox, "data.json"), '{ "name": "no-wget" }');
  sandbox.write(
    userConfigPath(sandbox, "node_modules/team-rules/index.js"),
    `const { DEFAULT_PLUGINS } = require("@cad0p/pi-steering");
     with ({}) module.exports = { name: "team", rules: [...DEFAULT_PLUGINS, ${ruleAgainst("curl")}] };`,
  );
  assert.deepEqual(addedRules(sandbox), ["no-wget", "no-curl"]);
  assert.match((await findingsOn(sandbox, "wget x"))[0]?.reason ?? "", /Ask in vcs-steering/);
});

test("a byte order mark, CRLF and a broken tsconfig.json change nothing", () => {
  const sandbox = withConfig(`\ufeff${configAgainst("curl").replaceAll("\n", "\r\n")}`);
  sandbox.write(userConfigPath(sandbox, "tsconfig.json"), "{ not json");
  assert.deepEqual(addedRules(sandbox), ["no-curl"]);
});

test("a config that breaks leaves its last good version in force, and the person is told once for each edit", () => {
  const sandbox = withConfig(configAgainst("curl"));
  assert.deepEqual(load(sandbox).notices, []);
  for (const source of ["export default {", "// emptied\n", "\nthrow new Error('no');\nexport default {};"]) {
    sandbox.write(userConfigPath(sandbox), source);
    assert.deepEqual(addedRules(sandbox), ["no-curl"]);
    const { notices, broken } = load(sandbox);
    assert.match(notices.join(), /config\.ts:.*last good version/s);
    assert.deepEqual([broken, load(sandbox).notices], [undefined, []]);
  }
  assert.equal(diagnoseConfig(sandbox.root, sandbox.env).length, 1);
  sandbox.write(userConfigPath(sandbox), configAgainst("wget"));
  assert.deepEqual([addedRules(sandbox), diagnoseConfig(sandbox.root, sandbox.env)], [["no-wget"], []]);
});

test("with no good version, changes to a repository are refused with the file and line, and reads pass", async () => {
  const sandbox = withConfig('\n\nimport rule from "./rule.ts";\nexport default { rules: [rule] };');
  sandbox.sh(GIT_REPOSITORY);
  assert.ok((await findingsOn(sandbox, "git tag v1"))[0]?.reason.includes(`${userConfigPath(sandbox)}:3`));
  assert.deepEqual(await firedOn(sandbox, "git status"), []);
  assert.ok((await firedOn(sandbox, "rm -rf /")).includes("no-rm-rf-slash"));
  sandbox.write(userConfigPath(sandbox, "rule.ts"), `export default ${ruleAgainst("curl")};`);
  assert.deepEqual(await firedOn(sandbox, "git tag v1; curl x"), ["no-curl"]);
});

test("a dangling link is a broken config, and a removed config is none", () => {
  const sandbox = withConfig(configAgainst("curl"));
  load(sandbox);
  rmSync(userConfigPath(sandbox));
  assert.deepEqual(addedRules(sandbox), []);
  symlinkSync("gone.ts", userConfigPath(sandbox));
  assert.deepEqual(addedRules(sandbox), ["no-curl"]);
  assert.match(load(sandbox).notices.join(), /not a file that can be read/);
});

test("a warning is told once and leaves the config in force, unless failOnWarnings is set", () => {
  const sandbox = withConfig(configAgainst("curl", 'disabledRules: ["no-lost-wrok"]'));
  assert.match(load(sandbox).notices.join(), /config\.ts:2: .*"no-lost-work"/);
  assert.deepEqual([load(sandbox).notices, addedRules(sandbox)], [[], ["no-curl"]]);
  sandbox.write(userConfigPath(sandbox), configAgainst("wget", 'disabledRules: ["x"], failOnWarnings: true'));
  assert.deepEqual(addedRules(sandbox), ["no-curl"]);
});

const PLACES: [what: string, source: string, expected: RegExp][] = [
  ["a syntax error", "const a = 1;\nconst = 2;", /config\.ts:2: /],
  ["a throw", "const a: any = {};\n\na.b.c;\nexport default {};", /config\.ts:3: Cannot read/],
  ["a throw in an import", 'import "./other.ts";\nexport default {};', /other\.ts:2: boom/],
  [
    "a misspelt import",
    'import { defineConfg } from "vcs-steering";\nexport default defineConfg({});',
    /config\.ts:1: .*"defineConfig"/,
  ],
  [
    "a misspelt plugin path",
    '\nimport git from "vcs-steering/plugin/git";\nexport default { plugins: [git] };',
    /config\.ts:2: .*"vcs-steering\/plugins\/git"/,
  ],
  ["no default export", "export const config = {};", /config\.ts: .*export default/],
  ["an empty file", "", /config\.ts: .*export default/],
  ["top-level await", "\nawait 1;\nexport default {};", /config\.ts:2: .*await/],
  ["an exit", "process.exit(0);\nexport default {};", /config\.ts: .*ended the process/],
  [
    "a misspelt predicate in the second rule",
    `// { name: "b", when: { cdw: "x" } }
     export default { rules: [
       { name: "a", tool: "bash", reason: "r", when: { cwd: "x" } },
       { name: "b", tool: "bash", reason: "r",
         when: { cdw: "x" } },
     ] };`,
    /config\.ts:5: rules\["b"\]\.when\.cdw: .*"cwd"/,
  ],
  [
    "a bad rule in an import",
    'import { rule } from "./rule.ts";\nexport default { rules: [rule] };',
    /rule\.ts:3: .*"bash"/,
  ],
];

for (const [what, source, expected] of PLACES) {
  test(`${what} is reported with its place`, () => {
    const sandbox = withConfig(source);
    sandbox.write(
      userConfigPath(sandbox, "other.ts"),
      "console.log(import.meta.url as string);\nthrow new Error('boom');",
    );
    sandbox.write(
      userConfigPath(sandbox, "rule.ts"),
      'export const rule = {\n  name: "a",\n  tool: "Bash", pattern: "a", reason: "r" };',
    );
    assert.match(load(sandbox).broken ?? "", expected);
  });
}

test("a record of format 1 still loads", () => {
  const sandbox = withConfig("export default {");
  sandbox.write(
    statePath(sandbox, "user-config.json"),
    `{ "format": 1, "good": ${readFileSync(new URL("format-1.json", import.meta.url))} }`,
  );
  assert.deepEqual(addedRules(sandbox), ["no-main-commit-github", "no-main-commit", "no-main-push"]);
});
