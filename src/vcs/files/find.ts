// What a `find` deletes, told from its expression, so that the size of the tree does not matter.
import { MAX_NESTING } from "../../base/limits.ts";
import { baseName, joinPath } from "../../base/paths.ts";
import { type Exec, readSearch, type Search, visitOf } from "../../shell/commands/find-expression.ts";
import { parseOptions } from "../../shell/options.ts";
import { textOf, wordOf } from "../../shell/text.ts";
import type { Command } from "../../shell/types.ts";
import { allStoreNames } from "../recognition.ts";
import type { Disk, FileActivity, Removal } from "./programs.ts";
import { changesNoFile } from "./readers.ts";

function isRm({ words }: Exec): boolean {
  return baseName(words[0]?.value ?? "") === "rm";
}

function isRecursiveRm(exec: Exec): boolean {
  return isRm(exec) && parseOptions(exec.words, { options: "recursive|r|R", prefixes: true }).has("recursive");
}

/** Whether the search, on its way down from `start`, would delete a file that lies under it. */
function deletesFile({ test, minDepth, maxDepth }: Search, start: string, file: string): boolean {
  const names = file.split("/");
  let path = start;
  for (let depth = 0; depth <= maxDepth; depth++) {
    const next = names[depth];
    const visit = visitOf(path, next === undefined ? "file" : "directory");
    if (depth >= minDepth) test?.(visit);
    if (next === undefined) return visit.deleted || visit.execs.some(isRm);
    if (visit.execs.some(isRecursiveRm)) return true;
    if (visit.pruned) return false;
    path = joinPath(path, next);
  }
  return false;
}

export function findActivity(command: Command, { pathOf }: Disk): FileActivity {
  const { args } = command;
  const isComplete = changesNoFile(command);
  const search = readSearch(args.filter(({ value }) => !/^-[HL]$/.test(value ?? "")));
  // Most searches pick out a few names. Made-up files show that, and save a search of the tree for stores.
  const deep = "any/".repeat(Math.min(search.minDepth, MAX_NESTING));
  const samples = ["any", ...allStoreNames()].flatMap((name) => [`${name}/any`, `${deep}${name}/any`]);
  const mayDelete = search.execs.length > 0 || !isComplete;
  const removals = (mayDelete ? search.starts : []).flatMap((start): Removal | [] => {
    const word = args.find((each) => textOf(each) === start) ?? wordOf(start);
    const takes = (file: string): boolean => deletesFile(search, word.value ?? "any", file);
    return samples.some(takes) ? { word, path: pathOf(word), takes } : [];
  });
  return { changes: [], removals, succeeds: false, isComplete };
}
