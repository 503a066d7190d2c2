// git, as a system that the guard can predict.

import type { Effect } from "../../api/effects.ts";
import type { Repository } from "../../api/repository.ts";
import { UNKNOWN } from "../../base/unknown.ts";
import type { Pass } from "../../engine/model.ts";
import type { Children, Command } from "../../shell/types.ts";
import type { World } from "../../shell/world.ts";
import type { Location } from "../discovery.ts";
import { physicalPath } from "../discovery.ts";
import type { Foresight, FromWords, Neighbours, SystemPrediction } from "../system.ts";
import { isReadOnly, possibleEffects, usesRepository } from "./classify.ts";
import { unpacked } from "./commands/pipes.ts";
import { treeLosses } from "./commands/worktree.ts";
import { findLayout, type GitCommand, readGitCommand, readingOf } from "./invocation.ts";
import { judged } from "./loss/judge.ts";
import { keyOf } from "./model/edits.ts";
import { openTowards, removeFile } from "./model/folders.ts";
import { Repo, repoAt } from "./model/repo.ts";
import { Session } from "./model/session.ts";
import { predictCommand } from "./predict.ts";
import { repositoryOf } from "./repository.ts";

export function openGit(pass: Pass, neighbours: Neighbours): Foresight {
  const { machine } = pass;
  const session = new Session(pass, (name) => neighbours.isStoreName(name));

  function describe(git: GitCommand, world: World): Pick<FromWords, "reading" | "mutates" | "repository"> {
    const repository = (): Repository | undefined => {
      const layout = findLayout(git, world, machine);
      return layout && repositoryOf(new Repo(session, layout, world, git));
    };
    return { repository, reading: readingOf(git), mutates: usesRepository(git) && !isReadOnly(git) };
  }

  function predict(command: Command, world: World, children: Children): SystemPrediction {
    const git = readGitCommand(command, world, machine);
    const { repository, ...described } = describe(git, world);
    return { repository, ...predictCommand({ git, command, world, children, session, neighbours }), ...described };
  }

  function fromWords(command: Command, world: World): FromWords {
    const git = readGitCommand(command, world, machine);
    const hasDirectory = git.directory !== undefined && git.gitDir !== UNKNOWN && git.workTree !== UNKNOWN;
    const notes = hasDirectory ? [] : ["Give the directory as a literal path, as in `git -C path/to/repository`."];
    return { ...describe(git, world), might: possibleEffects(git), notes };
  }

  function overwrite(path: string, location: Location, _: Command, world: World): readonly Effect[] {
    const repo = repoAt(session, location, world);
    const key = keyOf(repo, path);
    if (key === path || repo.layout.workTree === undefined) return [];
    const after = repo.withFiles((draft) => {
      openTowards(draft, key, session);
      removeFile(draft, key);
    });
    return judged({ repo }, after, { view: { paths: [key], untracked: true } }).effects ?? [];
  }

  function unpack(command: Command, source: Command, world: World, children: Children): readonly Effect[] {
    const git = readGitCommand(source, world, machine);
    const layout =
      git.subcommand === "diff" || git.subcommand === "archive" ? findLayout(git, world, machine) : undefined;
    if (layout?.workTree === undefined) return [];
    const repo = new Repo(session, layout, world, git);
    const directory = physicalPath(git.directory ?? "", machine);
    return unpacked({ repo, command, git, options: git.options, directory, children });
  }

  return {
    predict,
    fromWords,
    overwrite,
    unpack,
    removeTree: (location, world) => treeLosses(repoAt(session, location, world)),
    repository: (location, world) => repositoryOf(repoAt(session, location, world)),
  };
}
