// The resident guard in the real Claude Code. A rule of the config notes which process judged each call.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { driveClaude } from "../hosts/claude-driver.ts";
import { AT_STAKE, HARMFUL, makeRepository, writeUserConfig } from "../hosts/fixtures.ts";
import { install } from "../hosts/scenario.ts";
import { Sandbox } from "../support/sandbox.ts";

/** `# kill` in a call has the rule kill the resident that is judging it. `onFire` runs once for each judgement. */
const CONFIG = `import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
const route = () => (readFileSync(\`/proc/\${process.ppid}/cmdline\`, "utf8").includes("\\0serve\\0") ? "serve" : "hook");
const note = (line) => appendFileSync(process.env.HOME + "/notes", route() + " " + line + "\\n");
export default {
  rules: [
    { name: "noted", tool: "bash", pattern: /^: /, action: "warn", reason: "Noted.",
      onFire: (ctx) => note("before " + ctx.input.command) },
    { name: "kills", tool: "bash", pattern: /^: kill/, reason: "Never.", when: { condition() {
      if (route() === "hook") return false;
      process.kill(process.ppid, "SIGKILL");
      for (;;);
    } } },
    { name: "asks", tool: "bash", pattern: /^touch .*asked/, action: "ask", reason: "May I?" },
  ],
  observers: [{ name: "seen", watch: { inputMatches: { command: /^: / } }, onResult(event, ctx) {
    note("after " + event.exitCode + " " + ctx.cwd.split("/").at(-1));
    if (route() === "serve") writeFileSync(process.env.HOME + "/resident", String(process.ppid));
  } }],
};`;
const KILL = 'kill -9 "$(cat ~/resident)"';

function converse(steps, options = {}, prepare = (_: Sandbox) => {}) {
  const sandbox = new Sandbox();
  const cwd = makeRepository(sandbox);
  writeUserConfig(sandbox, CONFIG);
  prepare(sandbox);
  const run = driveClaude(sandbox, steps, { cwd, ...options });
  assert.equal(run.results.length, steps.flat().length, run.stderr);
  assert.ok(existsSync(`${cwd}/${AT_STAKE}`));
  return { ...run, sandbox, cwd, notes: readFileSync(`${sandbox.home}/notes`, "utf8").trim().split("\n") };
}

const ROUTES = {
  "the plugin": (steps) => converse(steps),
  install: (steps) => converse(steps, { plugin: null }, (sandbox) => install(sandbox, "claude")),
};

for (const [name, run] of Object.entries(ROUTES)) {
  test(`by ${name}, the resident judges each event once, in the call's own directory`, () => {
    const { notes, results, seen, cwd } = run(["mkdir sub; cd sub", ": a", ": b; exit 3", "touch ../asked"]);
    assert.deepEqual(notes, ["serve before : a", "serve after 0 sub", "serve before : b", "serve after 3 sub"]);
    assert.match(seen, /steering:noted/);
    assert.match(results[3], /May I/);
    assert.ok(!existsSync(`${cwd}/asked`));
  });

  test(`by ${name}, killing the resident before, during and after a harmful call never lets it run`, () => {
    const { results, notes } = run([": a", KILL, HARMFUL, ": b", `: kill; ${HARMFUL}`, ": c", KILL, HARMFUL, ": kill"]);
    for (const index of [2, 4, 7]) assert.match(results[index], /no-lost-work/);
    assert.deepEqual(notes, [
      ...["a", "b", "c"].flatMap((word) => [`serve before : ${word}`, "serve after 0 repo"]),
      "hook before : kill",
      "serve after 0 repo",
    ]);
  });
}

test("a resident that has stopped answering is given up on, and the one-shot hook judges the call", () => {
  const { results, notes } = converse([": a", 'kill -STOP "$(cat ~/resident)"', `: b; ${HARMFUL}`, ": c"]);
  assert.match(results[2], /no-lost-work/);
  assert.deepEqual(notes.slice(-2), ["serve before : c", "serve after 0 repo"]);
});

