// The cmdlets that find and change files. A change is handed over as the POSIX command that does the same.
import type { Word } from "../../api/word.ts";
import { escapeGlob, hasWildcard } from "../../base/glob.ts";
import { baseName, expandHome, joinPath, parentOf, resolvePath } from "../../base/paths.ts";
import { UNKNOWN } from "../../base/unknown.ts";
import { invokeWords, printsAnything, runProgram } from "../commands/invoke.ts";
import { type Frame, kindAt, textualPathOf, type Walk } from "../context.ts";
import { literal } from "../options.ts";
import { EITHER, type State, withOption, withStatus } from "../state.ts";
import { ANY_TEXT, ANY_WORDS, isKnown, wordOf } from "../text.ts";
import type { Site } from "../types.ts";
import { expandGlob } from "../words/globs.ts";
import { replaceWildcards } from "../words/patterns.ts";
import { inputOf, type Use } from "./cmdlets.ts";
import { siteOf } from "./commands.ts";
import { isLike, truthOf } from "./operators.ts";
import { type Member, variable } from "./syntax/tree.ts";
import { ANY_ITEM, ANY_ITEMS, type Items, isOnWindows, itemsOfTruth, textOfItems, writeVariable } from "./variables.ts";

/** A path as a cmdlet reads it: either slash divides it on every platform, and `/tmp` is on the current drive. */
export function providerPath(written: string, state: State, walk: Walk): string {
  const path = expandHome(written.replaceAll("\\", "/"), walk.machine.home);
  return isOnWindows(walk) && /^\/(?!\/)/.test(path)
    ? resolvePath(state.cwd ?? walk.request.cwd, "/") + path.slice(1)
    : path;
}

/** A switch that may be on counts as on, except `-WhatIf`. */
export function isOn({ values, args }: Use, name: string): boolean {
  const items = values.get(name);
  const truth = items ? items[0] !== "0" && truthOf(items) : args.some(({ isOpen }) => isOpen) ? undefined : false;
  return truth ?? name !== "whatif";
}

function matchesOf(pattern: string, use: Use): Items {
  const { state, frame } = use;
  // Windows hides a file by an attribute, which is not read.
  const showsHidden = isOn(use, "force") || isOnWindows(frame.walk);
  return expandGlob(pattern, withOption(state, "dotglob", showsHidden), frame.walk);
}

function passesFilters(path: string, { values }: Use): boolean {
  const fits = (name: string): boolean | undefined =>
    values.get(name)?.some((pattern) => isLike(baseName(path), pattern) ?? name !== "exclude");
  return fits("filter") !== false && fits("include") !== false && !fits("exclude");
}

/** What `-Path`, `-LiteralPath` or the pipeline names. */
function pathsOf(use: Use, otherwise: Items = []): Word[] {
  const { values, args, state, frame } = use;
  const patterns = values.get("path");
  const { ifUnset } =
    args.find(({ items }) => items && (items === patterns || items === values.get("literalpath"))) ?? {};
  return (patterns ?? values.get("literalpath") ?? inputOf(use, otherwise)).flatMap((written): Word | Word[] => {
    const path = providerPath(written, state, frame.walk);
    if (!patterns || !hasWildcard(path)) return wordOf(path, written, ifUnset);
    return matchesOf(path, use).map((match) => ({ ...wordOf(match, written, ifUnset), isFromGlob: true }));
  });
}

/** Not known on a drive such as `Env:`, which holds no files. */
function absolute(path: string, { state, frame }: Use): string {
  if (/^\w\w+:/.test(path)) return ANY_WORDS;
  return textualPathOf(path, state, frame.walk) ?? path;
}

function textsOf(words: readonly Word[]): Items {
  return words.map((word) => word.value ?? (word.spreads ? ANY_WORDS : ANY_TEXT) + (word.suffix ?? ""));
}

function runAs(words: readonly (string | Word)[], site: Site, state: State, frame: Frame): readonly State[] {
  const argv = words.map((word) => (typeof word === "string" ? wordOf(word) : word));
  return invokeWords(argv, { program: "", name: literal(""), args: [], site, siteAt: () => site }, state, frame);
}

