// What a guard adds to a whole tool call in the real Claude Code and the real Codex. Linux only.
import { rmSync } from "node:fs";
import { quote } from "../src/api/text.ts";
import { driveClaude } from "../test/hosts/claude-driver.ts";
import { configureCodex, driveCodex } from "../test/hosts/drivers.ts";
import type { HostRun } from "../test/hosts/real-host.ts";
import { install } from "../test/hosts/scenario.ts";
import type { Sandbox } from "../test/support/sandbox.ts";
import { PROJECT } from "../test/support/tools.ts";
import { callsIn } from "./commands.ts";
import { describe, peerCommand, project, type Repository } from "./fixtures.ts";
import { median, ms, printTable, ratio } from "./measure.ts";

const REPEATS = 8;
const GUARDS = ["none", "peer", "ours"] as const;
const SCENES: readonly (Repository & { rounds: number })[] = [
  { system: "git", files: 1000, rounds: 5 },
  { system: "git", files: 10_000, rounds: 3 },
  { system: "hg", files: 1000, rounds: 3 },
];

/** Runs the commands in one session. */
type Converse = (sandbox: Sandbox, guard: (typeof GUARDS)[number], commands: string[]) => HostRun;

function beforeShellCalls(hook: object) {
  return JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", ...hook }] }] } });
}

const inClaude: Converse = (sandbox, guard, commands) => {
  const [command, ...args] = peerCommand();
  sandbox.write("peer/.claude-plugin/plugin.json", '{"name":"peer"}');
  sandbox.write("peer/hooks/hooks.json", beforeShellCalls({ command, args }));
  const plugin = { none: null, peer: sandbox.path("peer"), ours: PROJECT }[guard];
  return driveClaude(sandbox, commands, { cwd: "repo", plugin, isTimed: true });
};

const inCodex: Converse = (sandbox, guard, commands) => {
  const hooks = `${sandbox.home}/.codex/hooks.json`;
  configureCodex(sandbox);
  rmSync(hooks, { force: true });
  if (guard === "peer") sandbox.write(hooks, beforeShellCalls({ command: peerCommand().map(quote).join(" ") }));
  if (guard === "ours") install(sandbox, "codex");
  const turns = commands.map((cmd) => ({ tool: "exec_command", input: { cmd, login: false } }));
  return driveCodex(sandbox, turns, { cwd: "repo", args: ["--dangerously-bypass-hook-trust"] });
};

/** For each kind of call, the median time from the model's turn to the host's next request. */
function session(converse: (commands: string[]) => HostRun, mixes: readonly string[][]) {
  // The first call pays for the shell's start.
  const steps = ["true", ...mixes.flatMap((commands) => Array(REPEATS).fill(commands).flat())];
  const { requests, results, stderr } = converse(steps);
  const refusal = results.find((result) => /Blocked|hook error/i.test(result));
  if (refusal || results.length !== steps.length) throw new Error(`A harmless call did not run: ${refusal ?? stderr}`);
  const times = steps.map((_, index) => requests[index + 1].arrived - requests[index].answered).slice(1);
  return mixes.map((commands) => median(times.splice(0, commands.length * REPEATS)));
}

function benchHost(title: string, converse: Converse) {
  if (process.platform !== "linux") return console.log(`\n${title} was not timed: its isolation needs Linux.`);
  const rows = SCENES.flatMap((scene) => {
    const sandbox = project(scene);
    const calls = callsIn(scene.system);
    const rounds = Array.from({ length: scene.rounds }, () =>
      GUARDS.map((guard) => session((commands) => converse(sandbox, guard, commands), Object.values(calls))),
    );
    return Object.keys(calls).map((kind, at) => {
      const bare = median(rounds.map(([none]) => none[at]));
      const peer = median(rounds.map(([none, theirs]) => theirs[at] - none[at]));
      const ours = median(rounds.map(([none, , own]) => own[at] - none[at]));
      return [describe(scene), kind, ms(bare), ms(peer), ms(ours), ratio(ours, peer)];
    });
  });
  printTable(`Added to a tool call in ${title}`, [
    ["Repository", "Call", "With no guard", "cc-safety-net adds", "vcs-steering adds", "To the peer"],
    ...rows,
  ]);
}

export const benchClaude = () => benchHost("Claude Code", inClaude);
export const benchCodex = () => benchHost("Codex", inCodex);
