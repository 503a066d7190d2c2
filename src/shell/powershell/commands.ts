// One stage of a pipeline: its arguments are worked out, its redirects opened, and what its name stands for is run.
import type { IfUnset, Word } from "../../api/word.ts";
import { escapeGlob, hasWildcard } from "../../base/glob.ts";
import { expandHome } from "../../base/paths.ts";
import { programOf, runProgram, withPrinted } from "../commands/invoke.ts";
import { type Redirects, withRedirects } from "../commands/redirects.ts";
import { runWrapper } from "../commands/wrappers.ts";
import { type Frame, type Invocation, isDevice, textualPathOf } from "../context.ts";
import { EITHER, fromEach, type State, withStatus } from "../state.ts";
import { ANY_POSITIVE, ANY_TEXT, ANY_WORDS, isKnown, shown, wordOf } from "../text.ts";
import type { Site } from "../types.ts";
import { expandGlob } from "../words/globs.ts";
import { type Given, wordsOf } from "./binding.ts";
import { blocksAmong, callBlock, mayRunBlocks } from "./blocks.ts";
import { runCmdlet } from "./cmdlets.ts";
import { beginEvaluation, type Evaluation, evaluate } from "./evaluate.ts";
import { providerPath } from "./files.ts";
import { splitCommandLine, withCmdVariables } from "./launchers.ts";
import { runScriptFile } from "./script-files.ts";
import { type Argument, type CommandNode, type Expression, type Stage, variable } from "./syntax/tree.ts";
import {
  type Items,
  isOnWindows,
  outputOfItems,
  readVariable,
  textOfItems,
  withItemOf,
  writeVariable,
} from "./variables.ts";

/** A command whose arguments have been worked out. */
export interface Request {
  readonly name: Word;
  readonly args: readonly Given[];
  readonly site: Site;
  /** It stands after a `|`. */
  readonly isPiped: boolean;
  /** The script blocks in its arguments, at any depth. */
  readonly blocks: Items;
}

export function siteOf(node: { readonly text: string }, { walk }: Frame): Site {
  const site = walk.sites.get(node) ?? {
    text: shown(node.text),
    placement: undefined,
    isFilledIn: false,
    following: () => [],
  };
  walk.sites.set(node, site);
  return site;
}

/** What a string comes to if the variables in it that nothing has set are empty, as they then are. */
function ifUnsetIn(node: Expression, { states: [state], frame }: Evaluation): IfUnset | undefined {
  if (node.type !== "Template" || !state) return undefined;
  let name: string | undefined;
  const parts = node.parts.map((part) => {
    if (part.type !== "Variable") return part.type === "Text" ? part.value : ANY_TEXT;
    const items = readVariable(part, state, frame.walk);
    if (!items) name ??= `$${part.scope ? `${part.scope}:` : ""}${part.name}`;
    return textOfItems(items ?? []);
  });
  return name && parts.every(isKnown) ? { name, value: parts.join("").replaceAll("\\", "/") } : undefined;
}

function givenBy({ text, kind, value, attached }: Argument, run: Evaluation): Given[] {
  const items = evaluate(value, run);
  if (kind === "parameter")
    return [{ text, parameter: items[0]?.slice(1), items: attached && evaluate(attached, run) }];
  if (kind !== "splat") return [{ text, items, ifUnset: ifUnsetIn(value, run) }];
  return splatted(items, text);
}

/** Texts as arguments, where one that looks like a parameter is one. */
export function splatted(items: Items, text: string = ""): Given[] {
  return items.map((item): Given => {
    const [, parameter, given] = /^-([a-z]\w*)(?::(.*))?$/is.exec(item) ?? [];
    return parameter
      ? { text, parameter, items: given?.split("\n") }
      : { text, items: [item], isOpen: item.includes(ANY_WORDS) };
  });
}

