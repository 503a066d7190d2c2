// The plugin's command hook, as each shell reads it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { test } from "node:test";
import manifest from "../../hooks/hooks.json" with { type: "json" };
import { HARMFUL, makeRepository } from "../hosts/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";
import { needs, PROJECT, toolFolder } from "../support/tools.ts";
import { claudePayload } from "./client.ts";

const commands = new Set(Object.values(manifest.hooks).map(([group]) => group.hooks[0].command));
const [command] = commands;
const sandbox = new Sandbox();
const input = JSON.stringify(claudePayload(makeRepository(sandbox), HARMFUL));
const root = sandbox.path("it's $HOME `here`");
symlinkSync(PROJECT, root);

function printedBy(shell: string, answeredFor: string) {
  const env = { ...sandbox.env, CLAUDE_PLUGIN_ROOT: root, VCS_STEERING_ANSWERED: answeredFor };
  const { status, stdout, stderr } = spawnSync(shell, ["-c", command], { env, input, encoding: "utf8" });
  assert.deepEqual([status, stderr], [0, ""]);
  return stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecision;
}

test("it stands back only for the process that set the variable", () => {
  assert.equal(commands.size, 1);
  for (const shell of ["sh", "bash"]) {
    const printed = ["", `${process.ppid}`, `${process.pid}`].map((value) => printedBy(shell, value));
    assert.deepEqual(printed, ["deny", "deny", ""]);
  }
});

test("PowerShell always runs it", needs("pwsh"), () => {
  assert.equal(printedBy(`${toolFolder("pwsh")}/pwsh`, `${process.pid}`), "deny");
});
