// jj, as a system that the guard can predict. Only a command that could harm is rehearsed.
import type { Effect, EffectKind } from "../../api/effects.ts";
import type { Word } from "../../api/word.ts";
import { hasWildcard } from "../../base/glob.ts";
import { baseName, isWithin, resolvePath } from "../../base/paths.ts";
import { Unknowable } from "../../base/unknown.ts";
import type { Pass } from "../../engine/model.ts";
import type { Children, Command } from "../../shell/types.ts";
import type { World } from "../../shell/world.ts";
import { losesWork } from "../../work/loss.ts";
import { changeCount, kindAt, withChanges } from "../changes.ts";
import { physicalPath } from "../discovery.ts";
import type { Foresight, FromWords, Neighbours, SystemPrediction } from "../system.ts";
import { editorEffects, opensDiffEditor } from "./editors.ts";
import { isRevising } from "./grammar.ts";
import { asGuest } from "./guest.ts";
import { type JjCommand, onlyReads, readingOf, readJjCommand } from "./invocation.ts";
import { isColocated, locateJj, repoFolderOf } from "./location.ts";
import { fileLosses, harmsOf, stagedLosses } from "./losses.ts";
import { pushEffects } from "./push.ts";
import { Stage } from "./rehearsal.ts";
import { repositoryOf } from "./repository.ts";
import { adviceOf, filesetOf, hazard, type JjStep } from "./step.ts";
import { type Turn, withTurn } from "./turns.ts";

const DISCARDING: readonly string[] = ["abandon", "restore", "undo", "redo", "operation restore", "operation revert"];
const TAKING_FILESETS: readonly string[] = ["absorb", "commit", "restore", "split", "squash"];
/** They need no workspace, and take no snapshot. */
const ANYWHERE: RegExp = /^(?:help|version|git init|git clone|config \w+|util (?!gc|snapshot).*)$/;
/** A rehearsal gives these itself. */
const OWN_OPTIONS: RegExp =
  /^(?:-R|--(?:repository|color|config|config-file|ignore-working-copy|no-pager|quiet|stdin|editor)(?:=|$))/;

/** The arguments for a rehearsal, less those that are not known. Only settings about revsets are passed on. */
function rehearsedArgs({ name, args, options }: JjCommand): { args: string[]; isComplete: boolean } {
  const valuesOf = (...names: string[]): Word[] => names.flatMap((each) => options.values(each));
  const dropped = valuesOf("repository", "color", "config", "config-file");
  const messages = valuesOf("message");
  const known: string[] = valuesOf("config").flatMap(({ value }) =>
    value?.startsWith("revset") ? `--config=${value}` : [],
  );
  let isComplete = true;
  if (options.has("stdin")) known.push("--message=text");
  for (const word of args) {
    if (dropped.includes(word) || OWN_OPTIONS.test(word.value ?? word.prefix ?? "")) continue;
    if (word.value !== undefined) known.push(word.value);
    else if (messages.includes(word) || /^(?:-m|--message=)/.test(word.prefix ?? ""))
      known.push(`${word.prefix ?? ""}text`);
    else isComplete = false;
  }
  if (name !== "git push") return { args: known, isComplete };
  // At worst, a bookmark that is not known is any of them.
  return { args: ["--dry-run", ...(isComplete ? known : ["--all"])], isComplete };
}

function turnOf(jj: JjCommand, command: Command, root: string, world: World, { machine }: Pass): Turn {
  const { name = "", options } = jj;
  const { args, isComplete } = rehearsedArgs(jj);
  const isPush = name === "git push" && !onlyReads(jj);
  // With no paths, `restore` takes every file: the worst that unknown ones can do.
  const hasWorstCase = isPush || (name === "restore" && options.given.every(({ value }) => !value || value.value));
  const canBeTried = (isRevising(name) || isPush) && !opensDiffEditor(jj) && (isComplete || hasWorstCase);
  const isWhole = options.operands.length === 0 && !options.has("revision", "from", "to", "no-edit");
  const patchPath = name === "diff" && options.has("git") && command.writes.find(({ stdout }) => stdout)?.path;
  const savesPatch = Boolean(patchPath && !isWithin(root, physicalPath(patchPath, machine)));
  const worstCase =
    name === "restore" && !isComplete
      ? args.filter((arg) => !options.operands.some(({ value }) => value === arg))
      : args;
  return {
    root,
    cwd: command.cwd === undefined ? root : physicalPath(command.cwd, machine),
    name,
    args: canBeTried ? worstCase : undefined,
    isOpaque: !onlyReads(jj) && !(canBeTried && isComplete),
    mayRewind: !isComplete && (options.has("allow-backwards") || name === "bookmark delete"),
    snapshots: !options.has("ignore-working-copy", "at-operation") && !["root", "workspace root"].includes(name),
    changeCount: changeCount(world),
    keepsFiles: (name === "new" && !options.has("no-edit")) || (isWhole && (name === "commit" || savesPatch)),
  };
}

