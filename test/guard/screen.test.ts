// The screen passes a call only where the guard would have had nothing to say and nothing to record.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import type { Dialect } from "../../src/api/context.ts";
import { disarmConfigs } from "../../src/config/evaluate.ts";
import { keepOutline, outlineOf } from "../../src/config/keep-outline.ts";
import { inspectPolicy } from "../../src/config/load.ts";
import { DEFAULT_OUTLINE } from "../../src/config/outline.ts";
import { passesScreen } from "../../src/guard/screen.ts";
import { writeUserConfig } from "../hosts/fixtures.ts";
import { shellPayload } from "../hosts/payloads.ts";
import { Sandbox } from "../support/sandbox.ts";
import { byTier, seedOr } from "../support/tiers.ts";
import { needs, PROJECT } from "../support/tools.ts";
import { Agent } from "./agent.ts";

disarmConfigs();

function useIn(sandbox: Sandbox, command: string, cwd = ".", dialect?: Dialect) {
  return new Agent(sandbox).use({ tool: "bash", cwd: sandbox.path(cwd), command, dialect });
}

function passes(sandbox: Sandbox, command: string, cwd?: string, dialect?: Dialect) {
  return passesScreen(useIn(sandbox, command, cwd, dialect), { host: "test", env: sandbox.env });
}

function passing(sandbox: Sandbox, commands: string[], cwd = ".") {
  keepOutline(sandbox.path(cwd), sandbox.env);
  return commands.filter((command) => passes(sandbox, command, cwd));
}

const RULE = 'name: "mine", tool: "bash", reason: "No."';
const PLACES = ["git", "hg", "jj", "both", "."];

function repositories() {
  const sandbox = new Sandbox("hg", "jj");
  sandbox.sh(`git init -q git; hg init hg; jj git init --no-colocate jj; jj git init --colocate both
    for place in ${PLACES.join(" ")}; do echo one >$place/a.txt; echo 'rm a.txt' >$place/run.sh; done
    cd git; git add .; git commit -qm one; echo two >>a.txt
    git config alias.st status; git config alias.wipe 'reset --hard'; git config my.line 'git reset --hard'`);
  return sandbox;
}

test("everyday reading calls pass, and others do not", needs("hg", "jj"), () => {
  const sandbox = repositories();
  const anywhere = ["grep -n 1 a.txt | head -3", 'cd .. && echo "at $(pwd)" 2>/dev/null', "sed -n 1,5p *.txt"];
  const own = { git: ["git log -3", "git st"], hg: ["hg log -l 3"], jj: ["jj log"], both: ["git log -3", "jj log"] };
  const never = [
    "git wipe",
    "cat a.txt >b",
    "sh run.sh",
    "ls; make",
    "ls $(",
    "PATH=. ls",
    "npm ls vcs-steering trust",
  ];
  const all = [...new Set([...anywhere, ...Object.values(own).flat(), ...never])];
  for (const [place, commands] of Object.entries(own)) {
    assert.deepEqual(passing(sandbox, all, place), [...anywhere, ...commands], place);
  }
  assert.ok(passes(sandbox, "for f (*.txt) cat $f", "git", "zsh"));
  assert.ok(passes(sandbox, "Get-Content a.txt | Select-Object -First 3", "git", "powershell"));
});

