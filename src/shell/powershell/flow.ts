// Statements. Each maps the states before it to the states after it, as those of bash do.
import { deeper, type Frame, type Loop, tick } from "../context.ts";
import { mayFollowExactly, newLoop, repeat } from "../loops.ts";
import { merge } from "../merging.ts";
import { type Doubt, doubting, noteDeparture } from "../origins.ts";
import { capturing, inSubshell, reportUnparsed } from "../scripts.ts";
import { EITHER, FAILED, failing, fromEach, type State, succeeding, withStatus } from "../state.ts";
import { ANY_POSITIVE, ANY_TEXT, ANY_WORDS } from "../text.ts";
import type { Command } from "../types.ts";
import { walkStage } from "./commands.ts";
import { assign, beginEvaluation, evaluate, test } from "./evaluate.ts";
import { parseScript } from "./syntax/statements.ts";
import {
  type Branch,
  type Expression,
  groupOf,
  type Jump,
  type Script,
  type Stage,
  type Statement,
  type Try,
  variable,
  type While,
} from "./syntax/tree.ts";
import { type Items, memoryOf, readVariable, TRUE, textOfItems, withItemOf, writeVariable } from "./variables.ts";

/** A loop that counts is followed turn by turn this far. */
const MAX_COUNTED_TURNS: number = 50;

type Turn = (states: readonly State[]) => readonly State[];

export function scriptOf(source: string, { walk }: Frame): Script {
  const { scripts } = memoryOf(walk);
  const script = scripts.get(source) ?? parseScript(source);
  scripts.set(source, script);
  return script;
}

/** PowerShell runs none of a script that it cannot parse, but the error may be this parser's. */
export function walkPowerShell(source: string, states: readonly State[], frame: Frame): readonly State[] {
  const { statements, error } = scriptOf(source, frame);
  if (error) reportUnparsed(error.text, error.problem, frame);
  const ends = walkStatements(statements, states, deeper(frame));
  return error ? ends.map((end) => withStatus(end, EITHER)) : ends;
}

export function walkStatements(body: readonly Statement[], before: readonly State[], frame: Frame): readonly State[] {
  frame.walk.isChain = false;
  return body.reduce((states, statement) => merge(walkStatement(statement, states, frame), frame.walk), before);
}

export function walkStatement(node: Statement, states: readonly State[], frame: Frame): readonly State[] {
  if (states.length === 0) return states;
  tick(frame.walk);
  switch (node.type) {
    case "Pipeline":
      return fromEach(states, (state) => walkPipeline(node.stages, state, frame));
    case "Chain":
      return walkChain(node.pipelines, node.operators, states, frame);
    case "Sequence":
      return walkStatements(node.body, states, frame);
    case "Job":
      return fromEach(states, (state) =>
        walkJob(state, frame, (start, inner) => walkStatement(node.body, [start], inner)),
      );
    case "Assignment":
      return fromEach(states, (state) => {
        const run = beginEvaluation(state, frame);
        assign(node.target, node.value, run);
        return run.printers.length > 0 ? run.states : run.states.map((end) => withStatus(end, 0));
      });
    case "If":
      return walkIf(node.branches, states, deeper(frame));
    case "While":
      return walkWhile(node, states, deeper(frame));
    case "Each":
      return fromEach(states, (state) => {
        const run = beginEvaluation(state, frame);
        const loop = newLoop(frame);
        const items = evaluate(node.list, run);
        const ends = forEachItem(items, run.states, frame, (item, starts) => {
          const entries = starts.map((start) => writeVariable(node.item, [item], start, frame.walk));
          return walkBody(node.body, entries, deeper(frame), loop);
        });
        return withItemOf(state, ends.concat(loop.breaks));
      });
    case "Try":
      return walkTry(node, states, deeper(frame));
    case "Jump":
      return fromEach(states, (state) => walkJump(node, state, frame));
    default:
      return node satisfies never;
  }
}

