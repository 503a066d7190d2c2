// Says what an isolated copy alone holds, and takes it away without losing any of that.
import { readdirSync, rmSync } from "node:fs";
import type { Stake } from "../../api/effects.ts";
import { bytesOf, pathFromLatin1 } from "../../base/names.ts";
import { isWithin, joinPath, relativePath } from "../../base/paths.ts";
import { isVacant } from "../../checkpoint/disk.ts";
import { saveStakes } from "../../checkpoint/rescue/save-stakes.ts";
import { type Surroundings, withMachine } from "../../checkpoint/tree.ts";
import { ownCommand } from "../../checkpoint/undo/command.ts";
import { ignoringFailure } from "../../state/layout.ts";
import type { Inventory } from "../../vcs/archive.ts";
import { physicalPath } from "../../vcs/discovery.ts";
import { isStoreName } from "../../vcs/recognition.ts";
import { ALL_SYSTEMS } from "../../vcs/systems.ts";
import { type Asked, changeOf, inventoryOf, type Opened, type Status, withCopyAround } from "./describe.ts";
import { inTurn, isStanding } from "./isolate.ts";
import { type Made, readRecord, recordFile } from "./records.ts";

interface Named extends Asked {
  readonly name: string;
}

export interface ReleaseRequest extends Named {
  /** The person chose to lose what the copy holds. */
  readonly isDiscard: boolean;
  readonly reason: string;
}

export type Released = { readonly isReleased: true; readonly note?: string } | { readonly kept: string };

/** An inventory does not look inside build folders, nor at a store beside the copy's own. Those hold commits too. */
function otherRepositoriesIn({ root, owner, machine }: Opened): string[] {
  const found: string[] = [];
  const waiting = [root];
  for (const folder of waiting) {
    machine.checkDeadline();
    const entries = readdirSync(bytesOf(folder), { withFileTypes: true, encoding: "latin1" });
    const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => pathFromLatin1(name));
    if (folder !== root && names.some(isStoreName)) {
      found.push(folder);
      continue;
    }
    for (const name of names) (isStoreName(name) ? found : waiting).push(joinPath(folder, name));
  }
  return found.filter((path) => path !== owner.store).map((path) => relativePath(root, path));
}

function holdingsOf(opened: Opened): Inventory {
  const { marks, files, ...rest } = inventoryOf(opened);
  const repositories = otherRepositoriesIn(opened);
  return {
    ...rest,
    marks: marks.filter(({ kind }) => kind === "parked"),
    files: [
      ...files.filter(({ path }) => !repositories.some((repository) => isWithin(repository, path))),
      ...repositories.map((path) => ({ path, state: "untracked" as const })),
    ],
  };
}

function stakesOf(opened: Opened): Stake[] {
  const { root } = opened;
  const { files, marks } = holdingsOf(opened);
  const committed = (): undefined => undefined;
  return [
    ...files.map(({ path, state }): Stake => {
      return {
        kind: "file",
        root,
        path: joinPath(root, path),
        state: state === "deleted" ? "modified" : state,
        committed,
      };
    }),
    ...marks.map(({ name, label }): Stake => ({ kind: "parked", root, name, label })),
  ];
}

function recordOf({ path, name }: Named, surroundings: Surroundings): Made | undefined {
  const made = readRecord(withMachine(surroundings, (machine) => physicalPath(path, machine)));
  return made?.name === name ? made : undefined;
}

function withStanding<Answer>(made: Made, surroundings: Surroundings, work: (opened: Opened) => Answer): Answer {
  const isOurs = withMachine(surroundings, (machine) => isStanding(made, machine));
  const answer = isOurs ? withCopyAround(made, surroundings, work) : null;
  if (answer === null) throw new Error(`${made.path} is no longer a working copy of ${made.mainRoot}`);
  return answer;
}

/** All that would go with the folder. Commits would not: they are in the shared store. Null unless we made it. */
export function holdings(named: Named, surroundings: Surroundings): Status | null {
  const made = recordOf(named, surroundings);
  if (!made) return null;
  if (isVacant(made.path)) return { changes: [], unpublished: 0, revision: made.revision };
  return withStanding(made, surroundings, (opened) => {
    const { files, marks, head } = holdingsOf(opened);
    return { changes: files.map((file) => changeOf(file, opened)), unpublished: marks.length, revision: head.commit };
  });
}

function remove(made: Made, { isDiscard, reason }: ReleaseRequest, surroundings: Surroundings): Released {
  const stakes = isVacant(made.path) ? [] : withStanding(made, surroundings, stakesOf);
  if (stakes.length > 0 && !isDiscard) return { kept: "it holds work that exists nowhere else" };
  const occasion = { cwd: made.mainRoot, command: `discard the working copy ${made.name}`, reason };
  const saved = stakes.length > 0 ? saveStakes(stakes, occasion, surroundings) : undefined;
  rmSync(made.path, { recursive: true, force: true });
  // The folder has gone, so the host must hear of the rescue copy whatever happens here.
  ignoringFailure(() => {
    withCopyAround({ path: made.mainRoot }, surroundings, ({ copies, machine }) => copies.forget(made, machine));
    rmSync(recordFile(made.path));
  });
  const command = saved && ownCommand(surroundings.env, "rescue", "restore", saved.id);
  return { isReleased: true, note: command && `To bring its work back: ${command}` };
}

/** Null unless we made it. Throws, and leaves it as it is, if its work cannot be read or saved. */
export function release(request: ReleaseRequest, surroundings: Surroundings): Released | null {
  const made = recordOf(request, surroundings);
  const isOfOurs = ALL_SYSTEMS.some(({ workingCopies }) => workingCopies && workingCopies.vcs === request.vcs);
  if (!made) return isOfOurs && isVacant(request.path) ? { isReleased: true } : null;
  return withMachine(surroundings, (machine) => inTurn(made, machine, () => remove(made, request, surroundings)));
}
