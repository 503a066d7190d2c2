import { createRequire } from "node:module";
import type { SteeringConfig } from "../api/config.ts";
import { launcherPath } from "../base/installation.ts";
import type { Compiled } from "./compiled.ts";
import { disarm, OPAQUE } from "./disarm.ts";
import { PUBLIC_MODULES } from "./modules.ts";

/** The name of a compiled config in stack traces. */
export const COMPILED_NAME: string = "vcs-steering-config";
/** The lines that `new Function` puts before the code. */
export const HEADER_LINES: number = 2;

/** By code. In a process that judges many calls, a config runs once. */
const evaluated: Map<string, SteeringConfig> = new Map();
let isDisarming: boolean = false;

/** All else was bundled, and what was not approved with the bundle must not be loaded beside it. */
function requireBuiltin(specifier: string): unknown {
  return createRequire(launcherPath())(specifier.startsWith("node:") ? specifier : `node:${specifier}`);
}

function freeze(value: unknown): void {
  if (typeof value !== "object" || value === null || value instanceof RegExp || Object.isFrozen(value)) return;
  Object.values(Object.freeze(value)).forEach(freeze);
}

/** Frozen, since what ships is shared by every config, and is trusted to run in the process that answers the host. */
export function importOwn(subpath: string, name: string): unknown {
  const exported = PUBLIC_MODULES[subpath]?.[name];
  if (exported === undefined) throw new Error(`this release of vcs-steering does not export ${name}`);
  freeze(exported);
  return exported;
}

/** Stored configs rely on these parameters' names. */
function run(code: string): SteeringConfig {
  let config: SteeringConfig | undefined;
  const deliver = (exported: SteeringConfig): void => {
    config = exported;
  };
  const body = `${code}\n//# sourceURL=${COMPILED_NAME}`;
  new Function("$import", "$deliver", "require", body)(importOwn, deliver, requireBuiltin);
  if (config === undefined) throw new Error("it must end with `export default defineConfig({ ... })`");
  return config;
}

/** From now on this process calls no function of a config, and loads none that is not inert. */
export function disarmConfigs(): void {
  isDisarming = true;
}

/** The default export of a compiled config. */
export function evaluateConfig({ code, isInert }: Pick<Compiled, "code" | "isInert">): SteeringConfig {
  if (isDisarming && !isInert) return OPAQUE;
  const config = evaluated.get(code) ?? (isDisarming ? disarm(run(code)) : run(code));
  evaluated.set(code, config);
  return config;
}
