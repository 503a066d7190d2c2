// Redirects: which files a command writes, what it reads, and whether its output is still captured.
import type { Command as CommandNode, Redirect, Redirected, Redirection } from "unbash";
import { parentOf } from "../../base/paths.ts";
import { type Frame, isDevice, kindAt, pathOf, type Walk } from "../context.ts";
import { walkNode } from "../flow.ts";
import type { Body } from "../scripts.ts";
import { fromEach, hasOption, type State, withStatus } from "../state.ts";
import { ANY_TEXT, known, shown, textOf } from "../text.ts";
import type { Command, Site, Write } from "../types.ts";
import {
  beginExpansion,
  type Expansion,
  expandHereDoc,
  expandToText,
  expandToWords,
  plainValue,
  statesAfter,
} from "../words/expansion.ts";
import { announce } from "./invoke.ts";

export interface Redirects {
  readonly writes: Write[];
  /** Which of the writes standard output goes to. */
  stdoutAt: number;
  /** Undefined when standard input is left alone. */
  input: string | undefined;
  /** What `<` names. */
  inputFile?: string;
  /** The commands that print `input`. */
  fedBy: readonly Command[];
  /** Standard output no longer goes where it went. */
  diverted: boolean;
}

function targetsOf({ target }: Redirect, expansion: Expansion): string[] {
  if (!target) return [ANY_TEXT];
  const plain = plainValue(target.text);
  if (plain !== undefined) return [plain];
  const texts = expandToWords([target], expansion).map(textOf);
  return texts.length === 1 || (texts.length > 1 && hasOption(expansion.state, "multios")) ? texts : [ANY_TEXT];
}

export function divertsOutput(node: Redirection): boolean {
  const isFirst = !node.descriptor || (node.descriptor.type === "FileDescriptor" && node.descriptor.value === 1);
  return isFirst && node.operator.includes(">");
}

export function withoutStdout(writes: readonly Write[]): readonly Write[] {
  return writes.length === 0 ? writes : writes.map((write) => ({ ...write, stdout: false }));
}

/** `2>&1` and `2>/dev/null`, the commonest redirects, change nothing that the walk follows. */
export function onlyMovesErrors(node: CommandNode["suffix"][number]): boolean {
  if (node.type !== "Redirect" || node.descriptor?.type !== "FileDescriptor" || node.descriptor.value !== 2)
    return false;
  return node.target?.text === (node.operator === ">&" ? "1" : "/dev/null");
}

function addOutput(
  node: Redirect,
  target: string,
  descriptor: number | undefined,
  redirects: Redirects,
  expansion: Expansion,
): void {
  const isCopy = node.operator === ">&" && /^(?:\d+-?|-)$/.test(target);
  const stdout = (descriptor ?? (node.operator === "<>" ? 0 : 1)) === 1;
  if (stdout && target !== "/dev/stdout" && !(isCopy && target === "1")) {
    redirects.diverted = true;
    // A copied descriptor may still lead to the same file.
    const replaced = isCopy || hasOption(expansion.state, "multios") ? undefined : redirects.writes[redirects.stdoutAt];
    if (replaced) redirects.writes[redirects.stdoutAt] = { ...replaced, stdout: false };
  }
  // It opens afresh whatever file the call has on that descriptor, even one that was only opened for reading.
  const isReopened = /^\/dev\/fd\/[3-9]$/.test(target);
  if (isCopy || target === "" || (isDevice(target) && !isReopened)) return;
  const path = isReopened ? undefined : pathOf(target, expansion.state, expansion.frame.walk);
  const append = node.operator.endsWith(">>") || node.operator === "<>";
  if (stdout) redirects.stdoutAt = redirects.writes.length;
  redirects.writes.push({ path, append, stdout });
}

function inputOf(node: Redirection, redirects: Redirects, expansion: Expansion): string {
  if (node.type === "HereDoc") return expandHereDoc(node, expansion);
  if (node.type === "HereString") return `${node.target ? expandToText(node.target, expansion) : ANY_TEXT}\n`;
  const [target = ANY_TEXT, second] = targetsOf(node, expansion);
  if (second) return ANY_TEXT;
  if (!node.descriptor) redirects.inputFile = known(target);
  return target === "/dev/null" ? "" : (expansion.pipes?.get(target) ?? ANY_TEXT);
}

export function openRedirects(nodes: readonly Redirection[], expansion: Expansion): Redirects {
  const redirects: Redirects = { writes: [], stdoutAt: -1, input: undefined, fedBy: [], diverted: false };
  for (const node of nodes) {
    const descriptor = node.descriptor && (node.descriptor.type === "FileDescriptor" ? node.descriptor.value : -1);
    if (node.type === "Redirect" && node.operator.includes(">")) {
      for (const target of targetsOf(node, expansion)) addOutput(node, target, descriptor, redirects, expansion);
    } else {
      const earlier = expansion.printers.length;
      const input = inputOf(node, redirects, expansion);
      if (descriptor) continue;
      redirects.input = input;
      redirects.fedBy = expansion.printers.slice(earlier);
    }
  }
  return redirects;
}

function mayNotOpen(path: string | undefined, state: State, walk: Walk): boolean {
  return kindAt(path && parentOf(path), state, walk) !== "directory";
}

export function withRedirects(
  redirects: Redirects,
  site: Site,
  state: State,
  outer: Frame,
  body: Body,
): readonly State[] {
  const { writes, input, diverted } = redirects;
  const { walk } = outer;
  const frame = {
    ...outer,
    writes: (diverted ? withoutStdout(outer.writes) : outer.writes).concat(writes),
    captured: diverted ? undefined : outer.captured,
    fedBy: input === undefined ? outer.fedBy : redirects.fedBy,
  };
  const before = walk.lastCommand;
  let ends = body(input === undefined ? state : { ...state, input }, frame);
  if (writes.length > 0 && (walk.lastCommand === before || walk.lastCommand?.writes.length === 0)) {
    // The files are opened even though no command ran to write them.
    ends = ends.map((end) => announce({ program: "", name: { text: "", value: "" }, args: [], site }, end, frame));
  }
  if (ends.every(({ status }) => status === 0) && writes.some(({ path }) => mayNotOpen(path, state, walk))) {
    ends = ends.concat(withStatus(state, 1));
  }
  return input === undefined ? ends : ends.map((end) => ({ ...end, input: state.input }));
}

export function walkRedirected(node: Redirected, state: State, frame: Frame): readonly State[] {
  const { sites } = frame.walk;
  const site = sites.get(node) ?? {
    text: shown(frame.source.text.slice(node.pos, node.end)),
    placement: undefined,
    isFilledIn: false,
    following: () => [],
  };
  sites.set(node, site);
  const expansion = beginExpansion(state, frame);
  const redirects = openRedirects(node.redirects, expansion);
  return fromEach(statesAfter(expansion), (start) =>
    withRedirects(redirects, site, start, frame, (redirected, inner) => walkNode(node.command, [redirected], inner)),
  );
}
