// Wires the guard into a host that lists commands by event in a JSON file.
import { isDeepStrictEqual } from "node:util";
import { type JSONPath, stripComments } from "jsonc-parser";
import type { Environment } from "../../base/machine.ts";
import { IS_WINDOWS } from "../../base/programs.ts";
import { ignoringFailure } from "../../state/layout.ts";
import { type Events, isToolMoment, type Moment } from "../hooks/exchange.ts";
import { fieldsOf, type Payload, unpacked } from "../payload.ts";
import { parseSettings, readExactly } from "./disk.ts";
import { type Document, insert, nodeAt, remove, treeOf } from "./json-edit.ts";
import { outputOf } from "./programs.ts";
import type { Hookup, Wired, Wiring } from "./types.ts";

export interface HookFormat {
  /** The first is raised before a shell command. */
  readonly events: Events;
  entry(moment: Moment, event: string): object;
  /** The entry for a project, which holds on every machine. */
  sharedEntry(moment: Moment, event: string): object;
  /** An entry of an earlier version that is better kept than replaced. */
  keeps?(moment: Moment): object | undefined;
  /** Top-level keys without which the host rejects the file. */
  readonly required?: Payload;
  /** What the host accepts beyond strict JSON. */
  readonly accepts?: "comments" | "a byte order mark";
  /** The hooks file of the host's own kind of plugin, relative to the package. */
  readonly pluginFile?: string;
  /** What a matcher is tested on, before a shell command. */
  readonly shellTool: string;
  /** What the host sends before a shell command, if not the usual fields. */
  sample?(command: string, cwd: string): object;
  /** The reason, if the host would take this reply for a refusal. The default reads the usual reply. */
  refusalIn?(reply: Payload): unknown;
}

/** An entry is a handler, or a group with a matcher and a list of handlers. */
interface Handler {
  readonly event: string;
  /** Its own path, or that of its entry if there is nothing else in that. */
  readonly removable: JSONPath;
  readonly entry: Payload;
  readonly fields: Payload;
}

function commandOf(fields: Payload): string {
  return String(
    (IS_WINDOWS ? (fields.commandWindows ?? fields.powershell) : undefined) ??
      fields.command ??
      fields.bash ??
      fields.powershell ??
      "",
  );
}

function wordsOf(fields: Payload): string[] {
  return [commandOf(fields), ...(Array.isArray(fields.args) ? fields.args.map(String) : [])];
}

