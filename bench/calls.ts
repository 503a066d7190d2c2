// One whole tool call, by each way that a host reaches the guard: all that it waits for before and after the command.
import { setTimeout } from "node:timers/promises";
import { quote } from "../src/api/text.ts";
import { hookCommand } from "../src/hosts/setup/commands.ts";
import { type HookHost, shellPayload } from "../test/hosts/payloads.ts";
import { claudePayload, type Resident, reasonIn } from "../test/resident/client.ts";
import type { Sandbox } from "../test/support/sandbox.ts";
import { peerCommand } from "./fixtures.ts";
import { type Job, timed, timeProcess } from "./measure.ts";
import { shipped } from "./shipped.ts";

/** Nothing, or the word that lets Cursor go on. */
const PASSES = /^(?:\{"permission":"allow"[^\n]*\n|\{\}\n)?$/;

const AFTER: Record<HookHost, (command: string) => object> = {
  claude: () => ({ hook_event_name: "PostToolUse", tool_response: { stdout: "" } }),
  codex: () => ({ hook_event_name: "PostToolUse", tool_response: "" }),
  gemini: () => ({ hook_event_name: "AfterTool", tool_response: { llmContent: "" } }),
  copilot: () => ({ toolResult: { resultType: "success", textResultForLlm: "" } }),
  cursor: (command) => ({ hook_event_name: "postToolUse", tool_name: "Shell", tool_input: { command } }),
};

let uses = 0;

function byShell(sandbox: Sandbox, command: string, input: object) {
  return timeProcess(sandbox, { argv: ["bash", "-c", command], input, expect: PASSES });
}

export function throughPeer(sandbox: Sandbox, commands: readonly string[]): Job {
  const hook = peerCommand().map(quote).join(" ");
  return (round) => byShell(sandbox, hook, claudePayload(sandbox.path("repo"), commands[round % commands.length]));
}

/** By the commands that `install` writes. */
export function throughHooks(host: HookHost, sandbox: Sandbox, commands: readonly string[]): Job {
  return (round) => {
    const command = commands[round % commands.length];
    const payload = { ...shellPayload(host, sandbox.path("repo"), command), tool_use_id: `use-${uses++}` };
    const before = byShell(sandbox, hookCommand(host, "before"), payload);
    sandbox.sh(command, "repo");
    return before + byShell(sandbox, hookCommand(host, "after"), { ...payload, ...AFTER[host](command) });
  };
}

/** `run` stands for the command. The pause stands for the model's turn, during which the guard finishes its record. */
export async function callResident(resident: Resident, cwd: string, command: string, run: () => unknown, pauseMs = 0) {
  const payload = claudePayload(cwd, command, { tool_use_id: `use-${uses++}` });
  let response: { needsNoLook?: boolean };
  let elapsed = await timed(async () => {
    response = await resident.ask(payload);
  });
  if (!response || reasonIn(response)) throw new Error(`${command} was not allowed: ${reasonIn(response)}`);
  run();
  if (response.needsNoLook) return elapsed;
  elapsed += await timed(() => resident.ask({ ...payload, ...AFTER.claude(command) }));
  if (pauseMs > 0) await setTimeout(pauseMs);
  return elapsed;
}

export function throughServe(resident: Resident, sandbox: Sandbox, commands: readonly string[], pauseMs: number): Job {
  return (round) => {
    const command = commands[round % commands.length];
    return callResident(resident, sandbox.path("repo"), command, () => sandbox.sh(command, "repo"), pauseMs);
  };
}

/** As pi and OpenCode call it. Finishing the record counts, since it holds up their process. */
export function inHostProcess(sandbox: Sandbox, commands: readonly string[]): Job {
  const guard = shipped().createContainedGuard({ host: "pi", env: sandbox.env, livesOn: true });
  return async (round) => {
    const command = commands[round % commands.length];
    const calls = [{ tool: "bash", cwd: sandbox.path("repo"), command }];
    const use = { conversation: { id: "in-process" }, id: `use-${uses++}`, calls };
    const before = await timed(async () => {
      const { decision, message } = await guard.before(use, { canAsk: false });
      if (decision !== "allow") throw new Error(message);
    });
    sandbox.sh(command, "repo");
    return before + (await timed(() => guard.after(use, { exitCode: 0 }).then(guard.settle)));
  };
}
