import { IS_WINDOWS } from "../../base/programs.ts";
import type { Moment } from "../hooks/exchange.ts";
import { fieldsOf } from "../payload.ts";
import { hookCommand, plainCommand } from "../setup/commands.ts";
import { isOurPackage, settingsIn, userFolder } from "../setup/disk.ts";
import { group, type HookFormat, hookWiring } from "../setup/hook-wiring.ts";
import { enablingMarketplaces, hooksDisabledIn, localFolderOf } from "../setup/marketplace.ts";
import { HOOK_SECONDS } from "../setup/programs.ts";
import { type SharedHook, sharedCommand } from "../setup/shared.ts";
import type { Host, Place, Scope } from "../setup/types.ts";
import { pluginFiles } from "./plugin-files.ts";
import { claude, EVENTS } from "./protocol.ts";

/** Where `install` puts a plugin. A person may have put the package itself there. */
const IN_SKILLS: string = "skills/vcs-steering";

/** hooks/mod.ts sets this variable while it passes on an event that it has the guard answer. */
const IS_ANSWERED: string = '[ "$VCS_STEERING_ANSWERED" = "$PPID" ]';

function folder(scope: Scope, { env, project }: Place): string {
  return scope === "user" ? userFolder(env, "CLAUDE_CONFIG_DIR", ".claude") : `${project}/.claude`;
}

function settingsFiles(place: Place): string[] {
  const project = folder("project", place);
  return [`${folder("user", place)}/settings.json`, `${project}/settings.json`, `${project}/settings.local.json`];
}

function plugins(place: Place): string[] {
  const store = `${folder("user", place)}/plugins`;
  const installed = fieldsOf(settingsIn(`${store}/installed_plugins.json`).plugins);
  const listed = enablingMarketplaces(settingsFiles(place)).flatMap((marketplace) => {
    const [copy] = [installed[`vcs-steering@${marketplace}`] ?? []].flat().map(fieldsOf);
    if (!copy) return [];
    return localFolderOf(settingsIn(`${store}/known_marketplaces.json`)[marketplace]) ?? String(copy.installPath);
  });
  return [...listed, ...[`${folder("user", place)}/${IN_SKILLS}`].filter(isOurPackage)];
}

function commandFor(moment: Moment): string {
  // Windows may have either shell. There, `onFailure` alone stops the call of a guard that cannot start.
  if (IS_WINDOWS) return plainCommand("claude");
  return `${IS_ANSWERED} || ${hookCommand("claude", moment)}`;
}

const SHARED: SharedHook = { host: "claude", own: `"\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json"` };

export const HOOKS: HookFormat = {
  events: EVENTS,
  // A shell command, not `args`: other hosts read this file too, and would drop the arguments.
  entry(moment) {
    const command = commandFor(moment);
    const handler = { command, timeout: HOOK_SECONDS, ...(moment === "before" && { onFailure: "block" }) };
    return group(handler, moment, Object.keys(claude.tools).join("|"));
  },
  // No `onFailure`: it would refuse every call of someone whose machine has no `sh`.
  sharedEntry(moment) {
    const command = `${IS_WINDOWS ? "" : `${IS_ANSWERED} || `}${sharedCommand(SHARED, moment)}`;
    return group({ command, timeout: HOOK_SECONDS }, moment, Object.keys(claude.tools).join("|"));
  },
  accepts: "a byte order mark",
  pluginFile: "hooks/hooks.json",
  shellTool: "Bash",
};

export const setup: Host = {
  name: "claude",
  title: "Claude Code",
  programs: ["claude"],
  folder,
  file: "settings.json",
  wiring: hookWiring(HOOKS),
  companions(home, scope) {
    if (isOurPackage(`${home}/${IN_SKILLS}`)) return [];
    // The plugin names this installation, so a project gets the skills alone.
    return scope === "user" ? pluginFiles(`${home}/${IN_SKILLS}`) : undefined;
  },
  plugins,
  obstacles: (place) => hooksDisabledIn(settingsFiles(place)),
};