/** What follows may run before the job has done anything. */
export function walkJob(state: State, frame: Frame, body: (state: State, frame: Frame) => readonly State[]): State[] {
  frame.walk.leavesRunning = true;
  const ends = inSubshell(state, frame, body).concat(state);
  return ends.map(({ world }) => ({ ...state, world, status: 0, output: frame.captured ? ANY_TEXT : state.output }));
}

function walkChain(
  pipelines: readonly Statement[],
  operators: readonly string[],
  before: readonly State[],
  frame: Frame,
): readonly State[] {
  return pipelines.reduce((states, pipeline, at) => {
    const inner = at < operators.length ? { ...frame, tested: true } : frame;
    if (at === 0) return walkStatement(pipeline, states, inner);
    const isAnd = operators[at - 1] === "&&";
    const ends = walkStatement(
      pipeline,
      isAnd ? succeeding(states) : failing(states),
      isAnd ? inner : doubting(inner, "outcome"),
    );
    return merge(ends.concat(isAnd ? failing(states) : succeeding(states)), frame.walk);
  }, before);
}

/** All the stages run in the current shell, and the pipeline fails if any of them does. */
function walkPipeline(stages: readonly Stage[], state: State, frame: Frame): readonly State[] {
  const [first] = stages;
  if (first && stages.length === 1) return walkStage(first, false, state, frame);
  let states: readonly State[] = [{ ...state, output: state.input }];
  let { fedBy } = frame;
  for (const [at, stage] of stages.entries()) {
    const isLast = at === stages.length - 1;
    const printers: Command[] = [];
    const inner = { ...(isLast ? frame : capturing(frame, printers)), fedBy };
    const ends = fromEach(states, (previous) => {
      const start = { ...previous, input: previous.output, output: isLast ? state.output : "" };
      const earlier = at === 0 ? 0 : previous.status;
      return walkStage(stage, at > 0, start, inner).map((end) => ({
        ...end,
        input: state.input,
        status: earlier === 0 || (end.status !== 0 && end.status !== EITHER) ? end.status : earlier,
      }));
    });
    states = merge(ends, frame.walk);
    fedBy = printers;
  }
  return states;
}

interface Choice {
  readonly yes: readonly State[];
  readonly no: readonly State[];
  /** For what depends on the choice. In a script on disk, it says that this may not run. */
  readonly frame: Frame;
}

function choose(condition: Expression, states: readonly State[], frame: Frame): Choice {
  const yes: State[] = [];
  const no: State[] = [];
  let doubt: Doubt = "question";
  for (const state of states) {
    const run = beginEvaluation(state, frame);
    const truth = test(condition, run);
    if (truth !== false) yes.push(...run.states);
    if (truth !== true) no.push(...run.states);
    if (run.readsStatus) doubt = "outcome";
  }
  return { yes, no, frame: yes.length > 0 && no.length > 0 ? doubting(frame, doubt) : frame };
}

function walkIf(branches: readonly Branch[], before: readonly State[], frame: Frame): readonly State[] {
  let ends: readonly State[] = [];
  let choice: Choice = { yes: [], no: before, frame };
  for (const { condition, body } of branches) {
    choice = choose(condition, choice.no, choice.frame);
    ends = merge(ends.concat(walkStatements(body, choice.yes, choice.frame)), frame.walk);
  }
  return ends.concat(choice.no);
}

function walkBody(body: readonly Statement[], states: readonly State[], frame: Frame, loop: Loop): readonly State[] {
  return merge(walkStatements(body, states, { ...frame, loop }).concat(loop.continues.splice(0)), frame.walk);
}

export function forEachItem(
  items: Items,
  before: readonly State[],
  frame: Frame,
  turn: (item: string, states: readonly State[]) => readonly State[],
): readonly State[] {
  let states = before;
  for (const item of mayFollowExactly(items.length, frame.walk) ? items : [ANY_WORDS]) {
    const once: Turn = (starts) => turn(item.replaceAll(ANY_WORDS, ANY_TEXT), starts);
    states = item.includes(ANY_WORDS) ? repeat(states, frame, once) : once(states);
  }
  return states;
}