test("a judgement that never reached the host does not count as shown to the agent", () => {
  const config = `import { appendFileSync } from "node:fs";
export default { rules: [{ name: "once", tool: "bash", pattern: /^touch/, reason: "Think again.", writes: ["shown"],
  when: { condition: (ctx) => ctx.findEntries("shown").length === 0 },
  onFire(ctx) {
    ctx.appendEntry("shown");
    appendFileSync(process.env.HOME + "/notes", "fired\\n");
    if (JSON.parse(process.argv[2]).livesOn) process.kill(process.ppid, "SIGSTOP");
  } }] };`;
  const { results, notes, cwd } = converse(["touch a1", "touch a2"], {}, (sandbox) => writeUserConfig(sandbox, config));
  assert.deepEqual(notes, ["fired", "fired"]);
  assert.match(results[0], /Think again/);
  assert.deepEqual([existsSync(`${cwd}/a1`), existsSync(`${cwd}/a2`)], [false, true]);
});

test("the person's own hooks run once for each event, whatever becomes of the resident", () => {
  const steps = [": a", ": kill", KILL, ": b"];
  const { sandbox } = converse(steps, {}, (sandbox) => {
    const own = [{ matcher: "Bash", hooks: [{ type: "command", command: 'echo ran >>"$HOME/own"' }] }];
    sandbox.write(`${sandbox.home}/.claude/settings.json`, JSON.stringify({ hooks: { PreToolUse: own } }));
  });
  assert.equal(readFileSync(`${sandbox.home}/own`, "utf8"), "ran\n".repeat(steps.length));
});

test("a call too long for the resident's pipe is judged all the same", () => {
  const write = (path: string) => ({ tool: "Write", input: { file_path: path, content: "x".repeat(5_000_000) } });
  const { results, cwd } = converse([": a", write("large.txt"), write("~/.config/vcs-steering/large.txt")]);
  assert.ok(existsSync(`${cwd}/large.txt`), results[1].slice(0, 500));
  assert.match(results[2], /no-guard-tampering/);
});

test("a subagent's id reaches the guard, so its work is told apart", () => {
  const agent = { tool: "Agent", input: { description: "sub", prompt: "go [script:sub]", run_in_background: false } };
  const sub = [{ tool: "Bash", input: { command: ": a; echo new >made.txt" } }];
  const { sandbox, cwd, stdout } = converse([agent], { scripts: { sub } });
  const id = /agentId: (\w+)/.exec(stdout)?.[1] ?? assert.fail(stdout);
  assert.match(sandbox.cli(["history", "--json"], { cwd }).stdout, new RegExp(id));
});

test("of parallel calls, each is judged once while the resident dies under one of them", () => {
  const agent = (name: string) => ({
    tool: "Agent",
    input: { description: name, prompt: `go [script:${name}]`, run_in_background: false },
  });
  const bash = (command: string) => ({ tool: "Bash", input: { command } });
  const steady = Array.from({ length: 12 }, (_, index) => `: ${index}`);
  const scripts = { steady: steady.map(bash), killer: [": kill", `: kill; ${HARMFUL}`].map(bash) };
  const { notes } = converse([[agent("steady"), agent("killer")]], { scripts });
  const judged = notes.flatMap((line) => / before (: \d+)$/.exec(line)?.[1] ?? []);
  assert.deepEqual([...new Set(judged)], steady);
  // A judgement that was made but not yet sent when its resident died is made again.
  assert.ok(judged.length <= steady.length + 2, notes.join("\n"));
});

test("the command hook judges where the variable is only inherited, or the resident is not used", () => {
  const { notes, results } = converse([": a", HARMFUL], { env: { VCS_STEERING_ANSWERED: "1" } }, (sandbox) => {
    sandbox.write("../prefix", '#!/bin/sh\nsh -c "$1"\n');
    sandbox.sh("chmod +x ../prefix");
    sandbox.env.CLAUDE_CODE_SHELL_PREFIX = sandbox.path("../prefix");
  });
  assert.deepEqual(notes, ["hook before : a", "hook after 0 repo"]);
  assert.match(results[1], /no-lost-work/);
});
