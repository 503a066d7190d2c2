// What `install --project` writes, on the machine of a teammate who has cloned it.
import assert from "node:assert/strict";
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { loadHosts } from "../../src/hosts/index.ts";
import { applyAll } from "../../src/hosts/setup/changes.ts";
import { fileOf } from "../../src/hosts/setup/disk.ts";
import { draftInstall } from "../../src/hosts/setup/plan.ts";
import { guardLinks } from "../../src/hosts/setup/shared.ts";
import type { Host, Scope } from "../../src/hosts/setup/types.ts";
import { Sandbox } from "../support/sandbox.ts";
import { FULL_ONLY } from "../support/tiers.ts";
import { LAUNCHER, needs, PROJECT } from "../support/tools.ts";
import { countingNode, HARMFUL, makeRepository, sandboxWithoutHosts } from "./fixtures.ts";
import { shellPayload } from "./payloads.ts";

const hosts = await loadHosts();
const placeOf = (sandbox: Sandbox) => ({ env: sandbox.env, project: sandbox.root });
const install = (host: Host, scope: Scope, sandbox: Sandbox) =>
  applyAll(draftInstall(host, scope, placeOf(sandbox)).changes);

const author = sandboxWithoutHosts();
for (const host of hosts) install(host, "project", author);
author.sh("git init -q; git add -A; git commit -qm guard");

function teammate() {
  const sandbox = sandboxWithoutHosts();
  sandbox.sh(`git clone -q ${author.root} .`);
  return sandbox;
}

/** The reason for a refusal, or "" for a pass. */
function offer(host: Host, sandbox: Sandbox, command: string, cwd: string) {
  const [hookup] = host.wiring.hookups(readFileSync(fileOf(host, "project", placeOf(sandbox)), "utf8"));
  try {
    return hookup.offer(command, cwd, sandbox.env) ?? "";
  } catch (error) {
    return String(error);
  }
}

test("the files name nothing of the machine that wrote them, and another machine would write the same", () => {
  assert.equal(author.run(`git grep -lF -e ${PROJECT} -e ${author.top} -e ${process.execPath}`).stdout, "");
  assert.doesNotMatch(author.sh("git ls-files -s"), /^120000/m);
  const sandbox = teammate();
  for (const host of hosts) install(host, "project", sandbox);
  assert.equal(sandbox.sh("git status --porcelain"), "");
  assert.ok(existsSync(sandbox.path(".claude/skills/mercurial-basics/SKILL.md")));
});

for (const host of hosts) {
  test(`${host.name}: without the guard, only version control is refused, with the way to get it`, () => {
    const sandbox = teammate();
    const cwd = makeRepository(sandbox, "git");
    assert.equal(offer(host, sandbox, "ls .git && echo digit legit", cwd), "");
    for (const command of [HARMFUL, 'cd "a b"\ngit reset --hard']) {
      assert.match(offer(host, sandbox, command, cwd), /npm install -g/, command);
    }
    install(host, "user", sandbox);
    assert.equal(offer(host, sandbox, HARMFUL, cwd), "", "it stands back for the person's own hook");
  });

  test(`${host.name}: the guard is found on the PATH, or by its link`, host.name === "claude" ? {} : FULL_ONLY, () => {
    const sandbox = teammate();
    const cwd = makeRepository(sandbox, "git");
    sandbox.sh(`ln -s ${LAUNCHER} ../bin/vcs-steering`);
    assert.match(offer(host, sandbox, HARMFUL, cwd), /no-lost-work/);
    sandbox.sh("rm ../bin/vcs-steering ../bin/node");
    applyAll(guardLinks(sandbox.env));
    assert.match(offer(host, sandbox, HARMFUL, cwd), /no-lost-work/);
    assert.equal(offer(host, sandbox, "git status", cwd), "");
  });
}

test("Node starts after a call only if that may have written, or if the guard has no script beside it", () => {
  const sandbox = teammate();
  const cwd = makeRepository(sandbox, "git");
  const { hooks } = JSON.parse(readFileSync(sandbox.path(".codex/hooks.json"), "utf8"));
  const startsIn = countingNode(sandbox, "../bin");
  const startsFor = (command: string) =>
    startsIn(() => {
      for (const hook_event_name of ["PreToolUse", "PostToolUse"]) {
        const input = JSON.stringify({ ...shellPayload("codex", cwd, command), hook_event_name });
        assert.equal(sandbox.spawn("/bin/sh", ["-c", hooks[hook_event_name][0].hooks[0].command], { input }).status, 0);
      }
    });
  applyAll(guardLinks(sandbox.env));
  assert.deepEqual([startsFor("ls"), startsFor("make")], [1, 2]);
  sandbox.sh(`ln -s ${LAUNCHER} ../bin/vcs-steering`);
  assert.equal(startsFor("ls"), 2);
});

test("a teammate without the guard is told at the start", () => {
  const sandbox = teammate();
  const { command } = JSON.parse(readFileSync(sandbox.path(".claude/settings.json"), "utf8")).hooks.SessionStart[0]
    .hooks[0];
  assert.match(JSON.parse(sandbox.sh(command)).systemMessage, /not installed here/);
});

test("install replaces the paths and links that it wrote before", () => {
  const sandbox = sandboxWithoutHosts();
  const codex = hosts.find(({ name }) => name === "codex") as Host;
  const command = `'${process.execPath}' '${LAUNCHER}' hook codex || exit 2`;
  sandbox.write(
    ".codex/hooks.json",
    JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] } }),
  );
  sandbox.sh(`mkdir .codex/skills; ln -s ${PROJECT}/skills/mercurial-basics .codex/skills`);
  install(codex, "project", sandbox);
  assert.ok(!readFileSync(sandbox.path(".codex/hooks.json"), "utf8").includes(PROJECT));
  assert.ok(lstatSync(sandbox.path(".codex/skills/mercurial-basics")).isDirectory());
  assert.ok(!existsSync(`${PROJECT}/skills/mercurial-basics/.vcs-steering-origin`));
});

test("the PowerShell form refuses version control without the guard, and nothing else", needs("pwsh"), () => {
  const sandbox = new Sandbox("pwsh");
  const { commandWindows } = JSON.parse(readFileSync(author.path(".codex/hooks.json"), "utf8")).hooks.PreToolUse[0]
    .hooks[0];
  const run = (command: string) =>
    sandbox.spawn("pwsh", ["-NoProfile", "-Command", commandWindows], {
      input: JSON.stringify({ cwd: "/git x", tool_input: { command } }),
    });
  assert.equal(run("ls").status, 0);
  const { status, stderr } = run(`cd "a"; ${HARMFUL}`);
  assert.deepEqual([status, /npm install -g/.test(stderr)], [2, true]);
});
