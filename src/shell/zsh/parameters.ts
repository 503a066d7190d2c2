// zsh's parameters: `$=x`, `$a[1]`, `$f:h`, `${(f)x}` and `${${x#a}%b}`. What it shares with bash is left to the walk.
import { posix } from "node:path";
import type { ParameterExpansionPart, Word as WordNode, WordPart } from "unbash";
import { physicalOf, textualPathOf } from "../context.ts";
import { parseOnce, reportUnparsed } from "../scripts.ts";
import { hasOption } from "../state.ts";
import { ANY_TEXT, ANY_WORDS, isKnown } from "../text.ts";
import { isName, itemsOf, variableOf } from "../variables.ts";
import { evaluateText } from "../words/arithmetic.ts";
import { type Expandable, type Expansion, expandToPattern, expandToText, piecesOf } from "../words/expansion.ts";
import { type Piece, separatorsOf } from "../words/fields.ts";
import { addSelection, operate, type Selection, select } from "../words/parameters.ts";
import { matchesPattern } from "../words/patterns.ts";

const MODIFIER: RegExp = /^:(?:([aAPhtrelu])(\d*)|(g?)s(\W)(.*?)\4(.*?)(?:\4|$))/s;
/** A parameter with no braces around it, of which bash would take only a part. */
const BARE: RegExp =
  /\\.|\$([=~^+#]*(?:[A-Za-z_]\w*|\d+)|[=~^]*[@*])(\[[^\]]*\])?((?::(?:[aAcPhtreluqQ]|g?s([^\w\s]).*?\4.*?(?:\4|$)))*)/gs;
const FLAG: RegExp = /([sj])([^\w\s])(.*?)(?:\2|[)\]}>])|./gs;
const HEAD: RegExp = /^(?:\(((?:[sj](\W).*?\2|[^)])*)\))?([=~^]*)([#+](?=[\w$@*"]))?/s;

/** Parses text as a word, and expands it. Its substitutions have their positions in that text. */
function withWord<Result>(
  written: string,
  expansion: Expansion,
  expand: (word: WordNode) => Result,
): Result | undefined {
  const { frame } = expansion;
  const text = `: ${written}`;
  const { commands, errors } = parseOnce(text, frame.walk);
  const command = commands[0]?.command;
  const [word, extra] = command?.type === "Command" ? command.suffix : [];
  if (errors?.length || extra || word?.type !== "Word") {
    if (/\$\(|`/.test(written)) reportUnparsed(written, "a form of parameter that is not followed", frame);
    return undefined;
  }
  expansion.frame = { ...frame, source: { text, own: false } };
  const result = expand(word);
  expansion.frame = frame;
  return result;
}

function withBraces(parts: readonly WordPart[]): string {
  const brace = (run: string): string =>
    run.replace(BARE, (whole, name?: string, index = "", modifiers = "") =>
      !name || /^(?:[A-Za-z_]\w*|.)$/.test(name + index + modifiers) ? whole : `\${${name}${index}${modifiers}}`,
    );
  let done = "";
  let run = "";
  for (const part of parts) {
    if (["Literal", "SimpleExpansion", "Glob"].includes(part.type)) run += part.text;
    else {
      done += brace(run) + (part.type === "DoubleQuoted" ? `"${withBraces(part.parts)}"` : part.text);
      run = "";
    }
  }
  return done + brace(run);
}

/** Expands a word with braces put around each parameter that reaches further than in bash. */
export function expandAsZsh<Result>(
  node: Expandable,
  expansion: Expansion,
  expand: (word: Expandable) => Result,
): Result {
  if (!hasOption(expansion.state, "zsh") || !/\$(?:[=~^+#]|[\w@*]+[[:]|\d\d)/.test(node.text)) return expand(node);
  const text = withBraces(node.parts ?? [{ type: "Literal", text: node.text } as WordPart]);
  return (text === node.text ? undefined : withWord(text, expansion, expand)) ?? expand(node);
}

function modified(item: string, modifier: RegExpExecArray, { state, frame }: Expansion): string | undefined {
  const [, letter, count, everywhere, , from = "", to = ""] = modifier;
  if (count || to.includes("&")) return undefined;
  if (letter === "h") return posix.dirname(item);
  if (letter === "t") return posix.basename(item);
  if (letter === "r") return item.replace(/\.[^./]*$/, "");
  if (letter === "e") return /\.([^./]*)$/.exec(item)?.[1] ?? "";
  if (letter === "l" || letter === "u") return letter === "l" ? item.toLowerCase() : item.toUpperCase();
  if (!letter) return everywhere ? item.replaceAll(from, () => to) : item.replace(from, () => to);
  const path = textualPathOf(item, state, frame.walk);
  return letter === "a" ? path : physicalOf(path, frame.walk);
}

/** Changes each item that is known. `change` gives undefined for a result that is not. */
function mapped(selection: Selection, expansion: Expansion, change: (item: string) => string[] | undefined): Selection {
  const items = selection.items.flatMap((each) => {
    const item = expansion.frame.walk.texts.settle(each);
    return (isKnown(item) ? change(item) : undefined) ?? (selection.all ? ANY_WORDS : ANY_TEXT);
  });
  return { items, all: selection.all };
}

function unknownLike({ all }: Selection): Selection {
  return { items: [all ? ANY_WORDS : ANY_TEXT], all };
}

function subscripted(selection: Selection, index: string, expansion: Expansion): Selection {
  if (index === "@" || index === "*") return { ...selection, all: index };
  const items = selection.items.map((item) => expansion.frame.walk.texts.settle(item));
  const text = withWord(`"${index}"`, expansion, (word) => expandToText(word, expansion)) ?? ANY_TEXT;
  const bounds = text.startsWith("(")
    ? [Number.NaN]
    : text.split(",").map((each) => Number(evaluateText(each, expansion)));
  const isOpen = selection.all ? items.some((item) => item.includes(ANY_WORDS)) : !items.every(isKnown);
  if (isOpen || bounds.some(Number.isNaN)) return unknownLike(selection);
  const units = selection.all ? items : [...(items[0] ?? "")];
  const [first = 0, last = first] = bounds.map((bound) => (bound < 0 ? units.length + bound + 1 : bound));
  const kept = units.slice(Math.max(first - 1, 0), Math.max(last, 0));
  return selection.all ? { items: kept, all: bounds.length > 1 ? "*" : undefined } : { items: [kept.join("")] };
}

export function selectAsZsh(name: string, expansion: Expansion): Selection {
  const { state, frame } = expansion;
  if (name === "status" || name === "argv") return select(name === "status" ? "?" : "*", expansion);
  const isArray = isName(name) && hasOption(state, "wholearrays") && variableOf(state, name, frame.walk).isArray;
  return isArray ? { items: itemsOf(state, name, frame.walk), all: "*" } : select(name, expansion);
}

/** The name or the nested expansion that the text begins with, and its value. */
function subjectOf(text: string, kind: Piece["kind"], expansion: Expansion): { written: string; selection: Selection } {
  if (!/^(?:\$[({]|")/.test(text)) {
    const written = /^(?:\w+|[@*#?$!-])/.exec(text)?.[0] ?? "";
    return { written, selection: written ? selectAsZsh(written, expansion) : { items: [] } };
  }
  const found = withWord(`\${_-${text}}`, expansion, ({ parts }) => {
    const operation = parts?.[0]?.type === "ParameterExpansion" ? parts[0].operation : undefined;
    const part = operation?.type === "Default" ? operation.operand.parts?.[0] : undefined;
    if (!part) return undefined;
    const pieces = piecesOf(
      { text: part.text, value: "", parts: [part] },
      kind === "quoted" ? kind : "bare",
      expansion,
    );
    const items = [""];
    for (const piece of pieces) items.push(piece.kind === "break" ? "" : (items.pop() ?? "") + piece.text);
    const selection: Selection = { items, all: items.length > 1 ? "*" : undefined };
    const isSplit = pieces.some((piece) => piece.kind === "split");
    return { written: part.text, selection: isSplit ? splitAt(/\s+/, selection, expansion) : selection };
  });
  return found ?? { written: text, selection: { items: [ANY_WORDS], all: "@" } };
}

function splitAt(
  separator: string | RegExp,
  selection: Selection,
  expansion: Expansion,
  keepsEmpty?: boolean,
): Selection {
  const split = (item: string): string[] => item.split(separator).filter((each) => keepsEmpty || each !== "");
  return mapped({ items: selection.items, all: "@" }, expansion, split);
}

function joinedBy(separator: string, { items }: Selection): Selection {
  return { items: [items.join(separator).replaceAll(ANY_WORDS, ANY_TEXT)] };
}

function flagged(before: Selection, flags: string, expansion: Expansion): Selection {
  let selection = before;
  const isKept = flags.includes("@");
  for (const [flag, letter = flag, , argument = ""] of flags.matchAll(FLAG)) {
    const { items, all } = selection;
    if (letter === "f" || letter === "0")
      selection = splitAt(letter === "f" ? "\n" : "\0", selection, expansion, isKept);
    else if (letter === "s") selection = splitAt(argument, selection, expansion, isKept);
    else if (letter === "j" || letter === "F") selection = joinedBy(letter === "j" ? argument : "\n", selection);
    else if (letter === "U") selection = mapped(selection, expansion, (item) => [item.toUpperCase()]);
    else if (letter === "L") selection = mapped(selection, expansion, (item) => [item.toLowerCase()]);
    else if (letter === "u" && items.every(isKnown)) selection = { items: [...new Set(items)], all };
    else if (letter === "@") selection = { items, all: all && "@" };
    else if (letter !== "M") {
      // `(e)` expands the value again, and so runs any substitution in it.
      if (letter === "e") withWord(`"${items.join(" ")}"`, expansion, (word) => expandToText(word, expansion));
      selection = { items: [ANY_WORDS], all: "@" };
    }
  }
  return selection;
}

/** `:#PATTERN` drops the items that match, or under the flag `M` the others. */
function filtered(selection: Selection, written: string, keepsMatches: boolean, expansion: Expansion): Selection {
  const pattern = withWord(written || "''", expansion, (word) => expandToPattern(word, expansion)) ?? ANY_TEXT;
  return mapped(selection, expansion, (item) => {
    const matches = matchesPattern(pattern, item);
    return matches === undefined ? undefined : matches === keepsMatches ? [item] : [];
  });
}

export function addZshParameter(
  part: ParameterExpansionPart,
  given: Piece["kind"],
  expansion: Expansion,
  pieces: Piece[],
): void {
  const body = part.text.slice(2, -1);
  const [head = "", flags = "", , signs = "", measure] = HEAD.exec(body) ?? [];
  const kind = signs.includes("=") ? "split" : signs.includes("~") && given !== "quoted" ? "bare" : given;
  const subject = subjectOf(body.slice(head.length), given, expansion);
  let { selection } = subject;
  let rest = body.slice(head.length + subject.written.length);
  const index = /^\[((?:[^[\]]|\[[^\]]*\])*)\]/.exec(rest);
  if (index) {
    const isWhole = index[1] === "@" || index[1] === "*";
    const items = isWhole && isName(subject.written) && itemsOf(expansion.state, subject.written, expansion.frame.walk);
    selection = subscripted(items ? { items } : selection, index[1] ?? "", expansion);
    rest = rest.slice(index[0].length);
  }
  // Between quotes an array is one text before anything is done to it.
  if (given === "quoted" && selection.all === "*" && rest !== "" && !/[@j]/.test(flags) && !/^:[\d ]/.test(rest))
    selection = joinedBy(separatorsOf(expansion.state, expansion.frame.walk).charAt(0), selection);
  while (MODIFIER.test(rest)) {
    const modifier = MODIFIER.exec(rest) as RegExpExecArray;
    selection = mapped(selection, expansion, (item) => [modified(item, modifier, expansion) ?? ANY_TEXT]);
    rest = rest.slice(modifier[0].length);
  }
  if (rest.startsWith(":#")) selection = filtered(selection, rest.slice(2), flags.includes("M"), expansion);
  else if (/^:[A-Za-z&|*^/]/.test(rest)) selection = unknownLike(selection);
  else if (rest !== "") {
    const before = selection;
    const name = isName(subject.written) ? subject.written : "_";
    const result = withWord(`\${${name}${rest}}`, expansion, ({ parts }) =>
      parts?.[0]?.type === "ParameterExpansion" ? operate(parts[0], before, kind, expansion) : undefined,
    );
    if (Array.isArray(result) && !flags && !measure) return void pieces.push(...result);
    selection = Array.isArray(result)
      ? { items: [result.map(({ text }) => text).join("")] }
      : (result ?? unknownLike(before));
  }
  if (flags) selection = flagged(selection, flags, expansion);
  if (measure) selection = { items: [measureOf(measure, selection, expansion)] };
  // `${^a}` makes a word for each item out of the text around it.
  addSelection(signs.includes("^") ? { items: [ANY_WORDS], all: "@" } : selection, kind, expansion, pieces);
}

/** `#` gives the number of items or characters, and `+` whether the parameter is set. */
function measureOf(sign: string, selection: Selection, expansion: Expansion): string {
  const { items, all } = mapped(selection, expansion, (item) => [item]);
  if (!items.every(isKnown)) return ANY_TEXT;
  return String(sign === "+" ? Number(items.length > 0) : all ? items.length : [...(items[0] ?? "")].length);
}
