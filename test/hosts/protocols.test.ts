import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import type { Answer } from "../../src/guard/types.ts";
import { printed } from "../../src/hosts/hooks/exchange.ts";
import { respond, respondToFailure } from "../../src/hosts/hooks/respond.ts";
import { protocolOf } from "../../src/hosts/protocols.ts";
import { patchTool } from "../../src/hosts/tools.ts";
import { Sandbox } from "../support/sandbox.ts";
import { seedOr } from "../support/tiers.ts";
import { HOOK_HOSTS, type HookHost, readReply, shellPayload } from "./payloads.ts";
import { recordingGuard } from "./recording-guard.ts";

const sandbox = new Sandbox();
const { env } = sandbox;
const withZsh = sandbox.path("bin");
sandbox.write("bin/zsh", "");

async function send(host: HookHost, payload: Record<string, unknown>, answer: Partial<Answer> = {}, more = {}) {
  const { guard, seen } = recordingGuard(answer);
  const exchange = protocolOf(host)?.(payload);
  assert.ok(exchange);
  const reply = await respond(exchange, () => guard, { env: { ...env, ...more } }).catch((error) =>
    respondToFailure(exchange, error),
  );
  return { ...seen, ...reply, stdout: JSON.stringify(reply.json) ?? "", printed: printed(reply) };
}

const changed = (host: HookHost, changes: object) => ({ ...shellPayload(host, "/repo", "ls"), ...changes });
const tool = (tool_name: string, tool_input: unknown) => ({ tool_name, tool_input });
const cursorTool = (name: string, input: object) => ({ hook_event_name: "preToolUse", ...tool(name, input) });
const shell = (cwd: string) => [{ tool: "bash", cwd, command: "ls" }];
const powershell = (cwd: string) => [{ tool: "bash", cwd, command: "ls", dialect: "powershell" }];
const file = (tool: string, content = "new") => [{ tool, cwd: "/repo", path: "a.txt", content }];
const PATCH = "*** Begin Patch\n*** Add File: a.txt\n+new\n*** End Patch\n";

const SHELLS: [HookHost, Record<string, string>, "zsh" | undefined][] = [
  ["claude", { SHELL: "/bin/zsh" }, "zsh"],
  ["claude", { SHELL: "/bin/zsh", CLAUDE_CODE_SHELL: "/opt/bin/bash" }, undefined],
  ["claude", { CLAUDE_CODE_SHELL: "zsh" }, "zsh"],
  ["claude", { SHELL: "/bin/sh", PATH: withZsh }, "zsh"],
  ["codex", { SHELL: "/bin/zsh" }, "zsh"],
  ["codex", { SHELL: "/bin/sh", PATH: withZsh }, undefined],
  ["gemini", { SHELL: "/bin/zsh" }, undefined],
];

for (const [host, variables, dialect] of SHELLS) {
  test(`${host} runs ${dialect ?? "bash"} with ${JSON.stringify({ ...variables, PATH: undefined })}`, async () => {
    const { use } = await send(host, changed(host, {}), {}, variables);
    assert.equal(use?.calls[0].dialect, dialect);
  });
}

