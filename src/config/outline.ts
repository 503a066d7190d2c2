// What the screen needs of a policy, as plain data, so that it runs no config and loads no plugin.
// An outline is a cache: without one, the guard judges the call.
import { readFileSync } from "node:fs";
import type { Pattern } from "../api/config.ts";
import { launcherPath } from "../base/installation.ts";
import type { Environment } from "../base/machine.ts";
import type { Policy } from "../engine/policy.ts";
import type { Selector } from "../engine/select.ts";
import type { Watcher } from "../engine/watch.ts";
import { recordPath } from "../state/layout.ts";
import { type Inputs, isUnchanged } from "./compiled.ts";
import { stampOf } from "./notices.ts";
import { declinedPathOf, findProjects } from "./projects.ts";
import { findUserConfig } from "./user-file.ts";

export interface Outline extends Pick<Policy, "wrappers"> {
  /** The rules that can be about a command that has no effect. */
  readonly rules: readonly Selector[];
  readonly observers: readonly Watcher[];
  /** Those that did not ship, and so may be slow. */
  readonly ownPatterns: readonly Pattern[];
  /** The files that the configs were made from. */
  readonly inputs: readonly Inputs[];
}

/** With no config, every rule is about an effect. */
export const DEFAULT_OUTLINE: Outline = { rules: [], observers: [], wrappers: {}, ownPatterns: [], inputs: [] };

/** Differs for another set of configs, another approval or another release. Undefined where there is no config. */
export function outlinePathAt(directory: string, env: Environment): string | undefined {
  const user = findUserConfig(env);
  const projects = findProjects(directory, env);
  if (!user && projects.length === 0) return undefined;
  const stamp = stampOf([launcherPath(), ...projects.flatMap((each) => [each.recordPath, declinedPathOf(each)])]);
  return recordPath(env, "outlines", JSON.stringify([user, projects, stamp]));
}

export function textOfOutline(outline: Outline): string {
  return JSON.stringify(outline, (_, value) =>
    value instanceof RegExp ? { regExp: [value.source, value.flags] } : value,
  );
}

function parseOutline(text: string): Outline {
  return JSON.parse(text, (_, value) => (value?.regExp ? new RegExp(value.regExp[0], value.regExp[1]) : value));
}

/** Undefined if a config has changed since its outline was kept. Throws if none was. */
export function outlineAt(directory: string, env: Environment): Outline | undefined {
  const path = outlinePathAt(directory, env);
  const outline = path === undefined ? DEFAULT_OUTLINE : parseOutline(readFileSync(path, "utf8"));
  const isCurrent = outline.inputs.every(({ root, sources }) => sources.every((source) => isUnchanged(source, root)));
  return isCurrent ? outline : undefined;
}
