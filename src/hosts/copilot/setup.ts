import { IS_WINDOWS } from "../../base/programs.ts";
import { fieldsOf } from "../payload.ts";
import { hookCommand } from "../setup/commands.ts";
import { foldersIn, isOurPackage, settingsIn, userFolder } from "../setup/disk.ts";
import { type HookFormat, hookWiring } from "../setup/hook-wiring.ts";
import { enablingMarketplaces, hooksDisabledIn, localFolderOf } from "../setup/marketplace.ts";
import { HOOK_SECONDS } from "../setup/programs.ts";
import { type SharedHook, sharedPowerShellCommand, sharedShCommand } from "../setup/shared.ts";
import type { Host, Place, Scope } from "../setup/types.ts";
import { EVENTS, TOOLS } from "./protocol.ts";

const FILE: string = "hooks/vcs-steering.json";

function folder(scope: Scope, { env, project }: Place): string {
  return scope === "user" ? userFolder(env, "COPILOT_HOME", ".copilot") : `${project}/.github`;
}

function settingsFiles(place: Place): string[] {
  const project = `${folder("project", place)}/copilot`;
  return [`${folder("user", place)}/settings.json`, `${project}/settings.json`, `${project}/settings.local.json`];
}

function plugins(place: Place): string[] {
  const home = folder("user", place);
  const known = fieldsOf(settingsIn(`${home}/settings.json`).extraKnownMarketplaces);
  const listed = enablingMarketplaces(settingsFiles(place)).map(
    (marketplace) => localFolderOf(known[marketplace]) ?? `${home}/installed-plugins/${marketplace}/vcs-steering`,
  );
  return [...listed, ...foldersIn(`${home}/installed-plugins/_direct`)].filter(isOurPackage);
}

const SHARED: SharedHook = {
  host: "copilot",
  own: [FILE, "settings.json"].map((file) => `"\${COPILOT_HOME:-$HOME/.copilot}/${file}"`).join(" "),
  refusal: (reason) => ({ permissionDecision: "deny", permissionDecisionReason: reason }),
  notice: (message) => ({ type: "progress", message }),
};

function entry(event: string, commands: object): object {
  const matcher = event.endsWith("ToolUse") && { matcher: Object.keys(TOOLS).join("|") };
  return { type: "command", ...commands, timeoutSec: HOOK_SECONDS, ...matcher };
}

export const HOOKS: HookFormat = {
  events: EVENTS,
  entry: (moment, event) => entry(event, { [IS_WINDOWS ? "powershell" : "bash"]: hookCommand("copilot", moment) }),
  sharedEntry: (moment, event) =>
    entry(event, { bash: sharedShCommand(SHARED, moment), powershell: sharedPowerShellCommand(SHARED, moment) }),
  required: { version: 1 },
  pluginFile: "hooks/copilot.json",
  shellTool: "bash",
  sample: (command, cwd) => ({ cwd, toolName: "bash", toolArgs: { command } }),
  refusalIn: (reply) => reply.permissionDecision === "deny" && reply.permissionDecisionReason,
};

export const setup: Host = {
  name: "copilot",
  title: "Copilot CLI",
  programs: ["copilot"],
  folder,
  file: FILE,
  wiring: hookWiring(HOOKS),
  activation: (scope) =>
    scope === "project" ? "Trust this folder in Copilot CLI, or it may skip the hooks." : undefined,
  plugins,
  obstacles: (place, scopes) => [
    ...hooksDisabledIn(settingsFiles(place)),
    ...scopes.flatMap((scope) => (scope === "plugin" ? [] : hooksDisabledIn([`${folder(scope, place)}/${FILE}`]))),
  ],
};
