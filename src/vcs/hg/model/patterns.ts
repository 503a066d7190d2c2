// Which files a command's operands, `--include` and `--exclude` select. hg is asked about all but plain paths.

import type { Word } from "../../../api/word.ts";
import { baseName, isWithin, joinPath, parentOf, resolvePath } from "../../../base/paths.ts";
import { spelledOnDisk } from "../../../base/spelling.ts";
import { UNKNOWN, type Unknown } from "../../../base/unknown.ts";
import { physicalPath } from "../../discovery.ts";
import type { HgStep } from "./step.ts";

export interface Selection {
  has(path: string): boolean;
  /** The plain paths among the operands. */
  readonly named: ReadonlySet<string>;
  /** No pattern was given. */
  readonly isEverything: boolean;
}

/** Kinds of pattern whose answer depends on what files hold, and not only on their names. */
const CONTENT_KINDS: ReadonlySet<string> = new Set(["set", "listfile", "listfile0"]);
const PATTERN_KINDS: ReadonlySet<string> = new Set([
  ...CONTENT_KINDS,
  ...["re", "relre", "glob", "relglob", "rootglob", "rootfilesin", "filepath", "include", "subinclude"],
]);

/** `glob` in `glob:*.c`. Empty where there is no colon. */
function kindOf(pattern: string): string {
  return pattern.slice(0, Math.max(pattern.indexOf(":"), 0));
}

/** Where relative paths start. With `-R` from outside the repository, hg takes them from the current directory too. */
export function pathOf(step: HgStep, text: string): string {
  const { machine } = step.pass;
  const path = resolvePath(physicalPath(step.hg.cwd ?? step.facts.root, machine), text);
  const parent = parentOf(path);
  const isLink =
    parent !== undefined && machine.info(path)?.kind === "link" && physicalPath(path, machine) !== step.facts.root;
  const physical = isLink ? joinPath(physicalPath(parent, machine), baseName(path)) : physicalPath(path, machine);
  return spelledOnDisk(physical, machine);
}

/** Undefined for a pattern that is more than a path. */
export function plainPath(step: HgStep, { value }: Word, isGlob: boolean = false): string | undefined {
  if (value === undefined) return undefined;
  if (value.startsWith("path:")) return resolvePath(step.facts.root, value.slice("path:".length));
  if (value.startsWith("relpath:")) return pathOf(step, value.slice("relpath:".length));
  return PATTERN_KINDS.has(kindOf(value)) || (isGlob && /[*?[{\\]/.test(value)) ? undefined : pathOf(step, value);
}

/** The nearest of `tops` that a path is, or lies under. */
export function topOf(tops: ReadonlySet<string | undefined>, path: string): string | undefined {
  let at: string | undefined = path;
  while (at !== undefined && !tops.has(at)) at = parentOf(at);
  return at;
}

/** Unknown when hg's answer, which is about the files as they are before the call, would not hold. */
function askHg(step: HgStep, operands: readonly Word[], withIgnored: boolean): ReadonlySet<string> | Unknown {
  const { options, facts, hg } = step;
  const filters = ["include", "exclude"].flatMap((name) => options.values(name).map((word) => [name, word] as const));
  const words = [...operands, ...filters.map(([, word]) => word)];
  // A list of files may be a pipe, which reading would empty.
  const isOpen = ({ value }: Word): boolean =>
    value === undefined ||
    /^listfile0?:\/(dev|proc)\//.test(value) ||
    (!step.isFirst && CONTENT_KINDS.has(kindOf(value)));
  if (words.some(isOpen) || !facts.isOnDisk || step.pass.machine.kind(hg.cwd ?? "") !== "directory") return UNKNOWN;
  const question = [
    ...["status", `--cwd=${hg.cwd}`, withIgnored ? "-marduci" : "-marduc", "--template", "{path}\\0"],
    ...filters.map(([name, { value }]) => `--${name}=${value}`),
    ...["--", ...operands.map(({ value }) => value ?? "")],
  ];
  return facts.attempt(question).status === 0 ? new Set(facts.paths(question)) : UNKNOWN;
}

/** The folder that a pattern cannot leave, from the part of it that is known. */
function boundOf(step: HgStep, word: Word): string {
  const folder = word.value === undefined && !word.spreads ? /^[^:]*\//.exec(word.prefix ?? "")?.[0] : undefined;
  return plainPath(step, word) ?? (folder === undefined ? step.facts.root : pathOf(step, folder));
}

/** Where the selection is not known it is as wide as it could be, and the command may also do nothing at all. */
export function select(
  step: HgStep,
  operands: readonly Word[] = step.options.operands,
  withIgnored: boolean = false,
): Selection {
  const { options, facts } = step;
  const paths = operands.map((word) => plainPath(step, word));
  const filter = (name: string): Set<string | undefined> =>
    new Set(options.values(name).map((word) => plainPath(step, word, true)));
  const bounds = new Set(operands.map((word) => boundOf(step, word)));
  const included = filter("include");
  const excluded = filter("exclude");
  const named = new Set(paths.filter((path) => path !== undefined));
  if ([...named].some((path) => !isWithin(facts.root, path))) step.refuse();
  const isEverything = operands.length + included.size + excluded.size === 0;
  const isInBounds = (path: string): boolean =>
    (bounds.size === 0 || topOf(bounds, path) !== undefined) &&
    (included.size === 0 || included.has(undefined) || topOf(included, path) !== undefined) &&
    topOf(excluded, path) === undefined;
  if (![...paths, ...included, ...excluded].includes(undefined)) return { has: isInBounds, named, isEverything };

  const matched = askHg(step, operands, withIgnored);
  const isNew = (path: string): boolean => step.model.files.has(path) && !step.pass.machine.info(path);
  if (
    matched === UNKNOWN ||
    step
      .openTree()
      .entries()
      .some(([path, { holds }]) => holds.length > 0 && isNew(path))
  ) {
    step.maySucceed();
    step.mayRefuse();
  }
  return {
    has: (path) => isInBounds(path) && (matched === UNKNOWN || matched.has(path) || isNew(path)),
    named,
    isEverything,
  };
}