const CALLS: [HookHost, string, object, object[]][] = [
  ["claude", "Monitor", tool("Monitor", { command: "ls" }), shell("/repo")],
  ["claude", "Monitor of a socket", tool("Monitor", { ws: {} }), []],
  ["claude", "PowerShell", { cwd: "c:\\repo", ...tool("PowerShell", { command: "ls" }) }, powershell("C:/repo")],
  ["claude", "Git Bash", { cwd: "C:\\repo" }, shell("C:/repo")],
  ["claude", "Write", tool("Write", { file_path: "a.txt", content: "new" }), file("write")],
  ["claude", "Edit", tool("Edit", { file_path: "a.txt", old_string: "old", new_string: "new" }), file("edit")],
  [
    "claude",
    "MultiEdit",
    tool("MultiEdit", { file_path: "a.txt", edits: [{ new_string: "a" }, { new_string: "b" }] }),
    file("edit", "a\nb"),
  ],
  ["claude", "NotebookEdit", tool("NotebookEdit", { notebook_path: "a.txt", new_source: "new" }), file("edit")],
  ["claude", "another tool", tool("Read", { command: "git reset --hard" }), []],
  ["codex", "a patch", tool("apply_patch", { command: PATCH }), file("write")],
  ["codex", "Windows", { cwd: "C:\\repo" }, powershell("C:/repo")],
  ["gemini", "dir_path", tool("run_shell_command", { command: "ls", dir_path: "../other" }), shell("/other")],
  ["gemini", "write_file", tool("write_file", { file_path: "a.txt", content: "new" }), file("write")],
  ["gemini", "replace", tool("replace", { file_path: "a.txt", old_string: "old", new_string: "new" }), file("edit")],
  ["copilot", "arguments as JSON text", { toolArgs: '{"command":"ls"}' }, shell("/repo")],
  ["copilot", "powershell", { toolName: "powershell" }, powershell("/repo")],
  ["copilot", "create", { toolName: "create", toolArgs: { path: "a.txt", file_text: "new" } }, file("write")],
  ["copilot", "edit", { toolName: "edit", toolArgs: { path: "a.txt", old_str: "old", new_str: "new" } }, file("edit")],
  [
    "copilot",
    "a file tool in Claude Code's words",
    { tool_name: "Edit", tool_input: { file_path: "a.txt", new_string: "new" } },
    file("edit"),
  ],
  ["copilot", "a patch", { toolName: "apply_patch", toolArgs: PATCH }, file("write")],
  ["copilot", "another tool", { toolName: "view" }, []],
  ["cursor", "no directory", { cwd: "" }, shell("/repo")],
  ["cursor", "a root on Windows", { cwd: "", workspace_roots: ["/c:/repo"] }, powershell("C:/repo")],
  ["cursor", "Shell", cursorTool("Shell", { command: "ls", working_directory: "/repo/sub" }), shell("/repo/sub")],
  ["cursor", "Write", cursorTool("Write", { file_path: "a.txt", content: "new" }), file("write")],
  ["cursor", "Delete", cursorTool("Delete", { file_path: "a.txt" }), file("edit", "")],
];
for (const [host, name, changes, calls] of CALLS) {
  test(`${host} reads ${name}`, async () => {
    const { use, stdout } = await send(host, changed(host, changes));
    assert.deepEqual(use?.calls ?? [], calls);
    assert.equal(readReply(host, stdout).decision, "pass");
  });
}

const geminiResult = (text: string) => ({
  hook_event_name: "AfterTool",
  tool_response: { llmContent: `<untrusted_context>\n${text}\n</untrusted_context>` },
});
const copilotResult = (textResultForLlm: string) => ({ toolResult: { resultType: "success", textResultForLlm } });
const RESULTS: [HookHost, string, object, number | undefined][] = [
  ["claude", "a success", { hook_event_name: "PostToolUse", tool_response: { stdout: "" } }, 0],
  ["claude", "a failure", { hook_event_name: "PostToolUseFailure", error: "Exit code 3\nout" }, 3],
  ["claude", "a time-out", { hook_event_name: "PostToolUseFailure", error: "Timed out" }, 1],
  ["claude", "grep finding nothing", { hook_event_name: "PostToolUse", tool_response: { exitMeaning: "no_match" } }, 1],
  ["claude", "a launch", { hook_event_name: "PostToolUse", tool_response: { backgroundTaskId: "b" } }, undefined],
  ["codex", "no transcript", { hook_event_name: "PostToolUse", tool_response: "out" }, undefined],
  ["gemini", "a success", geminiResult("Output: ok\nProcess Group PGID: 5"), 0],
  ["gemini", "a failure", geminiResult("Output: no\nExit Code: 3\nProcess Group PGID: 5"), 3],
  [
    "gemini",
    "a failure that prints a status",
    geminiResult("Output: a\nExit Code: 0\nExit Code: 3\nProcess Group PGID: 5"),
    3,
  ],
  ["gemini", "a signal", geminiResult("Output: no\nSignal: 9\nProcess Group PGID: 5"), undefined],
  ["gemini", "a launch", geminiResult("Command moved to background (PID: 5)."), undefined],
  ["copilot", "a failure", copilotResult("no\n<shellId: 0 completed with exit code 3>"), 3],
  ["copilot", "a success", copilotResult("ok\n<shellId: 1 completed with exit code 0>"), 0],
  ["copilot", "a launch", copilotResult("<command started in background with shellId: 2>"), undefined],
  ["copilot", "an error", { error: "no shell" }, 1],
  [
    "cursor",
    "a failure",
    { ...cursorTool("Shell", { command: "ls" }), hook_event_name: "postToolUse", tool_output: '{"exitCode":3}' },
    3,
  ],
  ["cursor", "an error", { ...cursorTool("Shell", { command: "ls" }), hook_event_name: "postToolUseFailure" }, 1],
];
for (const [host, name, changes, exitCode] of RESULTS) {
  test(`${host} reports ${name}, paired with its call`, async () => {
    const [before, after] = [await send(host, changed(host, {})), await send(host, changed(host, changes))];
    assert.deepEqual([after.moments, after.result?.exitCode], [["after"], exitCode]);
    assert.equal(after.result?.isStillRunning === true, name === "a launch");
    assert.ok(before.use?.id);
    assert.deepEqual(after.use, before.use);
  });
}

