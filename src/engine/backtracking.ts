// Whether a config's regular expression is sure to end soon, since nothing can stop one that does not.
import type { Pattern } from "../api/config.ts";
import type { Call } from "../api/context.ts";
import type { Step } from "./step.ts";

/** A second or two of backtracking. */
const MAX_PATTERN_STEPS: number = 1e9;
/** Stands for the names and paths that a pattern may be tested on besides the call's own text. */
const NAME_LENGTH: number = 256;

/** From an upper bound on backtracking: each choice doubles it, and the repeats can share the text in only so many ways. */
export function isQuick(pattern: Pattern, length: number): boolean {
  const source = typeof pattern === "string" ? pattern : pattern.source;
  if (/\)[*+{]/.test(source)) return false;
  const repeats = source.match(/[*+{]|\\[1-9k]/g)?.length ?? 0;
  let steps = 2 ** (source.match(/\||(?<!\()\?/g)?.length ?? 0);
  for (let count = 1; count <= repeats + 1; count++) steps *= (length + count) / count;
  return steps <= MAX_PATTERN_STEPS;
}

function longestText(call: Call, steps: readonly Step[]): number {
  const texts = steps.flatMap((step) => [...step.spellings(), ...step.paths()]);
  const start = Math.max(NAME_LENGTH, call.tool === "bash" ? 0 : call.content.length);
  return texts.reduce((longest, text) => Math.max(longest, text.length), start);
}

export function areQuickOn(patterns: readonly Pattern[], call: Call, steps: readonly Step[]): boolean {
  const length = patterns.length > 0 ? longestText(call, steps) : 0;
  return patterns.every((pattern) => isQuick(pattern, length));
}
