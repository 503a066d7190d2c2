// The process that answers the host starts a judge only for a call that can reach a config's code, and runs none itself.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { disarmConfigs } from "../../src/config/evaluate.ts";
import { areQuick } from "../../src/engine/backtracking.ts";
import { createGuard } from "../../src/guard/guard.ts";
import { needsJudge } from "../../src/resident/needs-judge.ts";
import { writeUserConfig } from "../hosts/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";

disarmConfigs();

function useOf(sandbox: Sandbox, command: string) {
  return { conversation: { id: "one" }, id: "use", calls: [{ tool: "bash", cwd: sandbox.root, command } as const] };
}

/** `after COMMAND` stands for the event after it. */
function needsOne(sandbox: Sandbox, text: string) {
  const use = useOf(sandbox, text.replace(/^after /, ""));
  const request = text.startsWith("after ")
    ? ({ moment: "after", use, result: { exitCode: 0 } } as const)
    : ({ moment: "before", use, canAsk: true } as const);
  return needsJudge(request, { host: "test", env: sandbox.env });
}

const SHIPPED = `import { defineConfig, DEFAULT_REGENERABLE } from "vcs-steering";
  import git from "vcs-steering/plugins/git"; import isurus from "vcs-steering/plugins/isurus";`;
const RULE = 'name: "mine", tool: "bash", reason: "No."';

const CONFIGS: { what: string; source: string; inPlace?: string[]; judged?: string[] }[] = [
  {
    what: "lists shipped plugins, with data of its own",
    source: `${SHIPPED} export default defineConfig({ plugins: [git, isurus], protectedBranches: [/^release/],
      regenerable: [...DEFAULT_REGENERABLE, "gen"], rules: [{ ${RULE}, pattern: /^deploy\\s+.*prod/ }] });`,
    inPlace: ["ls", "git commit -am x", "deploy prod", "after make check"],
    judged: [`echo ${"x".repeat(5000)}`],
  },
  {
    what: "has functions",
    source: `export default { rules: [{ ${RULE}, pattern: /^deploy/, unless: () => process.env.FINE === "1" }],
      observers: [{ name: "tests", watch: { inputMatches: { command: /^npm test/ } }, onResult() {} }] };`,
    inPlace: ["ls | head", "npm test", "after deploy"],
    judged: ["deploy", "sh -c 'cd . && deploy'", "after cd . && npm test"],
  },
  {
    what: "has a pattern that can run away",
    source: `export default { rules: [{ ${RULE}, pattern: "^(a+)+$" }] };`,
    judged: ["ls"],
  },
  {
    what: "has a pattern that is slow only over many commands",
    source: `export default { rules: [{ ${RULE}, pattern: /.*.*.*SECRET/ }] };`,
    inPlace: [`echo ${"x".repeat(100)}`],
    judged: [Array.from({ length: 400 }, (_, at) => `echo ${at}${"x".repeat(100)}`).join("\n")],
  },
  {
    what: "calls an async function as it loads",
    source: 'async function start() { await null; throw new Error("late"); } start(); export default {};',
    judged: ["ls"],
  },
  {
    what: "only defines an async function",
    source: `export default { rules: [{ ${RULE}, pattern: /^deploy/, unless: async () => await true }] };`,
    inPlace: ["ls"],
    judged: ["deploy"],
  },
  {
    what: "reads the environment as it loads",
    source: 'export default { disableDefaults: typeof process === "object" && process.env.CI === "1" };',
    judged: ["ls", "after ls"],
  },
  {
    what: "has a pattern of its own class",
    source: `class Mine extends RegExp { exec() { return null; } } export default { rules: [{ ${RULE}, pattern: new Mine("x") }] };`,
    judged: ["ls"],
  },
  { what: "adds to a built-in", source: "Array.prototype.last = () => 0; export default {};", judged: ["ls"] },
  { what: "has a getter", source: "export default { get rules() { return []; } };", judged: ["ls"] },
  {
    what: "has a tracker",
    source: `export default { plugins: [{ name: "p", trackers: { t: { initial: 0, unknown: 1,
      modifiers: { ls: { scope: "sequential", apply: () => 2 } } } } }] };`,
    judged: ["ls"],
  },
];

for (const { what, source, inPlace = [], judged = [] } of CONFIGS) {
  test(`with a config that ${what}`, () => {
    const sandbox = new Sandbox();
    writeUserConfig(sandbox, source);
    assert.deepEqual(
      [...inPlace, ...judged].filter((text) => needsOne(sandbox, text)),
      judged,
    );
  });
}

test("a trusted project's code counts only for calls that act there", () => {
  const sandbox = new Sandbox();
  assert.equal(needsOne(sandbox, "cd app && deploy"), false);
  sandbox.write("app/steering.config.ts", `export default { rules: [{ ${RULE}, requires: () => true }] };`);
  assert.equal(sandbox.cli(["trust", "app"]).status, 0);
  assert.deepEqual([needsOne(sandbox, "deploy"), needsOne(sandbox, "cd app && deploy")], [false, true]);
});

test("a subject that a file holds counts among the texts that a pattern is tested on", () => {
  const sandbox = new Sandbox();
  sandbox.sh("git init -q; git checkout -qb work; echo short > short");
  sandbox.write("long", "x".repeat(6000));
  const source =
    'import team from "vcs-steering/plugins/team"; export default { plugins: [team({ subject: /.*.*#/ })] };';
  writeUserConfig(sandbox, source);
  assert.deepEqual([needsOne(sandbox, "git commit -F short"), needsOne(sandbox, "git commit -F long")], [false, true]);
});

test("a config cannot put its own code into what ships, and is told where it tried", () => {
  for (const change of ["git.rules.push({ reason() {} })", "git.rules[0].reason = () => 'No.'"]) {
    const sandbox = new Sandbox();
    writeUserConfig(sandbox, `${SHIPPED}\n${change};\nexport default { plugins: [git] };`);
    const { stdout, stderr } = sandbox.cli(["list"]);
    assert.match(stdout + stderr, /config\.ts:3: Cannot (?:add|assign)/);
  }
});

test("a config that was saved too late to be noticed still does not run here, and blocks the call", async () => {
  const write = 'require("node:fs").writeFileSync(MARK, "")';
  for (const source of [
    `export default { rules: [{ ${RULE}, pattern: /^ls/, unless() { ${write}; return true; } }] };`,
    `if (process.pid === ${process.pid}) ${write}; export default {};`,
  ]) {
    const sandbox = new Sandbox();
    writeUserConfig(sandbox, source.replace("MARK", JSON.stringify(sandbox.path("ran"))));
    const guard = createGuard({ host: "test", env: sandbox.env, deadlineMs: 60_000 });
    assert.equal((await guard.before(useOf(sandbox, "ls"), { canAsk: true })).decision, "block");
    assert.ok(!existsSync(sandbox.path("ran")));
  }
});

test("a pattern is quick only where its backtracking is bounded", () => {
  for (const quick of [/^git\s+push\b.*--force/, /\.(?:env|pem)$/, "^main$"])
    assert.ok(areQuick([quick], [256]), `${quick}`);
  for (const slow of [/(a|a)*b/, /(a+){2,}b/, /.*.*.*.*.*b/, `${"a?".repeat(40)}b`])
    assert.ok(!areQuick([slow], [256]));
});
