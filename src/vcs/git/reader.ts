// The git commands that change no file.
import type { Machine } from "../../base/machine.ts";
import type { Command } from "../../shell/types.ts";
import type { World } from "../../shell/world.ts";
import { lacksOptions } from "../files/readers.ts";
import type { Reader } from "../system.ts";
import { isReadOnly } from "./classify.ts";
import { type GitCommand, readGitCommand, readingOf } from "./invocation.ts";

/** They leave the repository alone, but write files or start other programs. */
const WRITE_ELSEWHERE: ReadonlySet<string> = new Set([
  "archive",
  "bugreport",
  "diagnose",
  "difftool",
  "fast-export",
  "format-patch",
]);
const WRITING_OPTIONS: string = "output=? ext-diff=? open-files-in-pager|O=? lost-found=? upload-pack=? exec=?";

/** A setting can name a program to start, such as `diff.external`. */
function isHarmless(setting: string | undefined): boolean {
  return /^(?:color\.[\w.]+=|core\.quotepath=|core\.pager=(?:cat)?$)/i.test(setting ?? "");
}

function writesNothing(git: GitCommand): boolean {
  const { subcommand, shellAlias, globals, args } = git;
  if (subcommand === undefined || shellAlias !== undefined || WRITE_ELSEWHERE.has(subcommand) || !isReadOnly(git))
    return false;
  if (globals.has("exec-path", "config-env") || !globals.values("c").every(({ value }) => isHarmless(value)))
    return false;
  const isShortUploadPack = subcommand === "ls-remote" && !lacksOptions(args, "u=?");
  return !isShortUploadPack && lacksOptions(args, WRITING_OPTIONS);
}

export function asReader(command: Command, world: World, machine: Machine): Reader | undefined {
  const git = readGitCommand(command, world, machine);
  return writesNothing(git) ? { reading: readingOf(git), directory: git.directory } : undefined;
}
