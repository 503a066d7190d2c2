// Which handler follows each command.
import type { Operation } from "../disk.ts";
import type { HgCommand } from "../invocation.ts";
import type { HgStep } from "../model/step.ts";
import { onlyReads } from "../reader.ts";
import { chainsawUpdate, debugLocks, deletePatches, moveInQueue, narrow, obscure } from "./admin.ts";
import { backout, commit, graft, importPatch, tag } from "./commit.ts";
import { add, catToFile, copy, purge, remove } from "./files.ts";
import { abandon, merge, resolve, resume } from "./merge.ts";
import { bookmark, branch, topic } from "./names.ts";
import { push } from "./push.ts";
import { revert } from "./revert.ts";
import { absorb, histedit, rearrange, rebase, unamend, uncommit } from "./rewrite.ts";
import { exportToFile, savePatch } from "./saving.ts";
import { shelve, unshelve } from "./shelve.ts";
import { censor, debugObsolete, phase, prune, rollback, strip } from "./strip.ts";
import { pull, update, wander } from "./update.ts";

export type Handler = (step: HgStep) => void;

const HANDLERS: ReadonlyMap<string | undefined, Handler> = new Map(
  Object.entries({
    abort: abandon,
    absorb,
    add,
    addremove: add,
    "admin::chainsaw-update": chainsawUpdate,
    amend: (step: HgStep) => (step.options.has("extract") ? uncommit(step) : commit(step)),
    backout,
    bisect: wander,
    bookmarks: bookmark,
    branch,
    censor,
    commit,
    continue: resume,
    copy,
    debugbuilddag: unmodelled,
    debuglocks: debugLocks,
    debugobsolete: debugObsolete,
    debugrebuilddirstate: obscure,
    debugsetparents: obscure,
    debugsparse: unmodelled,
    evolve: rearrange,
    fixup: rearrange,
    fold: rearrange,
    forget: remove,
    graft,
    histedit,
    import: importPatch,
    merge,
    metaedit: rearrange,
    next: wander,
    phase,
    pick: rearrange,
    previous: wander,
    prune,
    pull,
    purge,
    push,
    qdelete: deletePatches,
    qgoto: moveInQueue,
    qnew: obscure,
    qpop: moveInQueue,
    qpush: moveInQueue,
    qqueue: deletePatches,
    qrefresh: obscure,
    rebase,
    remove,
    rename: copy,
    resolve,
    revert,
    rewind: rearrange,
    rollback,
    shelve,
    split: rearrange,
    strip,
    tag,
    topics: topic,
    touch: rearrange,
    tracked: narrow,
    transplant: rearrange,
    unamend,
    unbundle: pull,
    uncommit,
    unshelve,
    update,
  }),
);

/** A debug command with no handler is taken to only read. */
export function leavesRepositoryAlone(hg: HgCommand): boolean {
  return onlyReads(hg) || (hg.name?.startsWith("debug") === true && !HANDLERS.has(hg.name));
}

/** For a command that only reads the repository, but whose output goes into a file. */
export function outputHandlerFor({ name, options }: HgCommand, isRedirected: boolean): Handler | undefined {
  if (name === "cat" && options.value("output")) return catToFile;
  if (name === "export" && (options.value("output")?.value ?? "-") !== "-") return exportToFile;
  return isRedirected && (name === "diff" || name === "export" || name === "shelve") ? savePatch : undefined;
}

function unmodelled(step: HgStep): void {
  step.model.isPartial = true;
  step.mayFail();
}

export function handlerFor({ name, options }: HgCommand): Handler {
  if (options.has("abort", "stop")) {
    // evolve's `next` and `fixup` stop in an operation of another name.
    return (step) => abandon(step, name === "next" || name === "fixup" ? undefined : (name as Operation));
  }
  return options.has("continue") ? resume : (HANDLERS.get(name) ?? unmodelled);
}
