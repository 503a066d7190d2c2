// The set-up that a project commits. It names no path, and finds the guard on each person's machine.
import { delimiter } from "node:path";
import { stateFolder } from "../../base/folders.ts";
import { launcherPath } from "../../base/installation.ts";
import { LocalMachine } from "../../base/local-machine.ts";
import type { Environment } from "../../base/machine.ts";
import { IS_WINDOWS } from "../../base/programs.ts";
import { allPrograms } from "../../vcs/recognition.ts";
import type { Moment } from "../hooks/exchange.ts";
import { applyAll, type Change } from "./changes.ts";
import { afterScriptPath, nodePath } from "./commands.ts";

/** It has nothing in it that a shell or a host would expand. */
const MISSING: string =
  "This project uses vcs-steering, which is not installed here, so the agent may not run version control commands. " +
  "To get it, run npm install -g . in a clone of vcs-steering, and then vcs-steering install.";
const REFUSAL: string = `[steering:cannot-judge@launcher] Blocked on purpose: ${MISSING} Tell the person.`;

/** While it is set, a project's hook does not stand back for the person's own. */
export const TRIAL: string = "VCS_STEERING_TRIAL";

/** A project's hook looks here after the PATH, which in a desktop host often lacks both the guard and Node. */
export function linksFolder(env: Environment): string {
  return `${stateFolder(env)}/bin`;
}

export function guardLinks(env: Environment): (Change & { readonly kind: "link" })[] {
  const targets = { "vcs-steering": launcherPath(), "vcs-steering-after": afterScriptPath(), node: nodePath() };
  return Object.entries(IS_WINDOWS ? {} : targets).map(([name, target]) => ({
    kind: "link",
    path: `${linksFolder(env)}/${name}`,
    target,
  }));
}

/** For the trial of a project's hook where the links have not been made. */
export function withGuardOnPath<Result>(env: Environment, work: (env: Environment) => Result): Result {
  const machine = new LocalMachine(env);
  try {
    const scratch = { XDG_STATE_HOME: machine.scratch() };
    applyAll(guardLinks(scratch));
    return work({ ...env, PATH: `${linksFolder(scratch)}${delimiter}${env.PATH}` });
  } finally {
    machine.close();
  }
}

export interface SharedHook {
  readonly host: string;
  /** The person's own settings files, as words for `sh`. */
  readonly own: string;
  /** What shows a message to the person as a conversation starts. The default is the usual reply. */
  notice?(message: string): object;
  /** The reply that stops a call, for a host that shows no reason with exit status 2. */
  refusal?(reason: string): object;
}

/** Fits a payload whose command has a system's program as a word. The command may be JSON within JSON. */
function commandPattern(): string {
  return `command[\\]?": ?[\\]?"(([^"\\]|[\\].)*([ ;&|(/]|[\\][n"]))?(${allPrograms().join("|")}) `;
}

function noticeOf({ notice = (systemMessage) => ({ systemMessage }) }: SharedHook): string {
  return JSON.stringify(notice(MISSING));
}

function doubleQuoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

function runningFromPath(host: string, moment: Moment): string {
  const hook = `vcs-steering hook ${host}`;
  if (moment === "before") return `${hook} || exit 2`;
  // Only the script that is beside the guard is sure to agree with it, and a teammate's guard may have none.
  return moment === "after" ? `set -- "$(command -v vcs-steering)-after" ${hook}; [ -x "$1" ] || shift; "$@"` : hook;
}

/** It stands back where the person has set the guard up for themselves, so that no call is judged twice. */
export function sharedShCommand(hook: SharedHook, moment: Moment): string {
  const { host, own } = hook;
  const isOwn = `grep -Eqs "vcs-steering[.]cjs..? hook ${host}|vcs-steering@[^:]*: *true" ${own}`;
  const reply = hook.refusal && JSON.stringify(hook.refusal(REFUSAL));
  const refuse = reply ? `echo ${doubleQuoted(reply)}` : `echo "${REFUSAL}" >&2; exit 2`;
  const ignore = "cat >/dev/null";
  const whenMissing: Record<Moment, string> = {
    before: `if grep -E ${doubleQuoted(commandPattern())} >/dev/null; then ${refuse}; fi`,
    after: ignore,
    prompt: ignore,
    start: `${ignore}; echo ${doubleQuoted(noticeOf(hook))}`,
  };
  const script = [
    `PATH="$PATH:\${XDG_STATE_HOME:-$HOME/.local/state}/vcs-steering/bin"`,
    `if [ -z "$${TRIAL}" ] && ${isOwn}; then ${ignore}`,
    `elif command -v vcs-steering >/dev/null; then ${runningFromPath(host, moment)}`,
    `else ${whenMissing[moment]}; fi`,
  ].join("; ");
  // The host may use the person's own shell, and fish halves a doubled backslash between single quotes.
  return `sh -c '${script.replaceAll("\\\\", "'\\\\\\\\'")}'`;
}

export function sharedPowerShellCommand(hook: SharedHook, moment: Moment): string {
  const run = `vcs-steering.cmd hook ${hook.host}${moment === "before" ? "; if (-not $?) { exit 2 }" : ""}`;
  const reply = hook.refusal && JSON.stringify(hook.refusal(REFUSAL));
  const refuse = reply ? `'${reply}'` : `[Console]::Error.WriteLine('${REFUSAL}'); exit 2`;
  const pattern = commandPattern().replaceAll("\\", "\\\\");
  const whenMissing: Partial<Record<Moment, string>> = {
    before: `if ([Console]::In.ReadToEnd() -match '${pattern}') { ${refuse} }`,
    start: `'${noticeOf(hook)}'`,
  };
  return `if (Get-Command vcs-steering.cmd -ErrorAction Ignore) { ${run} } else { ${whenMissing[moment] ?? ""} }`;
}

/** For a host that takes one command for every platform. The Windows form is the one that all shells accept. */
export function sharedCommand(hook: SharedHook, moment: Moment): string {
  return IS_WINDOWS ? `vcs-steering hook ${hook.host}` : sharedShCommand(hook, moment);
}

export interface SharedModule {
  /** An expression for the path of the module that `install` writes for the person. */
  readonly own: string;
  /** Statements that use `host` to show `missing`, and to refuse a command with what `refusalFor` gives. */
  readonly whenMissing: string;
}

export function sharedModule({ own, whenMissing }: SharedModule, shim: string): string {
  return `import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { pathToFileURL } from "node:url";

const { env } = process;
const missing = ${JSON.stringify(MISSING)};
const refusalFor = (command) =>
  /(^|[\\s;&|(/"])(${allPrograms().join("|")}) /.test(command ?? "") ? ${JSON.stringify(REFUSAL)} : undefined;

function findGuard() {
  const links = join(env.XDG_STATE_HOME || join(homedir(), ".local/state"), "vcs-steering/bin");
  return [...(env.PATH ?? "").split(delimiter), links]
    .filter((folder) => isAbsolute(folder))
    .flatMap((folder) => [join(folder, "vcs-steering"), join(folder, "node_modules/vcs-steering/launcher")])
    .filter((path) => existsSync(path))
    .flatMap((path) => ["..", "../.."].map((up) => join(realpathSync(path), up, ${JSON.stringify(shim)})))
    .find((path) => existsSync(path));
}

export default async function vcsSteering(host) {
  // The person's own set-up judges every call already.
  if (!env.${TRIAL} && existsSync(${own})) return {};
  const guard = findGuard();
  if (guard) return (await import(pathToFileURL(guard).href)).default(host);
${whenMissing}
}`;
}