async function agreesWithGuard(sandbox: Sandbox) {
  const agent = new Agent(sandbox);
  const labelled = ["conformance", "jj"].flatMap((folder) =>
    readFileSync(`${PROJECT}/test/${folder}/cases.jsonl`, "utf8")
      .trim()
      .split("\n")
      .map((line): string => JSON.parse(line).command),
  );
  // biome-ignore format: one line for each group
  const simple = fc.constantFrom(
    "ls", "cat a.txt", "cat run.sh", "echo rm a.txt", "[ -f a.txt ]", "[ -f none ]", "false", "exit", "sh", "tee", "sort *",
    "cd ..", "cd git", "cd ../hg", "cd ../jj", "cd $X", "cd app", "X=../hg", "export GIT_DIR=../git/.git", "alias ls=rm", ". ./run.sh",
    "git status", "git st", "git wipe", "git config my.line", "git rev-parse --show-toplevel", "git -C ../hg log",
    "git -C ../hg --work-tree=../git status", "git diff", "git show HEAD:a.txt", "git branch", "git stash list",
    "hg status", "hg root", "hg -R ../git log", "hg --cwd ../jj log", "hg cat a.txt", "jj log", "jj -R ../hg status",
    "gh pr view 1", "gh api repos/a/b", "find . -name '*.txt'", "xargs cat", "xargs rm", "rm a.txt", "git reset --hard",
  );
  const forms = ["A && B", "A || B", "A; B", "A | B", "(A); B", "B $(A)", 'eval "$(A)"', 'cd "$(A)" && B', "A > a.txt"];
  const joins = fc.constantFrom(
    ...forms,
    "if A; then B; fi",
    "for f in $(A); do B; done",
    "f() { A; }; f; B",
    "A & B",
    'cd "$(A)/app" && B',
  );
  const { line } = fc.letrec<{ line: string }>((tie) => ({
    line: fc.oneof(
      { maxDepth: 3 },
      simple,
      fc
        .tuple(joins, tie("line"), tie("line"))
        .map(([form, left, right]) => form.replace(/[AB]/g, (slot) => (slot === "A" ? left : right))),
    ),
  }));
  let passed = 0;
  const calls = [fc.oneof(line, fc.constantFrom(...labelled)), fc.constantFrom(...PLACES), fc.boolean()] as const;
  const property = fc.asyncProperty(...calls, async (command, place, isZsh) => {
    const use = useIn(sandbox, command, place, isZsh ? "zsh" : undefined);
    if (!passesScreen(use, { host: "test", env: sandbox.env })) return;
    passed++;
    const silence = { decision: "allow", message: "", notices: [], needsNoLook: true, outcome: "allow" };
    assert.deepEqual(await agent.before(use), silence);
  });
  const numRuns = byTier({ quick: 3000, full: 40_000 });
  await fc.assert(property, { seed: seedOr(13), numRuns });
  assert.ok(passed > numRuns / 20, `only ${passed} passed`);
}

test("whatever passes, the guard lets run in silence, and needs no look at", needs("hg", "jj"), () =>
  agreesWithGuard(repositories()),
);

test("the same holds under a user's rules and observers, and a project's", needs("hg", "jj"), () => {
  const sandbox = repositories();
  const observer = '{ name: "o", watch: { inputMatches: { command: "^ls .*main" } }, onResult() {} }';
  writeUserConfig(
    sandbox,
    `export default { rules: [{ ${RULE}, pattern: "^cat .*/git" }], observers: [${observer}] };`,
  );
  sandbox.write("git/app/steering.config.ts", `export default { rules: [{ ${RULE}, pattern: "^ls" }] };`);
  assert.equal(sandbox.cli(["trust", "git/app"]).status, 0);
  for (const place of [".", "git/app"]) keepOutline(sandbox.path(place), sandbox.env);
  const top = "$(git rev-parse --show-toplevel)";
  const known = [`cat ${top}/a.txt`, `cd ${top}/app && ls`, "ls $(git branch --show-current)", "cd app && ls", "ls"];
  assert.deepEqual(passing(sandbox, known, "git"), ["ls"]);
  return agreesWithGuard(sandbox);
});

test("nothing passes while a look is due", async () => {
  const sandbox = new Sandbox();
  sandbox.sh("git init -q; echo one >a.txt");
  const agent = new Agent(sandbox);
  const use = agent.use("[ -f a.txt ] && rm a.txt");
  await agent.before(use);
  sandbox.sh("rm a.txt");
  assert.equal(passes(sandbox, "ls"), false);
  await agent.prompt();
  // With the file gone, the same call would only read.
  assert.deepEqual([passes(sandbox, "ls"), passesScreen(use, { host: "test", env: sandbox.env })], [true, false]);
});

const READS = ["ls", "cat .env", "git log -p"];

test("the defaults need no outline", () => {
  const sandbox = new Sandbox();
  assert.deepEqual(outlineOf(inspectPolicy(sandbox.root, sandbox.env)), DEFAULT_OUTLINE);
});