test("codex's exit status and duration come from this call's line in its transcript", async () => {
  const sandbox = new Sandbox();
  const line = (id: string, exit_code: number) =>
    `${JSON.stringify({ payload: { item: { id, aggregated_output: '"id":"u"', exit_code, duration: { secs: 2, nanos: 5e6 } } } })}\n`;
  sandbox.write("transcript", `${"x".repeat(2_000_000)}\n${line("u", 3)}${line("other", 0)}`);
  const payload = changed("codex", { hook_event_name: "PostToolUse", transcript_path: sandbox.path("transcript") });
  const { result } = await send("codex", payload);
  assert.deepEqual([result?.exitCode, result?.durationMs], [3, 2005]);
});

const EVENTS: Record<HookHost, [start: object, prompt: object, other: object, context: RegExp]> = {
  claude: [
    { hook_event_name: "SessionStart" },
    { hook_event_name: "UserPromptSubmit" },
    { hook_event_name: "Stop" },
    /^{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"hg"}}$/,
  ],
  codex: [
    { hook_event_name: "SessionStart" },
    { hook_event_name: "UserPromptSubmit" },
    { hook_event_name: "Stop" },
    /^{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"hg"}}$/,
  ],
  gemini: [
    { hook_event_name: "SessionStart" },
    { hook_event_name: "BeforeAgent" },
    { hook_event_name: "AfterModel" },
    /^{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"hg"}}$/,
  ],
  copilot: [{ source: "new" }, { prompt: "go" }, { timestamp: 1, reason: "complete" }, /^{"additionalContext":"hg"}$/],
  cursor: [
    { hook_event_name: "sessionStart" },
    { hook_event_name: "beforeSubmitPrompt" },
    { hook_event_name: "stop" },
    /^{"additional_context":"hg"}$/,
  ],
};

for (const host of HOOK_HOSTS) {
  test(`${host} refuses in its own form, also through Claude Code's hook`, async () => {
    const block = { decision: "block", message: "why" } as const;
    const own = await send(host, changed(host, {}), block);
    assert.deepEqual(readReply(host, own.stdout), { decision: "deny", reason: "why" });
    assert.deepEqual(own.use?.calls, shell("/repo"));
    assert.equal(own.use?.conversation.id, "s");
    assert.equal(own.canAsk, host !== "codex" && host !== "gemini");
    assert.deepEqual(await send("claude", changed(host, {}), block), own);
  });

  test(`${host} delivers all that is said at a prompt, before a call and after it, and does not approve`, async () => {
    const id = { [{ copilot: "sessionId", cursor: "conversation_id" }[host as string] ?? "session_id"]: "said" };
    const finished = RESULTS.find((row) => row[0] === host)?.[2];
    const payloads = [{ cwd: "/repo", ...EVENTS[host][1] }, changed(host, {}), changed(host, finished ?? {})];
    const replies = [];
    for (const [index, payload] of payloads.entries()) {
      replies.push(await send(host, { ...payload, ...id }, { message: `said${index}`, notices: [`notice${index}`] }));
    }
    assert.equal(readReply(host, replies[1]?.stdout ?? "").decision, "pass");
    const forModel = /"(additionalContext|additional_context|agent_message)":"[^"]*/g;
    const heard = replies.flatMap(({ printed }) => printed.match(forModel) ?? []).join();
    assert.deepEqual(heard.match(/said\d/g)?.sort(), ["said0", "said1", "said2"]);
    for (const [index, { printed }] of replies.entries()) assert.match(printed, new RegExp(`notice${index}`));
  });

  test(`${host} delivers start-up context, counts prompts and ignores other events`, async () => {
    const [start, prompt, other, context] = EVENTS[host];
    const started = await send(host, { cwd: "/repo", ...start }, { message: "hg" });
    assert.match(started.stdout, context);
    assert.equal(started.cwd, "/repo");
    assert.deepEqual((await send(host, { cwd: "/repo", ...prompt })).moments, ["prompt"]);
    const ignored = await send(host, other as never);
    assert.deepEqual([ignored.moments, ignored.stdout.replace("{}", "")], [[], ""]);
  });

  test(`${host} never passes a shell call that it did not judge, whatever is wrong with the payload`, async () => {
    const payload = changed(host, {});
    const key = fc.constantFrom(...Object.keys(payload).filter((name) => !/event|tool_?name/i.test(name)));
    await fc.assert(
      fc.asyncProperty(fc.dictionary(key, fc.option(fc.jsonValue(), { nil: undefined })), async (damage) => {
        const { stdout } = await send(host, { ...payload, ...damage }, { decision: "block", message: "why" });
        assert.equal(readReply(host, stdout).decision, "deny");
      }),
      { seed: seedOr(3), numRuns: 200 },
    );
  });
}

