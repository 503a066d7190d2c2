// Compiles and checks a config in a child process. That keeps esbuild and the checks out of the hook, and contains a
// config that hangs or exits as it loads.

import { type SpawnSyncOptionsWithStringEncoding, spawnSync } from "node:child_process";
import { printable, shorten } from "../api/text.ts";
import { installationRoot } from "../base/installation.ts";
import type { Environment } from "../base/machine.ts";
import { HAS_PROCESS_GROUPS, killGroup } from "../base/processes.ts";
import { type Compiled, type ConfigFile, pathOf, type Source } from "./compiled.ts";

/** Starts each report, among whatever else the child prints. */
export const REPORT_MARK: string = "\nvcs-steering-report ";

export interface CompileRequest extends ConfigFile {
  /** The layers under it, whose names it may refer to. */
  readonly below: readonly { readonly name: string; readonly code: string }[];
}

/** The child reports `sources` and `code` before it runs the config, and the rest afterwards. */
export interface Report {
  sources?: readonly Source[];
  code?: string;
  problems?: readonly string[];
  warnings?: readonly string[];
  isInert?: boolean;
}

export interface Failure {
  /** One line for each problem, starting with its file and line. */
  readonly problem: string;
  readonly sources: readonly Source[];
  /** The config started and never finished, so trying again is slow. */
  readonly hung: boolean;
}

function readReports(output: string): Report {
  const report: Report = {};
  for (const part of output.split(REPORT_MARK).slice(1)) {
    const end = part.indexOf("\n");
    if (end > 0) Object.assign(report, JSON.parse(part.slice(0, end)));
  }
  return report;
}

export function compileConfig(request: CompileRequest, env: Environment, timeoutMs: number): Compiled | Failure {
  const timeout = Math.max(1, timeoutMs);
  // Node's types leave `detached` out of a synchronous start, which takes it all the same.
  const options: SpawnSyncOptionsWithStringEncoding & { detached: boolean } = {
    cwd: request.root,
    // Under Bun the running program is the host itself, and this makes it act as Bun.
    env: { ...env, BUN_BE_BUN: "1" },
    input: JSON.stringify(request),
    encoding: "utf8",
    timeout,
    detached: HAS_PROCESS_GROUPS,
    killSignal: "SIGKILL",
    maxBuffer: 2 ** 28,
    windowsHide: true,
  };
  const child = spawnSync(
    process.execPath,
    [`${installationRoot()}/launcher/compile-config.cjs`, `${timeout}`],
    options,
  );
  const timedOut = (child.error as NodeJS.ErrnoException | undefined)?.code === "ETIMEDOUT";
  if (timedOut) killGroup(child.pid);
  const { sources = [], code, problems, warnings = [], isInert } = readReports(child.stdout ?? "");
  if (problems?.length) return { problem: problems.join("\n"), sources, hung: false };
  if (problems && code !== undefined)
    return { root: request.root, entry: request.entry, sources, code, warnings, isInert };

  const cause = child.error?.message ?? (child.stderr.trim() || `status ${child.status ?? child.signal}`);
  const whileRunning = timedOut ? "it did not finish loading in time" : "it ended the process while loading";
  const beforeRunning = `it could not be compiled (${timedOut ? "the time ran out" : shorten(cause, 400)})`;
  const problem = printable(`${pathOf(request)}: ${code === undefined ? beforeRunning : whileRunning}`);
  return { problem, sources, hung: timedOut && code !== undefined };
}
