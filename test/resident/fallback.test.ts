// The plugin's command hook, as each shell reads it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import manifest from "../../hooks/hooks.json" with { type: "json" };
import { countingNode, HARMFUL, makeRepository } from "../hosts/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";
import { needs, PROJECT, toolFolder } from "../support/tools.ts";
import { claudePayload } from "./client.ts";

const commands = new Set(Object.values(manifest.hooks).map(([group]) => group.hooks[0].command));
const sandbox = new Sandbox();
const repository = makeRepository(sandbox);
const input = JSON.stringify(claudePayload(repository, HARMFUL));
const root = sandbox.path("it's $HOME `here`");
symlinkSync(PROJECT, root);

function printedBy(shell: string, command: string, answeredFor: string) {
  const env = { ...sandbox.env, CLAUDE_PLUGIN_ROOT: root, VCS_STEERING_ANSWERED: answeredFor };
  const { status, stdout, stderr } = spawnSync(shell, ["-c", command], { env, input, encoding: "utf8" });
  assert.deepEqual([status, stderr], [0, ""]);
  return stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecision;
}

test("it stands back only for the process that set the variable", () => {
  // With no folder of marks, the script in front of the hook after a call always starts it.
  const answers = (shell: string, command: string, value: string) => {
    rmSync(`${sandbox.home}/.local/state`, { recursive: true, force: true });
    return printedBy(shell, command, value);
  };
  for (const command of commands) {
    for (const shell of ["sh", "bash"]) {
      const printed = ["", `${process.ppid}`, `${process.pid}`].map((value) => answers(shell, command, value));
      assert.deepEqual(printed, ["deny", "deny", ""]);
    }
  }
});

test("it starts Node after a call only if that may have written", () => {
  const startsIn = countingNode(sandbox, "bin");
  const env = { ...sandbox.env, CLAUDE_PLUGIN_ROOT: root, PATH: `${sandbox.path("bin")}:${sandbox.env.PATH}` };
  const startsFor = (command: string, end: string) =>
    startsIn(() => {
      for (const hook_event_name of ["PreToolUse", end]) {
        const input = JSON.stringify(claudePayload(repository, command, { hook_event_name }));
        const hook = manifest.hooks[hook_event_name][0].hooks[0].command;
        assert.equal(spawnSync("sh", ["-c", hook], { env, input }).status, 0);
      }
    });
  for (const end of ["PostToolUse", "PostToolUseFailure"])
    assert.deepEqual([startsFor("ls", end), startsFor("make", end)], [1, 2]);
});

test("PowerShell always runs it", needs("pwsh"), () => {
  for (const command of commands)
    assert.equal(printedBy(`${toolFolder("pwsh")}/pwsh`, command, `${process.pid}`), "deny");
});
