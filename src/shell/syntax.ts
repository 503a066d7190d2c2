// Questions about the text of a script that need no state.
import {
  type Command,
  forEachChild,
  type ParsedScript,
  parse,
  type SyntaxNode,
  type Word as WordNode,
  type WordPart,
} from "unbash";

function isLiteralPart(part: WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.every(isLiteralPart);
  return ["Literal", "SingleQuoted", "AnsiCQuoted", "Glob"].includes(part.type);
}

/** The words of one simple command, with quotes removed. Undefined if it is anything more, or has an expansion. */
export function splitWords(source: string): string[] | undefined {
  const { commands, errors } = parse(source);
  const [statement] = commands;
  if (errors?.length || commands.length !== 1 || statement?.command.type !== "Command") return undefined;
  const { name, prefix, suffix } = statement.command;
  if (statement.background || !name || prefix.length > 0) return undefined;
  const words = [name, ...suffix];
  const isLiteral = (word: (typeof words)[number]): word is WordNode =>
    word.type === "Word" && (word.parts?.every(isLiteralPart) ?? true);
  return words.every(isLiteral) ? words.map((word) => word.value) : undefined;
}

function endsAtFailure(node: SyntaxNode): boolean {
  if (node.type === "AndOr") return node.operators.every((each) => each === "&&") && node.commands.every(endsAtFailure);
  return node.type === "Pipeline"
    ? node.prefixes.length === 0 && node.commands.every(endsAtFailure)
    : node.type === "Command";
}

/** Whether it is simple commands joined by `&&` and pipes, so that a failure starts nothing that a success would not. */
export function isChain({ commands: [first, second] }: ParsedScript): boolean {
  return !first || (!second && endsAtFailure(first.command));
}

/** A stretch of a word. The text of a `literal` has lost its quotes. Any other's is as it was written. */
export interface WordPiece {
  /** A `fixed` piece needs the shell, but never changes: a tilde, braces, `$'...'`. */
  readonly kind: "literal" | "fixed" | "glob" | "parameter" | "command";
  readonly text: string;
  /** It stands between double quotes, or they would only keep it in one piece. */
  readonly mayBeQuoted?: boolean;
}

function piecesOfPart(part: WordPart, isQuoted: boolean): WordPiece[] {
  const { type, text } = part;
  if (type === "Literal" || type === "SingleQuoted") return [{ kind: "literal", text: part.value }];
  if (type === "DoubleQuoted") return part.parts.flatMap((inner) => piecesOfPart(inner, true));
  if (type === "Glob" || type === "ExtendedGlob") return [{ kind: "glob", text }];
  if (type === "AnsiCQuoted" || (type === "BraceExpansion" && !/[$`*?[]/.test(text))) return [{ kind: "fixed", text }];
  // A substitution may lie at any depth, as in `${A:-$(b)}`.
  const kind = /[$<>]\(|`/.test(text) ? "command" : "parameter";
  return [{ kind, text, mayBeQuoted: isQuoted || /^\$(?:\w+$|\{\w+\}$|\()/.test(text) }];
}

/** Takes apart a word as it was written. */
export function piecesOfWord(text: string): WordPiece[] {
  const command = parse(`: ${text}`).commands[0]?.command;
  const [word, extra] = command?.type === "Command" ? command.suffix : [];
  if (word?.type !== "Word" || extra) return [{ kind: "command", text }];
  const home = /^~[\w.+-]*(?:\/|$)/.exec(text)?.[0];
  if (home)
    return [{ kind: "fixed", text: home }, ...(home === text ? [] : piecesOfWord(`''${text.slice(home.length)}`))];
  const pieces = word.parts?.flatMap((part) => piecesOfPart(part, false)) ?? [{ kind: "literal", text: word.value }];
  return pieces.filter((piece) => piece.text !== "");
}

export function firstErrorAt(script: ParsedScript): number | undefined {
  return script.errors?.length ? script.errors.reduce((least, { pos }) => Math.min(least, pos), Infinity) : undefined;
}

/** The rest of a script from the command in which its first error lies. */
export function unparsedText(script: ParsedScript, source: string): string {
  const at = firstErrorAt(script) ?? script.end;
  const command = script.commands.findLast((statement) => statement.pos <= at)?.command;
  const inner = command?.type === "AndOr" ? command.commands.findLast((each) => each.pos <= at) : command;
  const isBroken = inner && (at < inner.end || !/[;&|\n]/.test(source.slice(inner.end, at + 1)));
  return source.slice(isBroken ? inner.pos : at, script.source === undefined ? script.end : undefined).trim();
}

const simpleCommands: WeakMap<ParsedScript, readonly Command[]> = new WeakMap();

function simpleCommandsIn(node: SyntaxNode, found: Command[] = []): Command[] {
  if (node.type === "Command") found.push(node);
  forEachChild(node, (child) => simpleCommandsIn(child, found));
  return found;
}

/** The words of each simple command that stands after a position, with quotes removed and nothing expanded. */
export function commandsAfter(script: ParsedScript, position: number): string[][] {
  const all = simpleCommands.get(script) ?? simpleCommandsIn(script);
  simpleCommands.set(script, all);
  const later = all.filter(({ pos }) => pos >= position);
  return later.map(({ name, args }) => [
    name?.value ?? "",
    ...args.map((arg) => (arg.type === "Word" ? arg.value : arg.text)),
  ]);
}

/** The runs of text that could name a program, in a script that could not be parsed. */
export function possibleNamesIn(text: string): string[] {
  return text.toLowerCase().split(/[^\w-]+/);
}