test("Copilot CLI's payload in Claude Code's spelling gets Copilot's reply", async () => {
  const payload = {
    hook_event_name: "PreToolUse",
    timestamp: "now",
    cwd: "/repo",
    ...tool("Write", { path: "a.txt", file_text: "new" }),
  };
  const { use, stdout } = await send("claude", payload, { decision: "block", message: "why" });
  assert.deepEqual([use?.calls, readReply("copilot", stdout).decision], [file("write"), "deny"]);
});

test("Cursor is not asked at an event where it would run the command", async () => {
  assert.equal((await send("claude", changed("cursor", cursorTool("Shell", { command: "ls" })))).canAsk, false);
});

test("a skill's inline command is stopped by exit status, with no ask", async () => {
  const payload = changed("claude", { hook_event_name: "PreSkillShellCommand" });
  const { refusal, canAsk } = await send("claude", payload, { decision: "block", message: "why" });
  assert.deepEqual([refusal, canAsk], ["why", false]);
});

test("the plugin's trust command passes only when the person typed it", async () => {
  const typed = { command_name: "vcs-steering:trust", command_source: "plugin", invoked_by: "user" };
  const isJudged = async (changes: object) =>
    (await send("claude", changed("claude", { hook_event_name: "PreSkillShellCommand", ...typed, ...changes }))).use !==
    undefined;
  assert.equal(await isJudged({}), false);
  for (const changes of [{ invoked_by: "model" }, { command_source: "project" }, { command_name: "other:trust" }]) {
    assert.equal(await isJudged(changes), true);
  }
});

test("a patch is one call for each file that it touches", () => {
  const patch = [
    ...["*** Begin Patch", "*** Add File: new file.txt", "+one", "+*** Delete File: only text"],
    ...["*** Update File: old.txt", "*** Move to: moved.txt", "@@", " same", "-gone", "+two"],
    ...["*** Delete File: dead.txt", "*** End Patch"],
  ];
  for (const ending of ["\n", "\r\n"]) {
    assert.deepEqual(patchTool("text")({ text: patch.join(ending) }, "/repo"), [
      { tool: "write", cwd: "/repo", path: "new file.txt", content: "one\n*** Delete File: only text" },
      { tool: "edit", cwd: "/repo", path: "old.txt", content: "" },
      { tool: "edit", cwd: "/repo", path: "moved.txt", content: "two" },
      { tool: "edit", cwd: "/repo", path: "dead.txt", content: "" },
    ]);
  }
});

const SUBAGENTS: [HookHost, object][] = [
  ["claude", { agent_id: "child" }],
  ["codex", { agent_id: "child" }],
  ["copilot", { sessionId: "child", agentId: "child", parentAgentId: "s" }],
];
for (const [host, fields] of SUBAGENTS) {
  test(`${host} tells a subagent apart, and does not count its task as a prompt`, async () => {
    const { use } = await send(host, changed(host, fields));
    assert.deepEqual(use?.conversation, { id: "s", subagent: "child", unansweredSince: undefined });
    assert.deepEqual((await send(host, { cwd: "/repo", ...EVENTS[host][1], ...fields })).moments, ["start"]);
  });
}

for (const [cli_version, isOld] of [
  ["0.165.0", true],
  ["0.166.0", false],
] as const) {
  test(`Codex ${cli_version} is ${isOld ? "named as too old, and its call's directory is looked up" : "taken at its word"}`, async () => {
    const sandbox = new Sandbox();
    const records = [{ cli_version }, { arguments: JSON.stringify({ workdir: "sub" }), call_id: "u" }];
    sandbox.write("transcript", records.map((payload) => `${JSON.stringify({ payload })}\n`).join(""));
    const common = { cwd: process.cwd(), transcript_path: sandbox.path("transcript") };
    assert.equal(
      (await send("codex", changed("codex", common))).use?.calls[0]?.cwd,
      common.cwd + (isOld ? "/sub" : ""),
    );
    const { stdout } = await send("codex", { ...common, hook_event_name: "SessionStart", source: "startup" });
    assert.equal(/Codex 0.165.0 does not tell a hook which directory/.test(stdout), isOld);
  });
}
