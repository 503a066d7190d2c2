// Starts git so that it only reads: it writes nothing, uses no network and runs none of the repository's programs.

import type { Machine, RunResult } from "../../base/machine.ts";
import { Unknowable } from "../../base/unknown.ts";
import { overridesFor } from "./own-programs.ts";
import { type GitRunOptions, startGit } from "./start.ts";

const QUIET_SETTINGS: readonly string[] = [
  "core.fsmonitor=",
  "core.hooksPath=/dev/null",
  "core.quotePath=false",
  "protocol.allow=never",
  "gc.auto=0",
  "maintenance.auto=false",
  "diff.autoRefreshIndex=false",
  "diff.relative=false",
  "log.showSignature=false",
  "log.follow=false",
  "color.ui=never",
  "commit.gpgSign=false",
  "submodule.recurse=false",
  // The next three would start a merge driver, or a git in a submodule that lacks our options.
  "log.diffMerges=separate",
  "diff.submodule=short",
  "status.submoduleSummary=false",
  // A stored format or sort order can ask for a signature to be checked.
  "gpg.program=",
  "gpg.x509.program=",
  "gpg.ssh.program=",
];

/** Only options can turn these off, since no setting overrides a driver that `.gitattributes` names. */
function withoutDrivers(args: readonly string[]): readonly string[] {
  const [subcommand = "", ...rest] = args;
  return ["diff", "log", "show"].includes(subcommand) ? [subcommand, "--no-ext-diff", "--no-textconv", ...rest] : args;
}

/** These neither convert a file nor change a ref or the index, so they start no filter and no hook. */
const INERT: ReadonlySet<string> = new Set([
  "diff-tree",
  "for-each-ref",
  "index-pack",
  "log",
  "ls-tree",
  "merge-base",
  "pack-objects",
  "rev-list",
  "rev-parse",
]);

function mayStartPrograms(args: readonly string[]): boolean {
  return args[0] === "cat-file" ? args.includes("--filters") : !INERT.has(args[0] ?? "");
}

function entersSubmodules(args: readonly string[]): boolean {
  return ["status", "diff"].includes(args[0] ?? "") && !args.includes("--ignore-submodules=dirty");
}

/** `args` start with the subcommand. Throws `Unknowable` when git is missing or too slow. */
export function runGit(
  machine: Machine,
  directory: string,
  args: readonly string[],
  options: GitRunOptions = {},
): RunResult {
  const silenced = mayStartPrograms(args) ? overridesFor(machine, directory, options, entersSubmodules(args)) : [];
  const env: Record<string, string | undefined> = { ...options.env };
  const overrides = silenced.flatMap(([key, value], at) => {
    if (!key.includes("=")) return ["-c", `${key}=${value}`];
    // `-c` would end the key at its first `=`.
    env[`VCS_STEERING_SETTING_${at}`] = value;
    return `--config-env=${key}=VCS_STEERING_SETTING_${at}`;
  });
  const settings = QUIET_SETTINGS.flatMap((setting) => ["-c", setting]);
  return startGit(machine, directory, [...settings, ...overrides, ...withoutDrivers(args)], { ...options, env });
}

/** Why a run failed, in one line. git often goes on to give advice, which makes no sense alone. */
export function causeOf({ status, stderr }: RunResult): string {
  const lines = stderr.trim().split("\n");
  return lines.findLast((line) => /^(?:fatal|error): /.test(line)) ?? (lines.at(-1) || `exit status ${status}`);
}

/** The output of a run that had to succeed. */
export function outputOf(result: RunResult): Buffer {
  if (result.status === 0) return result.stdout;
  throw new Unknowable(`git could not read the repository (${causeOf(result)})`);
}
