// The programs that start a command line on Windows: `pwsh`, `powershell`, `cmd`, `wsl` and `Start-Process`.
import type { Word } from "../../api/word.ts";
import { moveTo } from "../commands/directories.ts";
import { announceWrapper, invokeWords, runProgram } from "../commands/invoke.ts";
import { runInShell, streamAt } from "../commands/shells.ts";
import { type Frame, type Invocation, textualPathOf, type Walk } from "../context.ts";
import { parseOptions } from "../options.ts";
import { inSubshell, newShell, reportUnparsed } from "../scripts.ts";
import { EITHER, fromEach, type State, withStatus } from "../state.ts";
import { ANY_TEXT, ANY_WORDS, isKnown, textOf, wordOf } from "../text.ts";
import { bind, type Given } from "./binding.ts";
import { parseCmd } from "./cmd.ts";
import type { Use } from "./cmdlets.ts";
import { runNative, splatted } from "./commands.ts";
import { isOn, providerPath } from "./files.ts";
import { walkJob, walkPowerShell, walkStatements } from "./flow.ts";
import { runScriptFile } from "./script-files.ts";
import { variable } from "./syntax/tree.ts";
import { ANY_ITEM, memoryOf, readVariable, textOfItems } from "./variables.ts";

const POWERSHELL_OPTIONS: string =
  "command|c encodedcommand|e|ec= file|f workingdirectory|wd|wo= executionpolicy|ex|ep= windowstyle|w= " +
  "inputformat|if= outputformat|of|o= configurationname= settingsfile= version|v=";

/** The arguments that a Windows program finds in its command line. */
export function splitCommandLine(line: string): string[] {
  const words = line.match(/(?:\\"|"(?:\\"|[^"])*"?|[^\s"])+/g) ?? [];
  return words.map((word) => word.replace(/\\?"/g, (mark) => mark.slice(1)).replaceAll(ANY_TEXT, ANY_WORDS));
}

export function withCmdVariables(line: string, state: State, walk: Walk): string {
  return line.replace(/%(\w+)%/g, (_, name: string) =>
    textOfItems(readVariable(variable(name, "env"), state, walk) ?? ANY_ITEM),
  );
}

function movedTo(directory: string | undefined, state: State, walk: Walk): State {
  return directory === undefined
    ? state
    : moveTo(state, textualPathOf(providerPath(directory, state, walk), state, walk));
}

export function runPowerShell(call: Invocation, state: State, frame: Frame): readonly State[] | undefined {
  const texts = call.args.map(textOf);
  const options = new Map<string, string | undefined>();
  let at = 0;
  for (; /^(?:--?|\/)[a-z]+$/i.test(texts[at] ?? "") && !options.has("command") && !options.has("file"); at++) {
    const option: Given = { text: "", parameter: texts[at]?.replace(/^\W+/, ""), items: undefined };
    for (const [name, items] of bind([option], POWERSHELL_OPTIONS, 0).values)
      options.set(name, items.length === 0 ? texts[++at] : undefined);
  }
  const encoded = options.get("encodedcommand");
  const rest = texts.slice(at).join(" ");
  let script: string | undefined;
  if (encoded !== undefined) script = isKnown(encoded) ? Buffer.from(encoded, "base64").toString("utf16le") : ANY_TEXT;
  else if (rest === "-" || rest === "") script = streamAt("-", call, state, frame);
  // With no option, Windows PowerShell expects a command, and its successor a file.
  else if (options.has("command") || (call.program === "powershell" && !options.has("file"))) script = rest;
  const file = script === undefined && /\.ps1$/i.test(call.args[at]?.value ?? "") ? call.args[at] : undefined;
  if (script === undefined && !file) return undefined;
  return inSubshell(announceWrapper(call, state, frame), frame, (start, inner) => {
    const shell = newShell(movedTo(options.get("workingdirectory"), start, frame.walk), []);
    const own = { ...inner, loop: undefined, activation: undefined };
    if (!file) return walkPowerShell(script ?? "", [shell], own);
    return runScriptFile({ name: file, args: splatted(texts.slice(at + 1)), site: call.site }, false, shell, own);
  });
}

export function runCmd(call: Invocation, state: State, frame: Frame): readonly State[] | undefined {
  const { walk } = frame;
  // Git Bash needs `//c`, or it takes the option for a path.
  const at = call.args.findIndex(({ value }) => /^\/\/?[ck]$/i.test(value ?? ""));
  if (at < 0) return undefined;
  const words = call.args.slice(at + 1).map(textOf);
  const line = words.map((word) => (words.length > 1 && /\s/.test(word) ? `"${word}"` : word)).join(" ");
  const source = withCmdVariables(line, state, walk);
  const { cmdLines } = memoryOf(walk);
  const script = cmdLines.get(source) ?? parseCmd(source);
  cmdLines.set(source, script);
  if (script.error) reportUnparsed(script.error.text, script.error.problem, frame);
  return inSubshell(announceWrapper(call, state, frame), frame, (start, inner) =>
    walkStatements(script.statements, [newShell(start, [])], inner),
  );
}

export function runWsl(call: Invocation, state: State, frame: Frame): readonly State[] | undefined {
  const grammar = { options: "distribution|d= user|u= cd= shell-type= exec|e", stopAtOperand: true };
  const options = parseOptions(call.args, grammar);
  const isHome = options.operands[0]?.value === "~";
  const words = options.operands.slice(Number(isHome));
  if (words.length === 0 || options.unrecognized.length > 0) return undefined;
  const directory = options.value("cd");
  return inSubshell(announceWrapper(call, state, frame), frame, (start, inner) => {
    const isElsewhere = isHome || directory?.value?.startsWith("~");
    const moved = directory ? moveTo(start, textualPathOf(textOf(directory), start, frame.walk)) : start;
    const place = isElsewhere ? moveTo(start, undefined) : moved;
    if (options.has("exec")) return invokeWords(words, call, place, inner);
    // The Linux shell is given the command line as Windows has it.
    const spell = (word: Word): string =>
      /\s/.test(textOf(word)) ? `"${textOf(word).replaceAll('"', '\\"')}"` : textOf(word);
    return runInShell(words.map(spell).join(" "), place, inner);
  });
}

export function startProcess(use: Use): readonly State[] {
  const { values, call, site, state, frame } = use;
  const name = wordOf(textOfItems(values.get("filepath") ?? ANY_ITEM));
  const args = splitCommandLine(textOfItems(values.get("argumentlist") ?? [])).map((item) => wordOf(item));
  const body = (start: State, inner: Frame): readonly State[] =>
    runNative(name, args, site, movedTo(values.get("workingdirectory")?.[0], start, frame.walk), inner);
  // It is shown as a program of its own too, since its redirects are not followed.
  const ends = fromEach(runProgram(call, state, frame), (start) =>
    isOn(use, "wait") ? inSubshell(start, frame, body) : walkJob(start, frame, body),
  );
  return ends.map((end) => withStatus(end, EITHER));
}