function run({ site, state, frame }: Use, ...words: readonly (string | Word)[]): readonly State[] {
  return runAs(words, site, state, frame);
}

function kindOf(path: string, use: Use): ReturnType<typeof kindAt> {
  const { state, frame } = use;
  return kindAt(textualPathOf(absolute(path, use), state, frame.walk), state, frame.walk);
}

export function existingPaths(use: Use): Items {
  const paths = textsOf(pathsOf(use)).filter((path) => kindOf(path, use) !== undefined && passesFilters(path, use));
  return paths.map((path) => absolute(path, use));
}

export function children(use: Use): Items {
  if (!use.isClean) return ANY_ITEMS;
  const unwanted = isOn(use, "file") ? "directory" : isOn(use, "directory") ? "file" : UNKNOWN;
  const paths = pathsOf(use, ["."]).flatMap((word) => {
    const path = absolute(textsOf([word])[0] ?? "", use);
    if (!isKnown(path)) return ANY_WORDS;
    const kind = kindOf(path, use);
    const inside = kind === "file" || word.isFromGlob ? [path] : matchesOf(joinPath(escapeGlob(path), "*"), use);
    const kept = inside.filter(
      (each) => passesFilters(each, use) && (!isKnown(each) || kindOf(each, use) !== unwanted),
    );
    const name = replaceWildcards(use.values.get("filter")?.[0] ?? "*", ANY_WORDS);
    return isOn(use, "recurse") && kind !== "file" ? [...kept, `${path}/${ANY_WORDS}/${name}`] : kept;
  });
  return isOn(use, "name") ? paths.map(baseName) : paths;
}

export function testPath(use: Use): Items {
  const [path, second] = textsOf(pathsOf(use));
  if (!use.isClean || second !== undefined) return ANY_ITEM;
  const kind = path === undefined ? undefined : kindOf(path, use);
  const type = use.values.get("pathtype")?.[0]?.toLowerCase();
  if (kind === UNKNOWN || !["container", "leaf", undefined].includes(type)) return ANY_ITEM;
  return itemsOfTruth(kind !== undefined && (!type || (kind === "directory") === (type === "container")));
}

export function joinedPath({ values, rest }: Use): Items {
  const tail = [...(values.get("childpath") ?? ANY_ITEM), ...rest.filter((item) => !item.startsWith("-"))].join("/");
  return (values.get("path") ?? ANY_ITEMS).map((path) => `${path}/${tail}`.replace(/(?<=.)[\\/]+/g, "/"));
}

export function changeLocation(use: Use): readonly State[] {
  const { call, values, state, frame } = use;
  if (call.program === "pop-location") return values.has("stackname") ? run(use, "cd", ANY_TEXT) : run(use, "popd");
  const isPush = call.program === "push-location";
  const [target, second] = pathsOf(use, [isPush ? "." : frame.walk.machine.home]);
  return target && !second ? run(use, isPush ? "pushd" : "cd", "--", target) : [withStatus(state, 1)];
}

export function remove(use: Use): readonly State[] {
  const { values, state, frame } = use;
  const paths = pathsOf(use).concat(use.rest.filter((item) => !item.startsWith("-")).map((item) => wordOf(item)));
  const name = /^env:\/?(\w+)$/i.exec(paths[0]?.value ?? "")?.[1];
  if (name) return [withStatus(writeVariable(variable(name, "env"), [], state, frame.walk), EITHER)];
  const isRecursive = isOn(use, "recurse");
  const wanted = values.get("include") ?? values.get("filter");
  if (isRecursive && wanted) {
    const tests = wanted.flatMap((pattern, at) => [...(at > 0 ? ["-o"] : []), "-name", pattern]);
    return run(use, "find", ...paths, "(", ...tests, ")", "-exec", "rm", "-r", "{}", "+");
  }
  const kept = paths.filter(({ value }) => value === undefined || passesFilters(value, use));
  return kept.length === 0 ? [withStatus(state, 0)] : run(use, "rm", ...(isRecursive ? ["-r"] : []), "--", ...kept);
}

