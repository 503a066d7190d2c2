// Whole scripts, and the shells and subshells that run them.

import { type ParsedScript, parse } from "unbash";
import { withoutStdout } from "./commands/redirects.ts";
import { copyOf, deeper, type Frame, type Source, tooDeep, type Walk } from "./context.ts";
import { walkStatements } from "./flow.ts";
import { joinOutput, merge } from "./merging.ts";
import { advanced, define, EITHER, hasOption, noDefinitions, type State, withStatus } from "./state.ts";
import { firstErrorAt, isChain, unparsedText } from "./syntax.ts";
import { entriesOf, lookUp } from "./table.ts";
import { ANY_TEXT, bounded, shown } from "./text.ts";
import type { Command, Outcome, ScriptFile } from "./types.ts";
import { exportedVariables, withVariable } from "./variables.ts";
import type { World } from "./world.ts";
import { respell } from "./zsh/grammar.ts";

export type Body = (state: State, frame: Frame) => readonly State[];

export function reportUnparsed(text: string, problem: string, frame: Frame): void {
  if (frame.origin) return;
  const { unparsed } = frame.walk;
  // A loop meets the same text again at once, so only the latest reports need comparing.
  const entry = { text: shown(text), problem };
  if (!unparsed.slice(-16).some((other) => other.text === entry.text)) unparsed.push(entry);
}

/** The parser's own limit, which it is slow to reach when brackets are never closed. */
const MAX_OPEN_BRACKETS: number = 256;

export function parseBounded(text: string): ParsedScript {
  let open = 0;
  for (const [mark] of text.length > MAX_OPEN_BRACKETS ? text.matchAll(/[$<>]\(|\$\{|[)}]/g) : []) {
    open = mark.length > 1 ? open + 1 : Math.max(open - 1, 0);
    if (open > MAX_OPEN_BRACKETS) throw tooDeep();
  }
  return parse(text);
}

export function parseOnce(text: string, walk: Walk): ParsedScript {
  const script = walk.scripts.get(text) ?? parseBounded(text);
  walk.scripts.set(text, script);
  return script;
}

/** The script as the shell in `state` reads it, and the text that its positions refer to. */
export function readingOf(
  written: ParsedScript,
  state: State | undefined,
  { source, walk }: Frame,
): [ParsedScript, Source] {
  const own = written.source === undefined ? source : { text: written.source, own: false };
  if (!state || !hasOption(state, "zsh")) return [written, own];
  const isWhole = written.source !== undefined || walk.scripts.get(own.text) === written;
  const text = respell(isWhole ? own.text : own.text.slice(written.pos, written.end), !written.errors?.length);
  const script = text === undefined ? undefined : parseOnce(text, walk);
  return text === undefined || !script || script.errors?.length
    ? [written, own]
    : [script, { ...(isWhole && own), text, own: false }];
}

export function walkScript(written: ParsedScript, states: readonly State[], outer: Frame): readonly State[] {
  const [script, source] = readingOf(written, states[0], outer);
  const frame = source === outer.source ? outer : { ...outer, source };
  const error = script.errors?.[0];
  frame.walk.isChain &&= isChain(script);
  if (script.errors?.some(({ message }) => message.includes("nesting"))) throw tooDeep();
  if (error) reportUnparsed(unparsedText(script, frame.source.text), error.message, frame);
  const starts = script.commands.length > 0 ? states : states.map((state) => withStatus(state, 0));
  // Past an error there is no telling what is a command, and in a script on disk only what is definite counts.
  const at = frame.origin && firstErrorAt(script);
  const sound = at === undefined ? script.commands : script.commands.filter(({ pos }) => pos <= at).slice(0, -1);
  const ends = walkStatements(sound, starts, frame);
  return error ? ends.map((state) => withStatus(state, EITHER)) : ends;
}