function ourHandlers(text: string): Handler[] {
  const events = Object.entries(fieldsOf(parseSettings(text).hooks));
  const handlers = events.flatMap(([event, entries]) =>
    (Array.isArray(entries) ? entries.map(fieldsOf) : []).flatMap((entry, index): Handler[] => {
      const path = ["hooks", event, index];
      if (!Array.isArray(entry.hooks)) return [{ event, removable: path, entry, fields: entry }];
      return entry.hooks.map(fieldsOf).map((fields, at, all) => {
        const own = [...path, "hooks", at];
        return { event, removable: all.length === 1 ? path : own, entry, fields };
      });
    }),
  );
  return handlers.filter(({ fields }) =>
    /(?<![\w.-])vcs-steering(\.cjs)?["']? hook \w/.test(wordsOf(fields).join(" ")),
  );
}

function withoutOurs(document: Document, isSpared: (handler: Handler) => boolean = () => false): string {
  const last = ourHandlers(document.text).findLast((handler) => !isSpared(handler));
  return last ? withoutOurs({ ...document, text: remove(document, last.removable) }, isSpared) : document.text;
}

function requireType(text: string, path: string[], type: "object" | "array"): void {
  const node = nodeAt(treeOf(text), path);
  if (node && node.type !== type)
    throw new Error(`"${path.join(".")}" is not ${type === "array" ? "a list" : "an object"}`);
}

function isCurrent(format: HookFormat, text: string, event: string): boolean {
  const moment = format.events[event];
  const [only, ...others] = ourHandlers(text).filter((handler) => handler.event === event);
  if (!moment || !only || others.length > 0) return false;
  // A clone, because parsed objects have no prototype.
  const found = structuredClone(only.entry);
  return [format.entry(moment, event), format.keeps?.(moment)].some((entry) => isDeepStrictEqual(found, entry));
}

function entryCount(text: string): number {
  return Object.values(fieldsOf(parseSettings(text).hooks)).flat().length;
}

function withRequired(document: Document, required: Payload): Document {
  const keys = Object.keys(required).filter((key) => !(key in parseSettings(document.text)));
  if (keys.length === 0) return document;
  const additions = { ...document.additions, required: { keys, entries: entryCount(document.text) } };
  return keys.reduce((edited, key) => insert(edited, [key], required[key]), { ...document, additions } as Document);
}

/** A host may remember the person's approval of a hook by its text and position, so a current entry is not touched. */
function install(format: HookFormat, file: Wired): Wired {
  let document: Document = { text: file.text ?? "", additions: file.additions };
  requireType(document.text, ["hooks"], "object");
  document = withRequired(document, format.required ?? {});
  const current = Object.keys(format.events).filter((event) => isCurrent(format, document.text, event));
  document = { ...document, text: withoutOurs(document, ({ event }) => current.includes(event)) };
  for (const [event, moment] of Object.entries(format.events)) {
    requireType(document.text, ["hooks", event], "array");
    if (!current.includes(event)) document = insert(document, ["hooks", event, -1], format.entry(moment, event));
  }
  return document;
}

function uninstall({ text, additions }: Wired): string | undefined {
  if (text === undefined) return undefined;
  const rest = withoutOurs({ text, additions });
  const { keys = [], entries = 0 } = additions.required ?? {};
  // Hooks that the person has added since may rely on those keys.
  if (entryCount(rest) > entries) return rest;
  return keys.reduce((left, key) => remove({ text: left, additions }, [key]), rest);
}

function usualRefusal(reply: Payload): unknown {
  const { permissionDecision, permissionDecisionReason } = fieldsOf(reply.hookSpecificOutput);
  return permissionDecision === "deny" && permissionDecisionReason;
}

function hookupOf(format: HookFormat, { event, entry, fields }: Handler, root: string | undefined): Hookup {
  const placed = (word: string): string => word.replace(/\$\{\w*PLUGIN_ROOT\}/g, (name) => root ?? name);
  const [program = "", ...args] = wordsOf(fields).map(placed);
  function offer(command: string, cwd: string, given: Environment): string | undefined {
    const matcher = String(entry.matcher ?? "");
    if (matcher !== "*" && !new RegExp(matcher).test(format.shellTool)) {
      throw new Error("its matcher lets shell commands past it");
    }
    if (fields.async || fields.if) throw new Error(`its "${fields.async ? "async" : "if"}" lets commands past it`);
    const env = { ...given, PLUGIN_ROOT: root, CLAUDE_PLUGIN_ROOT: root };
    const usual = { hook_event_name: event, cwd, tool_name: format.shellTool, tool_input: { command } };
    const options = { cwd, env, input: JSON.stringify(format.sample?.(command, cwd) ?? usual) };
    const output = outputOf(program, Array.isArray(fields.args) ? args : undefined, options);
    const reason = (format.refusalIn ?? usualRefusal)(fieldsOf(unpacked(output)));
    return typeof reason === "string" ? reason : undefined;
  }
  return { definition: wordsOf(fields).join(" "), offer };
}

function hookupsIn(format: HookFormat, text: string, root?: string): Hookup[] {
  return ourHandlers(text)
    .filter(({ event }) => event === Object.keys(format.events)[0])
    .map((handler) => hookupOf(format, handler, root));
}

function flawIn({ accepts }: HookFormat, text: string): string | undefined {
  const unmarked = text.replace(/^\ufeff/, "");
  const plain = stripComments(unmarked);
  if (unmarked !== text && accepts !== "a byte order mark") return "a byte order mark";
  if (plain !== unmarked && accepts !== "comments") return "comments";
  return ignoringFailure(() => JSON.parse(plain)) ? undefined : "a trailing comma";
}

export function hookWiring(format: HookFormat): Wiring {
  const shared = { ...format, entry: format.sharedEntry, keeps: undefined };
  return {
    install: (file, scope) => install(scope === "user" ? format : shared, file),
    uninstall,
    hookups: (text) => hookupsIn(format, text),
    pluginHookups: (root) => hookupsIn(format, readExactly(`${root}/${format.pluginFile}`) ?? "", root),
    flaw: (text) => flawIn(format, text),
  };
}

/** An entry in the grouped form. Its matcher is for the events of a tool. */
export function group(handler: object, moment: Moment, matcher: string): object {
  return { ...(isToolMoment(moment) && { matcher }), hooks: [{ type: "command", ...handler }] };
}
