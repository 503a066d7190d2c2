// What ordinary programs do to files. None of it is judged in itself; it is the state that git and hg then meet.
import type { Word } from "../../api/word.ts";
import type { Machine, PathKind } from "../../base/machine.ts";
import { openedPath } from "../../base/opened-path.ts";
import { baseName, joinPath } from "../../base/paths.ts";
import type { Unknown } from "../../base/unknown.ts";
import { isDevice } from "../../shell/context.ts";
import { type ParsedOptions, parseOptions } from "../../shell/options.ts";
import type { Command } from "../../shell/types.ts";
import type { FileChange } from "../changes.ts";
import { changesNoFile } from "./readers.ts";

/** The disk as one command sees it. */
export interface Disk {
  kindOf(path: string): PathKind | undefined | Unknown;
  pathOf(word: Word): string | undefined;
}

/** An operand that is deleted with everything under it. */
export interface Removal {
  readonly word: Word;
  /** Undefined when it is not known. */
  readonly path: string | undefined;
  /** For a deletion that picks and chooses: whether it takes a file, given by its path from the operand. */
  readonly takes?: (file: string) => boolean;
}

/** Whether a removal takes files whatever their names. */
export function isSweeping({ takes }: Removal): boolean {
  return takes?.("any/any") ?? true;
}

export interface FileActivity {
  readonly changes: readonly FileChange[];
  readonly removals?: readonly Removal[];
  /** Nothing that the guard can see would make it fail. */
  readonly succeeds: boolean;
  /** `changes` holds all that it does. */
  readonly isComplete: boolean;
}

type FileProgram = (command: Command, disk: Disk) => FileActivity;

const NOT_FOLLOWED: FileActivity = { changes: [], succeeds: false, isComplete: false };

export function operandPath({ value }: Word, { cwd }: Command, machine: Machine): string | undefined {
  return value ? openedPath(cwd, value, machine) : undefined;
}

function parse(command: Command, options: string): ParsedOptions {
  return parseOptions(command.args, { options, prefixes: true });
}

function changeEach({ pathOf }: Disk, words: readonly Word[], change: (path: string) => FileChange): FileActivity {
  const paths = words.flatMap((word) => pathOf(word) ?? []);
  const isComplete = paths.length === words.length;
  return { changes: paths.map(change), succeeds: isComplete, isComplete };
}

function remove(command: Command, { kindOf, pathOf }: Disk): FileActivity {
  const options = parse(command, "r|R|recursive f|force d|dir help version");
  if (options.has("help", "version")) return { changes: [], succeeds: true, isComplete: true };
  const isRecursive = options.has("r") || options.opaque || command.program === "rimraf";
  const operands = options.operands.filter((word) => word.value !== "");
  const removals = operands
    .map((word): Removal => ({ word, path: pathOf(word) }))
    .filter(({ path }) => isRecursive || (path !== undefined && kindOf(path) !== "directory"));
  const paths = removals.flatMap(({ path }) => path ?? []);
  const allExist = options.has("f") || paths.every((path) => typeof kindOf(path) === "string");
  return {
    changes: paths.map((path) => ({ kind: "remove", path })),
    removals: isRecursive ? removals : removals.filter(({ path }) => path !== undefined && kindOf(path) === "file"),
    succeeds: allExist && paths.length === options.operands.length,
    // What seems a folder may be a link to one, which goes without `-r`.
    isComplete: paths.length === operands.length,
  };
}

function transfer(command: Command, { kindOf, pathOf }: Disk): FileActivity {
  const options = parse(
    command,
    "r|R|recursive a|archive t|target-directory= T|no-target-directory n|no-clobber i|interactive u|update=? " +
      "S|suffix= m|mode= o|owner= g|group=",
  );
  const folder = options.value("t");
  const sources = folder ? options.operands : options.operands.slice(0, -1);
  const last = folder ?? options.operands.at(-1);
  const target = last && pathOf(last);
  if (target === undefined) return NOT_FOLLOWED;
  const isMove = command.program === "mv";
  const goesInside = !options.has("T") && kindOf(target) === "directory";
  const changes: FileChange[] = [];
  let copied = 0;
  for (const source of sources) {
    const from = pathOf(source);
    const isContents = source.value === "." || source.value?.endsWith("/.");
    const path = goesInside && from !== undefined && !isContents ? joinPath(target, baseName(from)) : target;
    const kind = from === undefined ? undefined : kindOf(from);
    if (from === undefined || kind === undefined) {
      // An unexamined program may have made the source.
      changes.push({ kind: kindOf(path) === "directory" ? "directory" : "edit", path });
      continue;
    }
    if (from === path || (kind === "directory" && !isMove && !options.has("r", "a"))) continue;
    if (options.has("n", "i", "u") && kindOf(path) !== undefined) continue;
    changes.push({ kind: "copy", path, from });
    if (isMove) changes.push({ kind: "remove", path: from });
    copied++;
  }
  const succeeds = copied > 0 && copied === sources.length;
  return { changes, succeeds, isComplete: succeeds };
}