/** Runs a string in the current shell, as `eval` does. */
export function walkText(text: string, state: State, frame: Frame, file?: ScriptFile): readonly State[] {
  const settled = bounded(frame.walk.texts.settle(text));
  return walkScript(parseOnce(settled, frame.walk), [state], {
    ...deeper(frame),
    source: { text: settled, own: false, file },
  });
}

/** The status is the same afterwards, unless the handler exits. */
export function runTrap(signal: string, state: State, frame: Frame): readonly State[] {
  const { traps } = state.definitions;
  const handler = lookUp(traps, signal);
  if (handler === undefined) return [state];
  const ends = walkText(handler, define(state, { traps: undefined }), frame);
  return ends.map((end) => withStatus(define(end, { traps }), state.status));
}

function runExitTraps(state: State, frame: Frame): readonly State[] {
  const exits: State[] = [];
  for (const [signal] of entriesOf(state.definitions.traps)) {
    // A signal may never come: its handler is judged, and what that changes is dropped.
    if (!["EXIT", "ERR", "RETURN"].includes(signal)) runTrap(signal, state, { ...frame, exits: [] });
  }
  return runTrap("EXIT", state, { ...frame, exits }).concat(exits);
}

/** Every state in which a shell ends, given those that reach the end of its script. */
export function finishShell(ends: readonly State[], frame: Frame): readonly State[] {
  const all = frame.exits.length === 0 ? ends : merge(ends.concat(frame.exits), frame.walk);
  return all.some((state) => state.definitions.traps) ? all.flatMap((state) => runExitTraps(state, frame)) : all;
}

/** Runs `body` in a process of its own. Only the disk, the status and the two streams carry over. */
export function inSubshell(state: State, outer: Frame, body: Body): readonly State[] {
  const frame = deeper(outer);
  const exits: State[] = [];
  frame.exits = exits;
  frame.loop &&= { outer: undefined, breaks: exits, continues: exits };
  frame.activation &&= { ...frame.activation, returns: exits };
  const start = state.definitions.traps ? define(state, { traps: undefined }) : state;
  const ends = finishShell(body(start, frame), frame).map(({ world, status, input, output }) =>
    advanced(state, world.leaveSubshell(state.world), status, input, output),
  );
  outer.walk.departures.delete(exits);
  return merge(ends, outer.walk);
}

/** The frame of a command whose output goes into a pipe or a substitution, and so not into a redirect around it. */
export function capturing(outer: Frame, printers: Command[]): Frame {
  const frame = copyOf(outer);
  frame.captured = printers;
  frame.writes = withoutStdout(outer.writes);
  return frame;
}

/** What is printed on the way to `ends`, if that is the same for them all. */
export function outputOf(ends: readonly State[], walk: Walk): string {
  return ends.reduce((output, end) => joinOutput(output, end.output, walk), ends[0]?.output ?? ANY_TEXT);
}

/** The state in which a new shell begins. `args` starts with `$0`. */
export function newShell(state: State, args: readonly string[]): State {
  const { exportedFunctions, hasUnseenVariables } = state.definitions;
  const definitions = { ...noDefinitions(), functions: exportedFunctions, exportedFunctions, hasUnseenVariables };
  const fresh = { ...state, variables: exportedVariables(state), definitions, status: 0 };
  const named = withVariable(fresh, "0", { items: [args[0] ?? ANY_TEXT], exported: false });
  return withVariable(named, "@", { items: args.slice(1), exported: false });
}

/** Runs a script in a shell that `newShell` began. */
export function walkInNewShell(text: string, start: State, frame: Frame, file?: ScriptFile): readonly State[] {
  return walkText(text, start, { ...frame, tested: false, loop: undefined, activation: undefined }, file);
}

export function worldsOf(states: readonly State[]): Pick<Outcome, "ok" | "failed"> {
  const ok: World[] = [];
  const failed: World[] = [];
  for (const { world, status } of states) {
    if ((status === 0 || status === EITHER) && !ok.some((other) => other.equals(world))) ok.push(world);
    if (status !== 0 && !failed.some((other) => other.equals(world))) failed.push(world);
  }
  return { ok, failed };
}
