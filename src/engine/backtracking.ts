// Whether a config's regular expressions are sure to end soon, since nothing can stop one that does not.
import type { Pattern } from "../api/config.ts";
import type { Call } from "../api/context.ts";
import { subjectOf } from "../api/recorded.ts";
import type { Step } from "./step.ts";

/** A second or two of backtracking. */
const MAX_PATTERN_STEPS: number = 1e9;
/** Stands for the names and paths that a pattern may be tested on besides the call's own texts. */
const NAME_LENGTH: number = 256;

/** An upper bound, over texts of these lengths: each choice doubles it, and repeats can share a text in only so many ways. */
function backtrackingOf(pattern: Pattern, lengths: readonly number[]): number {
  const source = typeof pattern === "string" ? pattern : pattern.source;
  if (/\)[*+{]/.test(source)) return Infinity;
  const repeats = source.match(/[*+{]|\\[1-9k]/g)?.length ?? 0;
  const choices = 2 ** (source.match(/\||(?<!\()\?/g)?.length ?? 0);
  return lengths.reduce((sum, length) => {
    let steps = choices;
    for (let count = 1; count <= repeats + 1; count++) steps *= (length + count) / count;
    return sum + steps;
  }, 0);
}

export function areQuick(patterns: readonly Pattern[], lengths: readonly number[]): boolean {
  return patterns.reduce((sum, pattern) => sum + backtrackingOf(pattern, lengths), 0) <= MAX_PATTERN_STEPS;
}

/** A commit's subject may come from a file. */
function textsOf(step: Step): string[] {
  const texts = [...step.spellings(), ...step.paths()];
  try {
    return [...texts, subjectOf(step) ?? ""];
  } catch {
    return texts;
  }
}

export function areQuickOn(patterns: readonly Pattern[], call: Call, steps: readonly Step[]): boolean {
  if (patterns.length === 0) return true;
  const lengths = [call.tool === "bash" ? "" : call.content, ...steps.flatMap(textsOf)].map(({ length }) => length);
  return areQuick(patterns, lengths) && patterns.every((pattern) => areQuick([pattern], [NAME_LENGTH]));
}
