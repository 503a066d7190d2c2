// Whether a rule is about a step at all: its tool, and its `command` or `pattern`. Runs none of a config's code.

import { hasEffect } from "../api/authoring.ts";
import type { CommandMatch, Pattern, Rule, Truth } from "../api/config.ts";
import type { EffectKind } from "../api/effects.ts";
import { matches } from "../api/patterns.ts";
import type { Word } from "../api/word.ts";
import type { ActiveRule } from "./policy.ts";
import type { Step } from "./step.ts";
import { and, decide } from "./truth.ts";

function isOneOf(wanted: string | readonly string[], actual: string | undefined): boolean {
  return typeof wanted === "string" ? wanted === actual : wanted.some((each) => each === actual);
}

function couldBeOption({ value, prefix }: Word): boolean {
  return value === undefined && (!prefix || prefix.startsWith("-"));
}

/** The flags of a program whose grammar is not known: `--name=value` gives `--name`, and `-rf` also `-r` and `-f`. */
function plainFlags(args: readonly Word[]): Set<string> {
  const flags = new Set<string>();
  for (const word of args) {
    const text = word.value ?? word.prefix ?? "";
    if (word.value === "--") break;
    if (text.startsWith("-")) flags.add(text.split("=", 1)[0] ?? text);
    for (const letter of /^-([a-z]+)$/i.exec(text)?.[1] ?? "") flags.add(`-${letter}`);
  }
  return flags;
}

function hasSubcommand(wanted: string | readonly string[], args: readonly Word[], step: Step): Truth {
  const known = step.prediction.reading?.subcommand;
  if (known !== undefined) return isOneOf(wanted, known);
  for (const [index, { value }] of args.entries()) {
    if (value === undefined) return "unknown";
    if (value.startsWith("-")) continue;
    if (isOneOf(wanted, value)) return true;
    // With no grammar, a word after an option may be that option's value.
    if (!/^-[^=]*$/.test(args[index - 1]?.value ?? "")) return false;
  }
  return false;
}

function hasFlags(wanted: NonNullable<CommandMatch["flags"]>, args: readonly Word[], step: Step): Truth {
  const given = step.prediction.reading?.flags() ?? plainFlags(args);
  const isGiven = (flag: string): boolean =>
    given.has(flag.startsWith("-") ? flag : `${flag.length > 1 ? "--" : "-"}${flag}`);
  if (wanted.every((choices) => [choices].flat().some(isGiven))) return true;
  return args.some((word) => word.spreads && couldBeOption(word)) ? "unknown" : false;
}

function hasAnyEffect(step: Step, kinds: readonly EffectKind[]): Truth {
  const answers = kinds.map((kind) => hasEffect(step, kind));
  return answers.includes(true) || (answers.includes("unknown") && "unknown");
}

function matchesCommand({ program, subcommand, flags, effect }: CommandMatch, step: Step): Truth {
  if (effect !== undefined && step.effects.length === 0) return false;
  const { command, prediction } = step;
  if (program !== undefined && !isOneOf(program, prediction.reading?.program) && !isOneOf(program, command?.program)) {
    return false;
  }
  const args = command?.args ?? [];
  let truth = effect === undefined ? true : hasAnyEffect(step, [effect].flat());
  if (subcommand !== undefined) truth = and(truth, hasSubcommand(subcommand, args, step));
  return truth && flags ? and(truth, hasFlags(flags, args, step)) : truth;
}

export function matchesField(pattern: Pattern, { field }: Pick<Rule, "field">, step: Step): boolean {
  const { call } = step;
  if (call.tool !== "bash" && field === "content") return matches(pattern, call.content);
  return (call.tool === "bash" ? step.spellings() : step.paths()).some((text) => matches(pattern, text));
}

/** As much of a rule in force as says which steps it is about. */
export interface Selector extends Pick<ActiveRule, "command"> {
  readonly rule: Pick<Rule, "tool" | "pattern" | "field">;
}

export function selects({ rule, command }: Selector, step: Step): boolean {
  // An effect is the same harm whichever tool or script has it. Any other rule is about what the agent types.
  if ((rule.tool !== step.call.tool || step.command?.origin) && command?.effect === undefined) return false;
  if (command) return decide(matchesCommand(command, step), "fire");
  return rule.pattern === undefined || matchesField(rule.pattern, rule, step);
}