function walkWhile(node: While, before: readonly State[], frame: Frame): readonly State[] {
  const loop = newLoop(frame);
  const body = (states: readonly State[], inner: Frame): readonly State[] => {
    const after = walkBody(node.body, states, inner, loop);
    return node.update ? walkStatement(node.update, after, frame) : after;
  };
  const turn: Turn = (states) => {
    const choice = choose(node.condition, states, frame);
    loop.breaks.push(...choice.no);
    return body(choice.yes, choice.frame);
  };
  let states = node.startsWithBody ? body(before, frame) : before;
  const isCertain = (): boolean => states.length > 0 && loop.breaks.length === 0 && mayFollowExactly(1, frame.walk);
  for (let turns = 0; turns < MAX_COUNTED_TURNS && isCertain(); turns++) states = turn(states);
  if (states.length === 0) return loop.breaks;
  const reached = repeat(states, frame, turn);
  // A loop with no way out still ends its shell, by a signal.
  if (loop.breaks.length === 0) frame.exits.push(...reached.map((state) => withStatus(state, FAILED)));
  return frame.captured ? loop.breaks.map((end) => ({ ...end, output: ANY_TEXT })) : loop.breaks;
}

/** An error leaves by the same way as `exit`, marked so that a `catch` can stop it. */
export function raise(state: State, frame: Frame): State[] {
  frame.exits.push(writeVariable(variable("raised:", "global"), TRUE, withStatus(state, FAILED), frame.walk));
  return [];
}

export function isRaised(state: State, { walk }: Frame): boolean {
  return !!readVariable(variable("raised:", "global"), state, walk)?.length;
}

function walkTry({ body, catches, last }: Try, before: readonly State[], frame: Frame): readonly State[] {
  const { walk, exits, activation } = frame;
  const raised = variable("raised:", "global");
  const ways = [exits, activation?.returns ?? []];
  for (let { loop } = frame; loop; loop = loop.outer) ways.push(loop.breaks, loop.continues);
  const earlier = ways.map((way) => way.length);
  let ends = walkStatements(body, before, frame);
  if (catches.length > 0) {
    const left = exits.splice(earlier[0] ?? 0);
    exits.push(...left.filter((state) => !isRaised(state, frame)));
    const caught = left
      .filter((state) => isRaised(state, frame))
      .map((state) => writeVariable(raised, [], state, walk));
    // Errors that the walk does not foresee, such as a missing program, reach a `catch` too.
    const starts = merge(caught.concat(ends.length > 0 ? ends : before), walk);
    ends = ends.concat(catches.flatMap((handler) => walkStatements(handler, starts, doubting(frame, "outcome"))));
  }
  const leaving = ways.map((way, at) => way.splice(earlier[at] ?? 0));
  for (const [at, way] of ways.entries()) way.push(...walkStatements(last, leaving[at] ?? [], frame));
  return walkStatements(last, merge(ends, walk), frame);
}

function walkJump({ keyword, value }: Jump, state: State, frame: Frame): readonly State[] {
  noteDeparture(frame.exits, frame);
  if (keyword === "return") {
    (frame.activation?.returns ?? frame.exits).push(...(value ? walkStatement(value, [state], frame) : [state]));
    return [];
  }
  const run = beginEvaluation(state, frame);
  const given = value ? textOfItems(evaluate(groupOf(value), run)) : "0";
  if (keyword === "throw") return fromEach(run.states, (end) => raise(end, frame));
  if (keyword === "exit" || !frame.loop) {
    const status = given === "0" ? 0 : given === ANY_POSITIVE || /^\d+$/.test(given) ? FAILED : EITHER;
    frame.exits.push(...run.states.map((end) => withStatus(end, status)));
  }
  // A label may name any of the loops around.
  for (let loop = keyword === "exit" ? undefined : frame.loop; loop; loop = value && loop.outer) {
    (keyword === "break" ? loop.breaks : loop.continues).push(state);
  }
  return [];
}
