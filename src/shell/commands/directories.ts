// `cd`, `pushd` and `popd`.

import { UNKNOWN } from "../../base/unknown.ts";
import { type Frame, type Invocation, kindAt, pathOf, physicalOf, textualPathOf, type Walk } from "../context.ts";
import { parseOptions } from "../options.ts";
import { EITHER, type State, withStatus } from "../state.ts";
import { lookUp, put } from "../table.ts";
import { ANY_TEXT, ANY_WORDS, known, textOf } from "../text.ts";
import { homeOf, itemsOf, settledScalarOf, withVariable } from "../variables.ts";
import { withPrinted } from "./invoke.ts";

export function moveTo(state: State, cwd: string | undefined): State {
  const { world, definitions, status, input, output } = state;
  const others = lookUp(state.variables, "PWD") ? put(state.variables, "PWD", undefined) : state.variables;
  const variables = put(others, "OLDPWD", { items: [state.cwd ?? ANY_TEXT], exported: false });
  return { world, cwd, variables, definitions, status, input, output };
}

function searchPath(target: string, state: State, walk: Walk): string | undefined {
  const folders = settledScalarOf(state, "CDPATH", walk);
  if (!folders || /^\.{0,2}(?:\/|$)/.test(target)) return undefined;
  return folders
    .split(":")
    .map((folder) => textualPathOf(`${folder || "."}/${target}`, state, walk))
    .find((path) => kindAt(path, state, walk) === "directory");
}

/** The states after trying to enter a directory: with status zero where that worked. */
function enter(target: string, state: State, walk: Walk, isPhysical: boolean = false): State[] {
  const path = (isPhysical ? pathOf : textualPathOf)(target, state, walk);
  const kind = kindAt(path, state, walk);
  const entered = withStatus(moveTo(state, isPhysical ? physicalOf(path, walk) : path), 0);
  if (kind === "directory") return [entered];
  return kind === UNKNOWN ? [entered, withStatus(state, 1)] : [withStatus(state, 1)];
}

function resolveTarget(target: string, state: State, walk: Walk): string {
  return target === "-"
    ? (settledScalarOf(state, "OLDPWD", walk) ?? ANY_TEXT)
    : (searchPath(target, state, walk) ?? target);
}

export function changeDirectory({ args }: Invocation, state: State, frame: Frame): State[] {
  const { walk } = frame;
  const options = parseOptions(args, { options: "L P e @", stopAtOperand: true });
  const targets = options.operands.map(textOf);
  const [target = homeOf(state, walk)] = targets;
  if (targets.length > 1 && !targets.some((text) => text.includes(ANY_WORDS))) return [withStatus(state, 1)];
  const ends = enter(resolveTarget(target, state, walk), state, walk, options.has("P"));
  return target === "-" ? ends.map((end) => withPrinted(end, frame, () => `${end.cwd ?? ANY_TEXT}\n`)) : ends;
}

function withStack(state: State, items: readonly string[]): State {
  return withVariable(state, "DIRSTACK", items.length > 0 ? { items, exported: false } : undefined);
}

function enterWithStack(target: string, stack: readonly string[], state: State, frame: Frame): State[] {
  const ends = enter(target, state, frame.walk);
  return ends.map((end) => (end.status === 0 ? withPrinted(withStack(end, stack), frame, () => ANY_TEXT) : end));
}

/** Rotating the stack, or changing it without moving, is not followed. */
function loseTrack({ args }: Invocation, state: State): State[] | undefined {
  if (!args.some(({ value }) => value === "-n" || /^[+-]\d+$/.test(value ?? ""))) return undefined;
  const moved = args.some(({ value }) => value === "-n") ? state : moveTo(state, undefined);
  return [withStatus(withStack(moved, [ANY_WORDS]), EITHER)];
}

export function pushDirectory(call: Invocation, state: State, frame: Frame): State[] {
  const stack = itemsOf(state, "DIRSTACK", frame.walk);
  const operand = call.args.find(({ value }) => value !== "--");
  const target = operand ? resolveTarget(textOf(operand), state, frame.walk) : stack[0];
  if (target === undefined) return [withStatus(state, 1)];
  const below = operand || target === ANY_WORDS ? stack : stack.slice(1);
  return loseTrack(call, state) ?? enterWithStack(target, [state.cwd ?? ANY_TEXT].concat(below), state, frame);
}

export function popDirectory(call: Invocation, state: State, frame: Frame): State[] {
  const stack = itemsOf(state, "DIRSTACK", frame.walk);
  const [top] = stack;
  if (top === undefined) return [withStatus(state, 1)];
  return (
    loseTrack(call, state) ??
    enterWithStack(known(top) ?? ANY_TEXT, top === ANY_WORDS ? stack : stack.slice(1), state, frame)
  );
}
