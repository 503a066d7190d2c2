// The user's layer: compiled when it changes, with its last good version kept.

import { printable } from "../api/text.ts";
import { writeAtomically } from "../base/files.ts";
import { stateFolder } from "../base/folders.ts";
import { messageOf } from "../base/limits.ts";
import { withLock } from "../base/lock.ts";
import type { Environment } from "../base/machine.ts";
import { resolvePath } from "../base/paths.ts";
import { compileConfig, type Failure } from "./compile.ts";
import {
  type Compiled,
  type ConfigFile,
  FORMAT,
  type Inputs,
  isCompiled,
  isUnchanged,
  pathOf,
  readRecord,
} from "./compiled.ts";
import { evaluateConfig } from "./evaluate.ts";
import { type LoadedConfig, warningNotice } from "./layer.ts";
import { stampOf } from "./notices.ts";
import { findUserConfig } from "./user-file.ts";

/** Inside the call's own deadline. */
const COMPILE_MS: number = 6000;
/** Other failures are tried again at every call, since their cause may lie in a file that does not exist yet. */
const RETRY_HUNG_MS: number = 60_000;

interface UserRecord {
  readonly good: Compiled;
  /** The latest version that did not load. Calls that began by `until` take its word, and do not compile again. */
  readonly failure: Failure & Inputs & { readonly until: number };
}

function isCurrent(inputs: Inputs, file: ConfigFile): boolean {
  const isSameFile = inputs.root === file.root && inputs.entry === file.entry;
  return isSameFile && inputs.sources.every((source) => isUnchanged(source, file.root));
}

function stampOfInputs(inputs: Inputs): string {
  return stampOf([pathOf(inputs), ...inputs.sources.map((source) => resolvePath(inputs.root, source.path))]);
}

/** Throws if the config does. */
function current(compiled: Compiled): LoadedConfig {
  const file = pathOf(compiled);
  const inForce = { name: "user", config: evaluateConfig(compiled), compiled };
  const { warnings } = compiled;
  const notice = warnings.length > 0 ? warningNotice(file, warnings, `warned-${stampOfInputs(compiled)}`) : undefined;
  return { name: "user", file, status: "current", inForce, notice };
}

function failed(failure: Inputs & Pick<Failure, "problem">, good: Compiled | undefined): LoadedConfig {
  const file = pathOf(failure);
  const notice = { file, problem: failure.problem, occasion: `failed-${stampOfInputs(failure)}` };
  try {
    if (isCompiled(good)) {
      const fix = "The config's last good version stays in force until you correct it.";
      return { ...current(good), file, status: "outdated", notice: { ...notice, fix } };
    }
  } catch {
    // What was good no longer runs, so there is nothing to fall back on.
  }
  const fix = "Commands that change a repository are refused until you correct or remove the config.";
  return { name: "user", file, status: "broken", notice: { ...notice, fix } };
}

/** Undefined when the record does not answer for the files as they are now. */
function fromRecord(record: Partial<UserRecord>, file: ConfigFile, began: number): LoadedConfig | undefined {
  const { good, failure } = record;
  try {
    if (failure && failure.until >= began && isCurrent(failure, file)) return failed(failure, good);
    return isCompiled(good) && good.isInert !== undefined && isCurrent(good, file) ? current(good) : undefined;
  } catch {
    // A damaged record is compiled again, and a config that now throws is given its line by the compiler.
    return undefined;
  }
}

function save(path: string, record: Partial<UserRecord>): void {
  try {
    writeAtomically(path, JSON.stringify({ format: FORMAT, ...record }));
  } catch {
    // The result still holds for this call, and the next one compiles again.
  }
}

function recompile(file: ConfigFile, recordPath: string, env: Environment, began: number): LoadedConfig {
  const record = readRecord<UserRecord>(recordPath) ?? {};
  const meanwhile = fromRecord(record, file, began);
  if (meanwhile) return meanwhile;
  const result = compileConfig({ ...file, below: [] }, env, began + COMPILE_MS - Date.now());
  if ("problem" in result) {
    const failure = { ...file, ...result, until: Date.now() - 1 + (result.hung ? RETRY_HUNG_MS : 0) };
    // With no sources it says nothing about the config, and must not replace what another hook has just stored.
    if (failure.sources.length > 0) save(recordPath, { good: record.good, failure });
    return failed(failure, record.good);
  }
  try {
    const loaded = current(result);
    save(recordPath, { good: result });
    return loaded;
  } catch (error) {
    return failed({ ...result, problem: printable(`${pathOf(file)}: ${messageOf(error)}`) }, record.good);
  }
}

export function loadUserConfig(env: Environment): LoadedConfig | undefined {
  const file = findUserConfig(env);
  if (!file) return undefined;
  const began = Date.now();
  const recordPath = `${stateFolder(env)}/user-config.json`;
  const stored = fromRecord(readRecord<UserRecord>(recordPath) ?? {}, file, began);
  if (stored) return stored;
  const compile = (): LoadedConfig => recompile(file, recordPath, env, began);
  try {
    return withLock(`${stateFolder(env)}/locks`, "user-config", COMPILE_MS, compile);
  } catch {
    // The lock only spares hooks that start together from all compiling the same files.
    return compile();
  }
}
