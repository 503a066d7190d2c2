// Lets a call be judged together with those that may be running at the same moment.
import type { Call } from "../api/context.ts";
import type { Machine } from "../base/machine.ts";
import type { Step } from "../engine/step.ts";
import { World } from "../shell/world.ts";
import { ignoringFailure } from "../state/layout.ts";
import type { RunningMark } from "../state/running.ts";
import { locate, sharedRootOf } from "../vcs/recognition.ts";
import { vcsScriptOf } from "./summary.ts";

function repositoriesOf(steps: readonly Step[], machine: Machine): string[] {
  const roots = [...new Set(steps.flatMap(({ cwd }) => cwd ?? []))].flatMap(
    (cwd) => ignoringFailure(() => locate(cwd, World.initial, machine))?.root ?? [],
  );
  return [...new Set(roots.map((root) => sharedRootOf(root, machine) ?? root))];
}

/**
 * A call makes itself known before it looks for others, so of two that start together at least one sees the other.
 * With no `mark` of its own it only looks.
 */
export function overlapping(
  mark: RunningMark,
  isMarked: boolean,
  machine: Machine,
): (steps: readonly Step[]) => Call[] {
  return (steps) => {
    const repositories = repositoriesOf(steps, machine);
    const command = vcsScriptOf(steps);
    const cwd = steps[0]?.call.cwd;
    if (isMarked && command && cwd) mark.set({ calls: [{ tool: "bash", cwd, command }], repositories });
    return mark.othersIn(repositories);
  };
}
