// Keeps the outline of the policy in force in a directory.
import { readFileSync, rmSync } from "node:fs";
import { writeAtomically } from "../base/files.ts";
import type { Environment } from "../base/machine.ts";
import { ignoringFailure } from "../state/layout.ts";
import { ownCodeIn } from "./disarm.ts";
import { type Inspection, inspectPolicy } from "./load.ts";
import { type Outline, outlinePathAt, textOfOutline } from "./outline.ts";

/** Undefined while something is amiss with a config, since the person may have to be told. */
export function outlineOf({ policy, configs, broken }: Inspection): Outline | undefined {
  if (broken || configs.some(({ notice }) => notice)) return undefined;
  return {
    rules: policy.rules
      .filter(({ command }) => command?.effect === undefined)
      .map(({ rule: { tool, pattern, field }, command }) => ({ rule: { tool, pattern, field }, command })),
    observers: policy.observers.map(({ watch }) => ({ watch })),
    wrappers: policy.wrappers,
    ownPatterns: ownCodeIn(configs).flatMap(({ patterns }) => patterns),
    inputs: configs.flatMap(({ file, inForce }) => {
      if (!inForce) return [];
      const { entry, sources } = inForce.compiled;
      // A linked worktree has its own copy of the files that were approved.
      return { root: file.slice(0, -entry.length - 1) || "/", entry, sources };
    }),
  };
}

/** The process must have disarmed its configs. */
export function keepOutline(directory: string, env: Environment): void {
  // First, so that an approval that changes meanwhile leaves the outline under a name that is never looked for.
  const path = outlinePathAt(directory, env);
  if (path === undefined) return;
  const outline = outlineOf(inspectPolicy(directory, env));
  const text = outline && textOfOutline(outline);
  if (text === undefined) rmSync(path, { force: true });
  else if (ignoringFailure(() => readFileSync(path, "utf8")) !== text) writeAtomically(path, text, { flush: false });
}