function link(command: Command, { kindOf, pathOf }: Disk): FileActivity {
  const { operands } = parse(command, "S|suffix=");
  const source = operands[0]?.value;
  const name = operands[1] && pathOf(operands[1]);
  if (name === undefined) return NOT_FOLLOWED;
  const path = kindOf(name) === "directory" ? joinPath(name, baseName(source ?? "link")) : name;
  return { ...NOT_FOLLOWED, changes: [{ kind: "directory", path, opaque: true }] };
}

function editInPlace(command: Command, disk: Disk, grammar: string): FileActivity {
  const options = parse(command, grammar);
  if (!options.has("i")) return { ...NOT_FOLLOWED, isComplete: changesNoFile(command) };
  // BSD sed takes the backup suffix as a word of its own: `sed -i '' SCRIPT FILE`.
  const operands = options.operands.filter((word) => word.value !== "");
  return changeEach(disk, operands.slice(options.has("e", "f") ? 0 : 1), (path) => ({ kind: "edit", path }));
}

function makeDirectories(command: Command, disk: Disk): FileActivity {
  const options = parse(command, "p|parents m|mode=");
  const { changes, isComplete } = changeEach(disk, options.operands, (path) => ({ kind: "directory", path }));
  const fresh = changes.filter(({ path }) => disk.kindOf(path) !== "directory" && disk.kindOf(path) !== "file");
  return { changes: fresh, succeeds: isComplete && (options.has("p") || fresh.length === changes.length), isComplete };
}

function tee(command: Command, disk: Disk): FileActivity {
  const options = parse(command, "a|append");
  const files = options.operands.filter(({ value = "" }) => !isDevice(value));
  return changeEach(disk, files, (path) =>
    options.has("a") ? { kind: "edit", path } : { kind: "write", path, text: command.stdin },
  );
}

/** For a program that does the same to each of its operands. */
function toOperands(kind: "touch" | "edit", grammar: string): FileProgram {
  return (command, disk) => changeEach(disk, parse(command, grammar).operands, (path) => ({ kind, path }));
}

const FILE_PROGRAMS: ReadonlyMap<string | undefined, FileProgram> = new Map([
  ["rm", remove],
  ["unlink", remove],
  ["rimraf", remove],
  ["cp", transfer],
  ["mv", transfer],
  ["install", transfer],
  ["ln", link],
  ["mkdir", makeDirectories],
  ["touch", toOperands("touch", "d|date= r|reference= t=")],
  ["truncate", toOperands("edit", "s|size= r|reference=")],
  ["tee", tee],
  ["sed", (command, disk) => editInPlace(command, disk, "i|in-place=? e|expression= f|file= l|line-length=")],
  ["perl", (command, disk) => editInPlace(command, disk, "i=? e|E= M=? I=?")],
]);

export function isFileProgram({ program }: Command): boolean {
  return FILE_PROGRAMS.has(program) || program === "find";
}

/** Undefined for `find`, which find.ts follows, and for what is no file program. */
export function activityOf(command: Command, disk: Disk): FileActivity | undefined {
  return FILE_PROGRAMS.get(command.program)?.(command, disk);
}

export function redirectChanges({ writes, program, args, stdin, printed }: Command): FileChange[] {
  const text = writes.length === 0 ? undefined : program === "cat" && args.length === 0 ? stdin : printed?.();
  return writes.flatMap(({ path, append, stdout }): FileChange | [] => {
    if (path === undefined) return [];
    return append ? { kind: "edit", path } : { kind: "write", path, text: stdout ? text : undefined };
  });
}