/** What a program receives for one argument. */
function programWords(node: Argument, given: readonly Given[], state: State, frame: Frame): Items {
  const { walk } = frame;
  const items = given.flatMap(wordsOf);
  // A list keeps its commas, and what else of its spelling is kept differs between versions.
  if (node.value.type === "List") return /['"$`(@]/.test(node.text) ? [ANY_WORDS] : node.text.split(/\s+/);
  // This is what becomes of `stash@{0}` without quotes.
  if (node.value.type === "Block") return ["-encodedCommand", ANY_TEXT];
  if (node.kind !== "bare" || isOnWindows(walk)) return items;
  return items.flatMap((item) => {
    const path = expandHome(item, walk.machine.home);
    const matches =
      hasWildcard(path) && !path.startsWith("-") ? expandGlob(path.replace(/[\\!^]/g, escapeGlob), state, walk) : [];
    return matches.length > 0 ? matches : path;
  });
}

export function runNative(name: Word, args: readonly Word[], site: Site, state: State, frame: Frame): readonly State[] {
  const call: Invocation = {
    program: programOf(name)
      ?.toLowerCase()
      .replace(/\.cmd$/, ""),
    name,
    args,
    site,
  };
  return (runWrapper(call, state, frame) ?? runProgram(call, state, frame)).map((end) => {
    const code = end.status === 0 ? "0" : end.status === EITHER ? ANY_TEXT : ANY_POSITIVE;
    return writeVariable(variable("lastexitcode"), [code], end, frame.walk);
  });
}

function runCommand(
  node: CommandNode,
  request: Request,
  given: readonly Given[][],
  state: State,
  frame: Frame,
): readonly State[] {
  const { walk } = frame;
  const lookUp = (scope: string, { value }: Word): Items | undefined =>
    value === undefined ? undefined : readVariable(variable(value, scope), state, walk);
  const alias = lookUp("alias", request.name);
  const name = alias ? wordOf(textOfItems(alias)) : request.name;
  const [block] = blocksAmong(lookUp("function", name) ?? [name.value ?? ""], frame);
  if (block) return callBlock(block, request.args, node.isDotted, state, frame);
  const isScript = /\.ps1$/i.test(name.value ?? "");
  const named = { ...request, name };
  const ends = isScript ? runScriptFile(named, node.isDotted, state, frame) : runCmdlet(named, state, frame);
  if (ends) return ends;
  const words = node.args.flatMap((arg, at) =>
    programWords(arg, given[at] ?? [], state, frame).map((item) => wordOf(item, arg.text, given[at]?.[0]?.ifUnset)),
  );
  if (node.args.some(({ value }) => value.type === "Block")) {
    words.push(...["-inputFormat", "xml", "-outputFormat", ANY_TEXT].map((item) => wordOf(item)));
  }
  const verbatim = splitCommandLine(withCmdVariables(node.verbatim ?? "", state, walk)).map((item) => wordOf(item));
  const starts = mayRunBlocks(request.blocks, [state], frame);
  return fromEach(starts, (start) => runNative(name, words.concat(verbatim), request.site, start, frame));
}

function openRedirects({ redirects }: Stage, run: Evaluation): (state: State) => Redirects {
  const { walk } = run.frame;
  const opened = redirects.map((redirect) => ({ ...redirect, file: textOfItems(evaluate(redirect.target, run)) }));
  const files = opened.filter(({ file }) => file !== "" && !isDevice(file) && file.toLowerCase() !== "nul");
  return (state) => ({
    writes: files.map(({ file, append, isStdout }) => ({
      path: textualPathOf(providerPath(file, state, walk), state, walk),
      append,
      stdout: isStdout,
    })),
    stdoutAt: -1,
    input: undefined,
    fedBy: [],
    diverted: opened.some(({ isStdout }) => isStdout),
  });
}

/** Works out what the stage needs, and gives the function that then runs it. */
function prepare(stage: Stage, isPiped: boolean, run: Evaluation): (state: State, frame: Frame) => readonly State[] {
  if (stage.type === "Value") {
    const { value } = stage;
    const items = evaluate(value, run);
    const isStep = value.type === "Operation" && value.operator === "after";
    return (state, frame) => {
      frame.captured?.push(...run.printers);
      const printed = withPrinted(state, frame, () => outputOfItems(isStep ? [] : items));
      return [run.printers.length > 0 ? printed : withStatus(printed, 0)];
    };
  }
  const name = wordOf(textOfItems(evaluate(stage.name.value, run)), stage.name.text);
  const given = stage.args.map((arg) => givenBy(arg, run));
  const args = given.flat();
  const blocks = run.blocks.concat(args.flatMap(({ items }) => items ?? []));
  const request = { name, args, site: siteOf(stage, run.frame), isPiped, blocks };
  return (state, frame) => withItemOf(state, runCommand(stage, request, given, state, frame));
}

export function walkStage(stage: Stage, isPiped: boolean, state: State, outer: Frame): readonly State[] {
  const { origin, doubt, walk } = outer;
  const isDoubtful = doubt !== undefined || walk.departures.size > 0;
  const frame = origin ? { ...outer, origin: { ...origin, isDoubtful } } : outer;
  const run = beginEvaluation(state, frame);
  const body = prepare(stage, isPiped, run);
  const redirectsIn = openRedirects(stage, run);
  return fromEach(run.states, (start) =>
    stage.redirects.length > 0
      ? withRedirects(redirectsIn(start), siteOf(stage, frame), start, frame, body)
      : body(start, frame),
  );
}
