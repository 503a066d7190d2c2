import type { Command } from "commander";
import { printable, shorten } from "../api/text.ts";
import { isWithin, joinPath } from "../base/paths.ts";
import { describeAge } from "../base/time.ts";
import { copyIds, type DamagedCopy, dropCopy, isInStore, listCopies, openCopy } from "../checkpoint/rescue/copies.ts";
import type { Copy } from "../checkpoint/rescue/format.ts";
import { hasMovedTo } from "../checkpoint/rescue/moved.ts";
import { restoreCopy } from "../checkpoint/rescue/restore.ts";
import { sweepStore } from "../checkpoint/store/expiry.ts";
import { someOf } from "../checkpoint/take/gaps.ts";
import { withMachine } from "../checkpoint/tree.ts";
import { physicalPath } from "../vcs/discovery.ts";
import {
  absolutePaths,
  describeOutcomes,
  findHere,
  type Here,
  progressReporter,
  shown,
  totalsOf,
  typed,
} from "./restoring.ts";
import { colour, directoryOf, examples, print, printJson, UsageError } from "./support.ts";
import { localTime } from "./time.ts";

interface Item {
  readonly kind: string;
  /** An absolute path, or a label. */
  readonly name: string;
}

/** What the person types is only ever compared with the ids that exist. */
function knownId(id: string): string {
  if (copyIds(process.env).includes(id)) return id;
  throw new UsageError(`there is no rescue copy "${printable(id)}". \`vcs-steering rescue list --all\` shows them`);
}

function itemsOf(copy: Copy): Item[] {
  const loose = copy.files.filter(({ path }) => !isInStore(path, copy));
  return [
    ...copy.stores.map((name) => ({ kind: "store", name })),
    ...loose.map(({ path, content }) => ({ kind: content === "absent" ? "deletion" : "file", name: path })),
    ...copy.trees.flatMap(({ location, marks, staged }) => [
      ...marks.map(({ kind, label }) => ({ kind: kind === "parked" ? "parked" : "history", name: label })),
      ...staged.map(({ path }) => ({ kind: "staged", name: joinPath(location.root, path) })),
    ]),
  ];
}

/** In no repository, the copies of whatever lay under this directory, or where it is. */
function isOfHere(copy: Copy, { root, cwd, surroundings }: Here): boolean {
  const roots = copy.trees.map(({ location }) => location.root);
  const places = [copy.cwd, ...roots, ...copy.stores, ...copy.files.map(({ path }) => path)];
  if (root === undefined)
    return places.some((place) => isWithin(cwd, place)) || roots.some((each) => isWithin(each, cwd));
  const isInNested = roots.length > 0 && roots.every((each) => each !== root && isWithin(each, copy.cwd));
  return (!isInNested && places.some((place) => isWithin(root, place))) || hasMovedTo(root, copy, surroundings);
}

function copiesOf(here: Here, isAll: boolean): (Copy | DamagedCopy)[] {
  return listCopies(process.env).filter((copy) => isAll || "problem" in copy || isOfHere(copy, here));
}

function describeCopy(copy: Copy | DamagedCopy, here: Here): string {
  if ("problem" in copy) return `${colour.yellow(copy.id)}  cannot be opened: ${printable(copy.problem)}`;
  const names = [...new Set(itemsOf(copy).map(({ name }) => shown(name, here)))];
  return [
    `${colour.yellow(copy.id)}  ${describeAge(Date.parse(copy.time))}  ${printable(shorten(copy.command, 100))}`,
    ...(isWithin(here.root ?? "\0", copy.cwd) ? [] : [`    in ${printable(copy.cwd)}`]),
    `    ${copy.holds}: ${someOf(names)}`,
  ].join("\n");
}

function asJson(copy: Copy | DamagedCopy): object {
  if ("problem" in copy) return copy;
  const { version, id, time, cwd, command, reason, holds, bytes } = copy;
  return { version, id, time, cwd, command, reason, holds, bytes, items: itemsOf(copy) };
}

function describeCopies(copies: readonly (Copy | DamagedCopy)[], here: Here): string {
  const newest = copies.find((copy) => !("problem" in copy));
  const elsewhere = copyIds(process.env).length - copies.length;
  const lines = [
    copies.map((copy) => describeCopy(copy, here)).join("\n") ||
      `There are no rescue copies${elsewhere > 0 ? " of this repository" : ""}.`,
    elsewhere > 0 && `For the ${elsewhere} made elsewhere:  ${typed("rescue", "list", "--all")}`,
    newest && `To bring back the newest:  ${typed("rescue", "restore", newest.id)}`,
  ];
  return lines.filter(Boolean).join("\n");
}

