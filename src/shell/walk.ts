// Follows a shell call without running it, and gives each command that it may run to an interpreter.

import { LimitExceeded, MAX_COMMAND_BYTES } from "../base/limits.ts";
import { commentsIn } from "./comments.ts";
import { type Frame, tooDeep, type Walk } from "./context.ts";
import { scriptOf, walkPowerShell } from "./powershell/flow.ts";
import { finishShell, parseOnce, readingOf, walkScript, worldsOf } from "./scripts.ts";
import { noDefinitions, type State } from "./state.ts";
import { ANY_TEXT, DeferredTexts } from "./text.ts";
import type { WalkRequest, WalkResult } from "./types.ts";
import { asZsh } from "./zsh/options.ts";

function checkSize(source: string): void {
  // A UTF-16 unit takes at most three bytes, so short calls need no counting.
  if (source.length * 3 > MAX_COMMAND_BYTES && Buffer.byteLength(source) > MAX_COMMAND_BYTES) {
    throw new LimitExceeded(`it is over ${MAX_COMMAND_BYTES / 1024 / 1024} MB long`);
  }
}

function outermostFrame(request: WalkRequest): Frame {
  const walk: Walk = {
    request,
    machine: request.machine,
    texts: new DeferredTexts(),
    unparsed: [],
    sites: new Map(),
    tightlyBound: new Set(),
    scripts: new Map(),
    functions: new Map(),
    readsStatus: request.source.includes("$?"),
    departures: new Set(),
    failedExpansions: new Set(),
    openQuestions: 0,
    commandsInScripts: 0,
    lastCommand: undefined,
    ticks: 0,
    commands: 0,
    braceChoices: 0,
    madeUpNames: 0,
    leavesRunning: false,
    isChain: true,
  };
  return {
    walk,
    source: { text: request.source, own: true },
    depth: 0,
    tested: false,
    writes: [],
    captured: undefined,
    fedBy: [],
    exits: [],
    loop: undefined,
    activation: undefined,
    origin: undefined,
    doubt: undefined,
  };
}

export function walk(request: WalkRequest): WalkResult {
  const { source, cwd } = request;
  checkSize(source);
  const frame = outermostFrame(request);
  const definitions = noDefinitions();
  const fresh = request.worlds.map(
    (world): State => ({ world, cwd, variables: undefined, definitions, status: 0, input: ANY_TEXT, output: "" }),
  );
  const starts = request.dialect === "zsh" ? fresh.map(asZsh) : fresh;
  try {
    const script = request.dialect === "powershell" ? undefined : parseOnce(source, frame.walk);
    const ends = script ? walkScript(script, starts, frame) : walkPowerShell(source, starts, frame);
    const { ok, failed } = worldsOf(finishShell(ends, frame));
    const comments = (): string[] => {
      if (!script) return [...scriptOf(source, frame).comments];
      const [read, { text }] = readingOf(script, starts[0], frame);
      return commentsIn(read, text);
    };
    const { unparsed, leavesRunning, isChain, madeUpNames } = frame.walk;
    return { ok, failed, unparsed, leavesRunning, isChain, hasMadeUpNames: madeUpNames > 0, comments };
  } catch (error) {
    // Expressions nest without any command in between, so only the stack bounds them.
    throw error instanceof RangeError && error.message.includes("call stack") ? tooDeep() : error;
  }
}