const CONFIGS: Record<string, [source: string, passed: string[]]> = {
  "the shipped plugins": [
    `${["git", "hg", "jj", "isurus"].map((name) => `import ${name} from "vcs-steering/plugins/${name}";`).join("")}
      export default { plugins: [git, hg, jj, isurus] };`,
    ["ls", "cat .env", "git log -p"],
  ],
  "a pattern": [`export default { rules: [{ ${RULE}, pattern: /\\.ENV/i }] };`, ["ls", "git log -p"]],
  "a command": [`export default { rules: [{ ${RULE}, command: { subcommand: "log" } }] };`, ["ls", "cat .env"]],
  "a rule about every command": [`export default { rules: [{ ${RULE}, requires: () => false }] };`, []],
  "an observer": [
    'export default { observers: [{ name: "o", watch: { inputMatches: { command: "^cat" } }, onResult() {} }] };',
    ["ls", "git log -p"],
  ],
  "a pattern that can run away": [`export default { rules: [{ ${RULE}, pattern: "^(a+)+$" }] };`, []],
  "a look at the environment": ['export default { disableDefaults: process.env.CI === "1" };', []],
  "a mistake": ["export default { rules: 1 };", []],
};

for (const [what, [source, passed]] of Object.entries(CONFIGS)) {
  test(`a config with ${what} keeps back the calls that it may concern`, () => {
    const sandbox = new Sandbox();
    writeUserConfig(sandbox, source);
    assert.equal(passes(sandbox, "ls"), false, "it has no outline yet");
    assert.deepEqual(passing(sandbox, READS), passed);
  });
}

test("a project's outline follows its trust, and holds for a call that goes there", () => {
  const sandbox = new Sandbox();
  const configure = (pattern: string) =>
    sandbox.write("app/steering.config.ts", `export default { rules: [{ ${RULE}, pattern: "${pattern}" }] };`);
  const trust = (...options: string[]) => assert.equal(sandbox.cli(["trust", ...options, "app"]).status, 0);
  const reads = ["ls", "cat a"];
  configure("^cat");
  assert.deepEqual(passing(sandbox, reads, "app"), [], "the person is yet to be told of it");
  trust("--decline");
  assert.deepEqual(passing(sandbox, reads, "app"), reads);
  trust();
  assert.equal(passes(sandbox, "cat a", "app"), false);
  assert.deepEqual(passing(sandbox, reads, "app"), ["ls"]);
  assert.deepEqual(passing(sandbox, ["cat a", "cd app && ls", "cd app && cat a"]), ["cat a", "cd app && ls"]);
  configure("^ls");
  assert.equal(passes(sandbox, "ls", "app"), false);
  trust();
  configure("^cat");
  assert.equal(passes(sandbox, "ls", "app"), false, "the files are as they were, and the approval is not");
});

test("through the hook, an edit to a config is in force at the very next call", () => {
  const sandbox = new Sandbox();
  const input = JSON.stringify(shellPayload("codex", sandbox.root, "cat .env"));
  const isBlocked = () => sandbox.cli(["hook", "codex"], { input }).stdout.includes('"deny"');
  for (const name of ["key", "env", "pem", "env"]) {
    writeUserConfig(sandbox, `export default { rules: [{ ${RULE}, pattern: /${name}$/ }] };`);
    assert.deepEqual([isBlocked(), isBlocked()], [name === "env", name === "env"]);
    assert.equal(passes(sandbox, "ls"), true);
  }
});

test("a reading call needs a look only if an observer may watch it", async () => {
  const sandbox = new Sandbox();
  const observer = '{ name: "o", watch: { inputMatches: { command: "^cat" } }, onResult() {} }';
  sandbox.write("app/steering.config.ts", `export default { observers: [${observer}] };`);
  assert.equal(sandbox.cli(["trust", "app"]).status, 0);
  const agent = new Agent(sandbox);
  const expected = { "cat a": true, "cd app && ls": true, "cd app && cat a": false };
  for (const [command, needsNoLook] of Object.entries(expected))
    assert.equal((await agent.before(agent.use(command))).needsNoLook, needsNoLook, command);
});