function liftsImmutability({ options }: JjCommand): boolean {
  return options.has("ignore-immutable") || options.values("config").some(({ value }) => value?.includes("mutable"));
}

function possibleEffects(jj: JjCommand): EffectKind[] {
  if (onlyReads(jj)) return [];
  if (jj.name === "git push") return ["pushes", "sends", "rewrites-remote"];
  if (jj.name === undefined || DISCARDING.includes(jj.name)) return ["loses-work"];
  return liftsImmutability(jj) ? ["rewrites-public"] : [];
}

/** `app/[id].ts` is a glob to jj, which matches `app/i.ts` and not the file of that name. */
function globTrap(step: JjStep): Effect[] {
  const { jj, command, world, turn, stage } = step;
  const pathOf = ({ value = "" }: Word): string => resolvePath(turn.cwd, value);
  const isMistaken = (word: Word): boolean =>
    jj.options.operands.includes(word) &&
    word.value?.includes("[") === true &&
    hasWildcard(word.value) &&
    kindAt(pathOf(word), world, stage.pass.machine) !== undefined;
  if (!TAKING_FILESETS.includes(turn.name) || !command.args.some(isMistaken)) return [];
  const named = (word: Word): string => filesetOf(pathOf(word), turn.cwd).replace(/^file:/, "cwd:");
  const advice = adviceOf(
    step,
    "Name it exactly",
    command.args.map((word) => (isMistaken(word) ? named(word) : word)),
  );
  return [hazard("silent-trap", { summary: "would take a path for a glob, which does not match that path", advice })];
}

function rehearsedHarms(step: JjStep): Effect[] {
  const { jj, command, stage, turn, world } = step;
  const isRedone = turn.name === "undo" && command.site.following()[0]?.join(" ") === "jj redo";
  const mayDiscard = DISCARDING.includes(turn.name) && !isRedone;
  if (!mayDiscard && !(liftsImmutability(jj) && isRevising(turn.name))) return [];
  if (!turn.args) throw new Unknowable("some of its arguments are not known");
  const rehearsal = stage.reach(turn.root, world);
  return rehearsal.play(turn, world)?.status === 0 ? harmsOf(step, rehearsal, mayDiscard) : [];
}

/** jj writes git's index before it records an operation, so a newer index is git's doing. */
function mayHaveStaged({ turn, stage, world }: JjStep): boolean {
  const { machine } = stage.pass;
  const { root } = turn;
  if (!isRevising(turn.name) || !isColocated(root, machine) || stage.turnsAt(root, world).some(({ args }) => args))
    return false;
  const timeOf = (path: string): number => machine.info(path)?.modified ?? 0;
  return timeOf(`${root}/.git/index`) > timeOf(`${repoFolderOf(root, machine)}/op_heads/heads`);
}

function effectsOf(step: JjStep): Effect[] {
  const { jj, turn } = step;
  if (onlyReads(jj)) return [];
  if (turn.name === "git push") return pushEffects(step);
  if (turn.name === "operation abandon") {
    const notes = ["What only those operations hold can then never be brought back."];
    return [hazard("drops-undo", { summary: "would discard operations from jj's log", notes })];
  }
  const stops = [...editorEffects(step), ...globTrap(step)];
  if (stops.length > 0) return stops;
  return [...recordings(step), ...rehearsedHarms(step), ...(mayHaveStaged(step) ? stagedLosses(step) : [])];
}

/** jj has taken the files in by then, at its first snapshot, so only the message is told. */
function recordings({ jj, command, turn: { name, root } }: JjStep): Effect[] {
  if (name !== "commit" && name !== "describe") return [];
  const texts = jj.options.has("stdin") ? [command.stdin] : jj.options.values("message").map(({ value }) => value);
  const given = texts.length > 0 && !texts.includes(undefined) ? texts.join("\n\n") : undefined;
  const unknowable = (): never => {
    throw new Unknowable("what it records is not known");
  };
  const records: Effect = {
    kind: "records",
    system: "jj",
    root,
    as: name === "commit" ? "commit" : "amend",
    isCertain: false,
    message: () => (texts.includes(undefined) ? unknowable() : given),
    files: unknowable,
    without: () => undefined,
  };
  return name === "commit" ? [{ kind: "commits", system: "jj", root, message: given }, records] : [records];
}

