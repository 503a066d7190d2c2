import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import { createInterface } from "node:readline";
import { killChild } from "../../base/processes.ts";
import { findProgram, IS_WINDOWS } from "../../base/programs.ts";
import type { Diagnosis } from "../../config/diagnose.ts";
import { ignoringFailure } from "../../state/layout.ts";
import type { Moment } from "../hooks/exchange.ts";
import { fieldsOf, type Payload, unpacked } from "../payload.ts";
import { hookCommand, plainCommand } from "../setup/commands.ts";
import { foldersIn, readExactly, userFolder } from "../setup/disk.ts";
import { group, type HookFormat, hookWiring } from "../setup/hook-wiring.ts";
import { HOOK_SECONDS, outputOf } from "../setup/programs.ts";
import { type SharedHook, sharedPowerShellCommand, sharedShCommand } from "../setup/shared.ts";
import type { Host, Place, Scope } from "../setup/types.ts";
import { codex, tooOld } from "./protocol.ts";

const APPROVE: string = "Start Codex, type /hooks, and approve the vcs-steering hooks.";

function folder(scope: Scope, { env, project }: Place): string {
  return scope === "user" ? userFolder(env, "CODEX_HOME", ".codex") : `${project}/.codex`;
}

function plugins(place: Place): string[] {
  const home = folder("user", place);
  const config = ignoringFailure(() => readExactly(`${home}/config.toml`)) ?? "";
  const enabled = config.matchAll(/^\[plugins\."vcs-steering@([\w.-]+)"\]\s*enabled *= *true/gm);
  return [...enabled].flatMap(([, marketplace]) =>
    foldersIn(`${home}/plugins/cache/${marketplace}/vcs-steering`)
      .sort((left, right) => statSync(left).mtimeMs - statSync(right).mtimeMs)
      .slice(-1),
  );
}

/** Codex's own list of hooks, since only it can tell whether an approval still fits. Undefined if it gives none. */
async function listHooks({ env, project }: Place): Promise<Payload[] | undefined> {
  const program = findProgram("codex", env);
  if (!program) return undefined;
  const server = spawn(IS_WINDOWS ? "codex" : program, ["app-server"], {
    env,
    shell: IS_WINDOWS,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const lines = createInterface({ input: server.stdout, signal: AbortSignal.timeout(HOOK_SECONDS * 1000) });
  const send = (message: object): unknown => server.stdin.write(`${JSON.stringify(message)}\n`);
  for (const source of [server, server.stdin]) source.on("error", () => lines.close());
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "vcs-steering", version: "1" } } });
  try {
    for await (const line of lines) {
      const { id, result } = fieldsOf(unpacked(line));
      if (id === 2) return (result as { data?: { hooks: Payload[] }[] } | undefined)?.data?.[0]?.hooks;
      if (id !== 1) continue;
      send({ method: "initialized" });
      send({ id: 2, method: "hooks/list", params: { cwds: [project] } });
    }
    return undefined;
  } finally {
    killChild(server, "SIGTERM");
    server.stdin.destroy();
    server.stdout.destroy();
  }
}

function versionProblems({ env }: Place): Diagnosis[] {
  const said = findProgram("codex", env) && ignoringFailure(() => outputOf("codex --version", undefined, { env }));
  const problem = tooOld(/\d+\.\S+/.exec(said ?? "")?.[0] ?? "");
  return problem ? [{ problem, fix: "Upgrade Codex." }] : [];
}

async function approvalProblems(place: Place): Promise<Diagnosis[]> {
  const listed = await listHooks(place);
  if (!listed) {
    const problem = "Codex could not be asked whether the hooks are approved, and it skips a hook until it is.";
    return [{ problem, fix: `${APPROVE} To check that, put a recent \`codex\` on the PATH.` }];
  }
  const ours = listed.filter(({ command }) => String(command).includes("vcs-steering"));
  if (ours.length === 0) {
    const fix = "Trust this project in Codex, and check that its config.toml does not turn hooks off.";
    return [{ problem: "Codex does not load the hooks.", fix }];
  }
  const isActive = ({ enabled, trustStatus }: Payload): boolean =>
    enabled === true && (trustStatus === "trusted" || trustStatus === "managed");
  const idle = ours.find(({ eventName }) => !ours.some((hook) => hook.eventName === eventName && isActive(hook)));
  if (!idle) return [];
  const state = idle.enabled ? idle.trustStatus : "disabled";
  return [
    {
      problem: `The ${idle.eventName} hook is not approved (${state}), so Codex skips it without a word.`,
      fix: APPROVE,
    },
  ];
}

function entry(moment: Moment, handler: object): object {
  return group({ ...handler, timeout: HOOK_SECONDS }, moment, Object.keys(codex.tools).join("|"));
}

const SHARED: SharedHook = { host: "codex", own: `"\${CODEX_HOME:-$HOME/.codex}/hooks.json"` };

export const HOOKS: HookFormat = {
  events: codex.events,
  entry: (moment) =>
    entry(moment, { command: hookCommand("codex", moment), ...(moment === "before" && { onFailure: "block" }) }),
  sharedEntry: (moment) =>
    entry(moment, {
      command: sharedShCommand(SHARED, moment),
      commandWindows: sharedPowerShellCommand(SHARED, moment),
    }),
  // Replacing it would void its approval, and leave Codex unguarded until the person gave it again.
  keeps: (moment) =>
    moment === "before" ? entry(moment, { command: `${plainCommand("codex", "sh")} || exit 2` }) : undefined,
  pluginFile: "hooks/codex.json",
  shellTool: "Bash",
};

export const setup: Host = {
  name: "codex",
  title: "Codex",
  programs: ["codex"],
  folder,
  file: "hooks.json",
  wiring: hookWiring(HOOKS),
  activation: (scope) =>
    `${scope === "project" ? "Trust this project in Codex. " : ""}${APPROVE} It skips each new or changed one until then.`,
  plugins,
  obstacles: async (place) => [...versionProblems(place), ...(await approvalProblems(place))],
};