function list({ json, all = false }: { readonly json?: boolean; readonly all?: boolean }): void {
  const here = findHere();
  const copies = copiesOf(here, all || here.root === undefined);
  if (json) printJson(copies.map(asJson));
  else print(describeCopies(copies, here));
}

function show(id: string): void {
  const here = findHere();
  const copy = openCopy(process.env, knownId(id));
  const items = itemsOf(copy).map(({ kind, name }) => `  ${kind.padEnd(8)} ${shown(name, here)}`);
  print(
    `${describeCopy(copy, here)}\n    made ${localTime(copy.time)}: ${printable(copy.reason)}\n\n${items.join("\n")}\n`,
  );
  print(`To bring it back, whole or with the paths that you add:  ${typed("rescue", "restore", id)}`);
}

function newestHolding(paths: readonly string[], here: Here): string {
  const holds = (copy: Copy): boolean =>
    paths.length === 0 || itemsOf(copy).some(({ name }) => paths.some((path) => isWithin(path, name)));
  const newest = copiesOf(here, false).find(
    (copy) => !("problem" in copy) && (holds(copy) || (here.root && hasMovedTo(here.root, copy, here.surroundings))),
  );
  if (!newest)
    throw new Error(
      "there is no such rescue copy of this repository. `vcs-steering rescue list --all` shows the others",
    );
  return newest.id;
}

/** A restore writes through no link, so one that the person names is resolved first. */
function physicalDirectory(given: string, { surroundings }: Here): string {
  return withMachine(surroundings, (machine) => physicalPath(directoryOf(given), machine));
}

function restore(words: readonly string[], options: { readonly into?: string; readonly json?: boolean }): void {
  const here = findHere();
  const { root, surroundings } = here;
  const [first] = words;
  const hasId = first !== undefined && (first === "" || /^\d{8}-/.test(first));
  const paths = absolutePaths(words.slice(hasId ? 1 : 0), here);
  const id = hasId ? knownId(first) : newestHolding(paths, here);
  const hasMoved = root !== undefined && hasMovedTo(root, openCopy(process.env, id), surroundings);
  const named = options.into === undefined ? undefined : physicalDirectory(options.into, here);
  const into = named ?? (hasMoved ? root : undefined);
  const outcomes = restoreCopy(id, { paths, into, onProgress: progressReporter() }, surroundings);
  if (paths.length > 0 && outcomes.length === 0)
    throw new Error(`the copy holds no such file. \`vcs-steering rescue show ${id}\` lists them`);
  if (outcomes.some(({ status }) => status === "failed")) process.exitCode = 1;
  const last = `${totalsOf(outcomes) || "Nothing was missing"}. The copy stays until:  ${typed("rescue", "drop", id)}`;
  if (options.json) printJson({ id, outcomes });
  else print([...describeOutcomes(outcomes, here), last].join("\n"));
}

function drop(ids: readonly string[]): void {
  for (const id of new Set(ids.map(knownId))) dropCopy(process.env, id);
  sweepStore(findHere().store);
  print(`Dropped ${ids.join(", ")}.`);
}

export function register(program: Command): void {
  const rescue = program
    .command("rescue")
    .description("list and bring back lost work, which is kept until you drop it")
    .addHelpText(
      "after",
      examples(
        "vcs-steering rescue list",
        "vcs-steering rescue restore                         the newest copy of this repository",
        "vcs-steering rescue restore 20300131-090000-k3v9x notes.md",
      ),
    );
  rescue
    .command("list", { isDefault: true })
    .description("list this repository's copies, newest first")
    .option("--all", "those of every repository")
    .option("--json", "print an array")
    // A mistyped subcommand arrives here, as an argument.
    .showHelpAfterError("(The subcommands are list, show, restore and drop.)")
    .action(list);
  rescue.command("show").description("list what a copy holds").argument("<id>").action(show);
  rescue
    .command("restore")
    .description("bring a copy back. Newer work is never overwritten: the rescued version is put beside it")
    .usage("[options] [id] [path...]")
    .argument("[id-or-path...]", "by default the newest copy of this repository, and all that it holds")
    .option("--into <directory>", "the top of the repository, if it is no longer where it was")
    .option("--json", "print { id, outcomes }")
    .addHelpText("after", "\nExit status: 0 when everything is back, in its place or beside it, and 1 otherwise.")
    .action(restore);
  rescue.command("drop").description("delete copies for good").argument("<id...>").action(drop);
}