export function transfer(use: Use): readonly State[] {
  const { call, values, state, frame } = use;
  const sources = pathsOf(use).filter(({ value }) => value === undefined || passesFilters(value, use));
  const target = providerPath(textOfItems(values.get("destination") ?? ["."]), state, frame.walk);
  // Only a copy replaces a file without -Force.
  const move = isOn(use, "force") ? ["mv"] : ["mv", "-n"];
  const words = call.program === "move-item" ? move : isOn(use, "recurse") ? ["cp", "-r"] : ["cp"];
  return run(use, ...words, "--", ...sources, target);
}

export function rename(use: Use): readonly State[] {
  const [source = wordOf(ANY_TEXT)] = pathsOf(use);
  const folder = source.value && parentOf(absolute(source.value, use));
  const name = baseName(textOfItems(use.values.get("newname") ?? ANY_ITEM).replaceAll("\\", "/"));
  return run(use, "mv", "-n", "-T", "--", source, folder && !name.startsWith("{") ? joinPath(folder, name) : ANY_TEXT);
}

export function create(use: Use): readonly State[] {
  const { call, values, state, frame } = use;
  const name = values.get("name");
  const paths = (values.get("path") ?? ["."]).map((path) =>
    providerPath(name ? `${path}/${textOfItems(name)}` : path, state, frame.walk),
  );
  const type = call.program === "mkdir" ? "directory" : textOfItems(values.get("itemtype") ?? ["file"]).toLowerCase();
  if ("directory".startsWith(type)) return run(use, "mkdir", "-p", "--", ...paths);
  if (!"file".startsWith(type))
    return run(use, "ln", "-s", "--", textOfItems(values.get("value") ?? ANY_ITEM), ...paths);
  const fresh = isOn(use, "force") ? paths : paths.filter((path) => typeof kindOf(path, use) !== "string");
  return fresh.length === 0 ? [withStatus(state, 1)] : writeTo(fresh, false, use.site, state, frame);
}

/** The bytes that are written depend on the version and the platform, so they are not known. */
function writeTo(paths: readonly (string | Word)[], append: boolean, site: Site, state: State, frame: Frame): State[] {
  const ends = runAs(["tee", ...(append ? ["-a"] : []), "--", ...paths], site, { ...state, input: ANY_TEXT }, frame);
  return ends.map((end) => ({ ...end, input: state.input, output: state.output }));
}

export function write(use: Use): readonly State[] {
  const { call, values, site, state, frame } = use;
  const isTee = call.program === "tee-object";
  const paths = pathsOf({ ...use, isPiped: call.program === "clear-content" && use.isPiped }, isTee ? [] : ANY_ITEM);
  const append = call.program === "add-content" || values.has("append") || values.has("noclobber");
  const ends = writeTo(paths, append, site, state, frame);
  return isTee ? ends.map((end) => printsAnything(end, frame, end.status)) : ends;
}

interface MethodCall {
  readonly node: Member;
  /** For a static method, with no `system.` before it. */
  readonly type: string | undefined;
  readonly name: string;
  readonly target: Items;
  readonly args: readonly Items[];
}

/** A .NET method that may change something. It reads a relative path from the directory that PowerShell began in. */
export function callMethod(
  { node, type, name, target, args }: MethodCall,
  state: State,
  frame: Frame,
): readonly State[] {
  const { walk } = frame;
  const site = siteOf(node, frame);
  const [first = ANY_TEXT, second] = (type ? args : [target, ...args]).map((items) => textOfItems(items));
  const path = isKnown(first) ? resolvePath(walk.request.cwd, first) : first;
  const isFile = type === "io.file" || type === "io.directory" || (!type && path === first);
  if (isFile && name === "delete") return runAs(["rm", ...(second ? ["-r"] : []), "--", path], site, state, frame);
  if (type === "io.file" && /^(?:write|append)all/.test(name))
    return writeTo([path], name.startsWith("append"), site, state, frame);
  if (type === "environment" && name === "setenvironmentvariable" && isKnown(first) && args.length === 2) {
    return [writeVariable(variable(first, "env"), args[1] ?? [], state, walk)];
  }
  const call = {
    program: "invoke-member",
    name: literal("invoke-member"),
    args: args.flat().map((item) => wordOf(item)),
    site,
  };
  return runProgram(call, state, { ...frame, captured: undefined });
}