function creation({ name, options }: JjCommand, { cwd }: Command, world: World, { machine }: Pass): SystemPrediction {
  const cloned = name === "git clone";
  const [first, second] = options.operands;
  const implied = cloned ? first?.value && baseName(first.value.replace(/(\.git)?\/*$/, "")) : ".";
  const named = cloned ? second : first;
  const path = named ? named.value : implied;
  if (cwd === undefined || !path) return { ok: [world], failed: [world] };
  const root = physicalPath(resolvePath(cwd, path), machine);
  const store = `${root}/.jj`;
  const made = withChanges(world, [
    { kind: "directory", path: root, opaque: cloned },
    { kind: "directory", path: store },
  ]);
  return { ok: [made], failed: [world], effects: [{ kind: "creates-repository", root, store, cloned }] };
}

export function openJj(pass: Pass, neighbours: Neighbours): Foresight {
  const { machine } = pass;
  const stage = new Stage(pass);
  const read = (command: Command, world: World): JjCommand =>
    readJjCommand(command, world, machine, () => pass.requireDetail());

  function describe(jj: JjCommand, world: World): Pick<FromWords, "reading" | "mutates" | "repository"> {
    const repository = (): ReturnType<typeof repositoryOf> | undefined => {
      if (jj.directory === undefined) throw new Unknowable("the directory that it runs in is not known");
      const location = locateJj(jj.directory, world, machine);
      return location && repositoryOf(location.root, world, stage);
    };
    return { reading: readingOf(jj), mutates: !onlyReads(jj), repository };
  }

  function inWorkspace(jj: JjCommand, command: Command, world: World, children: Children): SystemPrediction {
    const { name, directory, options } = jj;
    const unchanged = { ok: [world], failed: [world] };
    if (name === "util exec") return children.command(options.operands, world, { cwd: command.cwd });
    if (name === "git init" || name === "git clone") return creation(jj, command, world, pass);
    if (name !== "config edit" && ANYWHERE.test(name ?? "")) return unchanged;
    if (name === undefined) throw new Unknowable("its subcommand is not known");
    if (directory === undefined) throw new Unknowable("the directory that it runs in is not known");
    const misdirected =
      name === "config edit" ? undefined : neighbours.objector(directory, world, { onlyReads: onlyReads(jj) });
    if (misdirected) return { ...unchanged, misdirected };
    const root = locateJj(directory, world, machine)?.root ?? (name === "config edit" ? directory : undefined);
    if (root === undefined) return unchanged;
    const turn = turnOf(jj, command, root, world, pass);
    const step: JjStep = { jj, command, world, turn, stage };
    const output = (): string | undefined => printedLog(step);
    // Whether it fails is found out only if a later command is rehearsed, so one world stands for both endings.
    const ends = [withTurn(world, turn)];
    return { ok: ends, failed: ends, effects: effectsOf(step), output };
  }

  return {
    predict(command, world, children) {
      const jj = read(command, world);
      return { ...inWorkspace(jj, command, world, children), ...describe(jj, world) };
    },
    fromWords(command, world) {
      const jj = pass.detailed ? read(command, world) : readJjCommand(command, world, machine);
      return { ...describe(jj, world), might: possibleEffects(jj), notes: ["Write its arguments out."] };
    },
    receive: (command, effects, { root }, world) =>
      isColocated(root, machine) ? asGuest(command, effects, root, world, stage) : effects,
    overwrite(path, { root }, _, world) {
      const stakes = fileLosses(root, path, false, world, stage).map(({ stake }) => stake);
      return stakes.length > 0 ? [losesWork({ stakes }, pass)] : [];
    },
    removeTree({ root }, world) {
      const stakes = fileLosses(root, root, true, world, stage).map(({ stake }) => stake);
      return stakes.length > 0 ? [losesWork({ stakes }, pass)] : [];
    },
    repository: ({ root }, world) => repositoryOf(root, world, stage),
  };
}

/** What `jj log -T` prints, so that `jj abandon $(jj log ...)` can be judged. */
function printedLog({ jj, stage, turn, world }: JjStep): string | undefined {
  const { args, isComplete } = rehearsedArgs(jj);
  const isPlain = jj.options.given.every(({ name }) => ["revision", "template", "no-graph", "limit"].includes(name));
  if (turn.name !== "log" || !isComplete || !isPlain || jj.options.unrecognized.length > 0) return undefined;
  const result = stage.reach(turn.root, world).play({ ...turn, args }, world);
  return result?.status === 0 ? result.stdout.toString() : undefined;
}
