// The shell commands by which a host starts the hook.
import { realpathSync } from "node:fs";
import { installationRoot, launcherPath } from "../../base/installation.ts";
import { findProgram, IS_WINDOWS } from "../../base/programs.ts";
import type { Moment } from "../hooks/exchange.ts";

export type Shell = "sh" | "powershell";
export const NATIVE_SHELL: Shell = IS_WINDOWS ? "powershell" : "sh";

const NO_NODE: string =
  "[steering:cannot-judge@launcher] Blocked on purpose: Node was not found. Install Node 20 or later, then run vcs-steering doctor.";

/** A full path, since a desktop host's PATH often lacks Node; by its link if it has one, which outlives an upgrade. */
export function nodePath(): string {
  const linked = findProgram("node", process.env);
  // fnm's links last only as long as one shell.
  const isLasting = linked && !linked.includes("fnm_multishells");
  return isLasting && realpathSync(linked) === realpathSync(process.execPath) ? linked : process.execPath;
}

/** It stands in front of the hook after a call, and skips it when there is nothing to look at. */
export function afterScriptPath(): string {
  return `${installationRoot()}/hooks/after.sh`;
}

/** Hosts expand `$NAME` in their settings even between quotes, so a `$` is set apart from what follows. */
function quoted(word: string): string {
  return `'${word.replace(/['$]/g, (character) => (character === "$" ? "$''" : "'\\''"))}'`;
}

/** On Windows, the one spelling that cmd, PowerShell and Git Bash all accept. */
export function plainCommand(host: string, shell: Shell = NATIVE_SHELL): string {
  return `${shell === "sh" ? `${quoted(nodePath())} ${quoted(launcherPath())}` : `node "${launcherPath()}"`} hook ${host}`;
}

/**
 * Before a call, a guard that cannot start stops it: hosts take status 2 for a block, and others for a pass. After one,
 * a script decides whether Node is needed; in PowerShell that test would cost about as much as Node.
 * The `sh` forms are also read by zsh and fish.
 */
export function hookCommand(host: string, moment: Moment, shell: Shell = NATIVE_SHELL): string {
  const plain = plainCommand(host, shell);
  if (shell === "powershell") {
    const sayIfMissing = `if (-not (Get-Command node -ErrorAction Ignore)) { [Console]::Error.WriteLine('${NO_NODE}') }`;
    return moment === "before" ? `${plain}; if (-not $?) { ${sayIfMissing}; exit 2 }` : plain;
  }
  if (moment === "before")
    return `${plain} && exit; command -v ${quoted(nodePath())} >/dev/null || echo '${NO_NODE}' >&2; exit 2`;
  return moment === "after" ? `/bin/sh ${quoted(afterScriptPath())} ${plain}` : plain;
}
