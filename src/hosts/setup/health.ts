// Finds out whether a host is really guarded.
import { existsSync } from "node:fs";
import { printable } from "../../api/text.ts";
import { messageOf } from "../../base/limits.ts";
import type { Environment } from "../../base/machine.ts";
import { isWithin } from "../../base/paths.ts";
import { findProgram } from "../../base/programs.ts";
import type { Diagnosis } from "../../config/diagnose.ts";
import { ignoringFailure } from "../../state/layout.ts";
import { plainCommand } from "./commands.ts";
import { fileOf, flawsOf, readExactly } from "./disk.ts";
import { draftInstall } from "./plan.ts";
import { prove } from "./proof.ts";
import { readReceipt } from "./receipt.ts";
import { withGuardOnPath } from "./shared.ts";
import type { Hookup, Host, Place, Scope } from "./types.ts";

export interface HostHealth {
  readonly host: string;
  /** `unguarded` is set up, yet not to be relied on. `absent` is not on this machine. */
  readonly status: "guarded" | "unguarded" | "not set up" | "absent";
  /** The files and plugin folders that call the guard. */
  readonly sources: readonly string[];
  readonly problems: readonly Diagnosis[];
  /** What could be better, though it leaves nothing unguarded. */
  readonly advice?: readonly Diagnosis[];
}

interface Source {
  readonly scope: Scope | "plugin";
  readonly path: string;
  readonly problems: readonly Diagnosis[];
}

export function isPresent(host: Host, place: Place): boolean {
  return existsSync(host.folder("user", place)) || host.programs.some((name) => findProgram(name, place.env));
}

/** Whether the host's file is any concern of ours, even if it cannot be parsed. */
export function bearsTraces(host: Host, scope: Scope, place: Place): boolean {
  const file = fileOf(host, scope, place);
  const isNamed = ignoringFailure(() => readExactly(file))?.includes("vcs-steering");
  return isNamed === true || readReceipt(file, place.env) !== undefined;
}

function installing(host: Host, scope: Scope): string {
  return `Run \`vcs-steering install ${host.name}${scope === "project" ? " --project" : ""}\`.`;
}

function trial(hookup: Hookup, path: string, place: Place, fix: string): Diagnosis[] {
  const fault = prove(hookup, place.env, "theirs");
  if (fault === undefined) return [];
  const problem = `The hook in ${printable(path)} does not guard: ${fault}`;
  const isConfigAtFault = prove(hookup, place.env, "none") === undefined;
  return [
    { problem, fix: isConfigAtFault ? "Correct your config: `vcs-steering list` shows the rules in force." : fix },
  ];
}

/** A project's file may have come with a clone, and is code. Only a command that can be nothing but ours is run. */
function isVouchedFor(host: Host, { definition }: Hookup): boolean {
  const known = (["user", "project"] as const)
    .flatMap((scope) => host.wiring.hookups(host.wiring.install({ text: undefined, additions: {} }, scope).text ?? ""))
    .map((hookup) => hookup.definition);
  const plain = plainCommand(host.name);
  return (
    [...known, plain, `${plain} || exit 2`].includes(definition) ||
    /^vcs-steering hook \w+( \|\| exit 2)?$/.test(definition)
  );
}

function examineFile(host: Host, scope: Scope, place: Place): Source[] {
  if (!bearsTraces(host, scope, place)) return [];
  const path = fileOf(host, scope, place);
  const fix = installing(host, scope);
  try {
    const text = readExactly(path) ?? "";
    const hookups = host.wiring.hookups(text);
    if (hookups.length === 0) return [];
    const problems = hookups.flatMap((hookup) =>
      scope === "user" || isVouchedFor(host, hookup)
        ? trial(hookup, path, place, fix)
        : { problem: `The hook in ${printable(path)} is not this installation's, so it was not run.`, fix },
    );
    return [{ scope, path, problems: [...flawsOf(host, path, text), ...problems] }];
  } catch (error) {
    const problem = `${printable(path)} cannot be read: ${messageOf(error)}.`;
    return [{ scope, path, problems: [{ problem, fix: `Correct the file. ${fix}` }] }];
  }
}

function examinePlugin(host: Host, path: string, place: Place): Source {
  const fix = findProgram("node", place.env)
    ? `Run \`npm install --omit=dev\` in ${printable(path)}, or install the plugin again.`
    : "Put Node 20 or later on the PATH: the plugin starts `node`, and there is none.";
  const [hookup] = host.wiring.pluginHookups(path);
  const missing = { problem: `The plugin in ${printable(path)} has no hook.`, fix: "Install the plugin again." };
  return { scope: "plugin", path, problems: hookup ? trial(hookup, path, place, fix) : [missing] };
}

function upgradeAdvice(host: Host, { scope, path, problems }: Source, place: Place): Diagnosis[] {
  if (scope === "plugin" || problems.length > 0) return [];
  const changes = ignoringFailure(() => draftInstall(host, scope, place).changes) ?? [];
  if (!changes.some((change) => isWithin(host.folder(scope, place), change.path))) return [];
  const gain = scope === "user" ? "quicker" : "fit to commit";
  const problem = `The set-up in ${printable(path)} works, but is not this version's. \`install\` would make it ${gain}.`;
  return [{ problem, fix: `${installing(host, scope)} ${host.activation?.(scope) ?? ""}`.trim() }];
}

export async function examineHost(host: Host, place: Place): Promise<HostHealth> {
  const isAtHome = fileOf(host, "project", place) === fileOf(host, "user", place);
  const own = examineFile(host, "user", place);
  const plugins = (host.plugins?.(place) ?? []).map((root) => examinePlugin(host, root, place));
  const examineProject = (env: Environment): Source[] =>
    isAtHome ? [] : examineFile(host, "project", { ...place, env });
  // Beside the person's own set-up, a project's hook has no need to find the guard.
  const needsNoGuard = own.length > 0 && bearsTraces(host, "project", place);
  const sources = [
    ...own,
    ...(needsNoGuard ? withGuardOnPath(place.env, examineProject) : examineProject(place.env)),
    ...plugins,
  ];
  if (sources.length === 0) {
    if (!isPresent(host, place)) return { host: host.name, status: "absent", sources: [], problems: [] };
    const problems = [{ problem: `Nothing guards ${host.title}.`, fix: installing(host, "user") }];
    return { host: host.name, status: "not set up", sources: [], problems };
  }
  const scopes = sources.map(({ scope }) => scope);
  const problems = [
    ...sources.flatMap((source) => source.problems),
    ...((await host.obstacles?.(place, scopes)) ?? []),
  ];
  const status = problems.length === 0 ? "guarded" : "unguarded";
  const advice = sources.flatMap((source) => upgradeAdvice(host, source, place));
  return { host: host.name, status, sources: sources.map(({ path }) => path), problems, advice };
}
