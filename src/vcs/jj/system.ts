import { printable } from "../../api/text.ts";
import type { Machine } from "../../base/machine.ts";
import type { Owner } from "../discovery.ts";
import type { Isolation, System } from "../system.ts";
import { openJjArchive } from "./archive/index.ts";
import { hasLostCommits, Workspace } from "./archive/workspace.ts";
import { JJ_BASICS } from "./basics.ts";
import { openJj } from "./index.ts";
import { isColocated, mainRootOf } from "./location.ts";
import { JJ_WORKING_COPIES } from "./working-copy.ts";

function orientation({ root }: Owner, machine: Machine): string {
  const git = isColocated(root, machine) ? "git can read it, but change it with `jj`." : "Use `jj`, not `git`.";
  const main = mainRootOf(root, machine);
  return [
    `This is a Jujutsu workspace, at ${printable(root)}. ${git}`,
    main &&
      `It shares its commits and its operation log with ${printable(main)}, so \`jj undo\` can undo others' work.`,
    "Every edit is part of the commit `@` at once. Always give `-m`, and move a bookmark before you push it.",
    "Load the skill before the task: jujutsu-basics (inspect, commit, push, git equivalents), " +
      "jujutsu-stacks-and-recovery (rewrite, conflicts, undo).",
  ]
    .filter(Boolean)
    .join("\n");
}

function isolation(home: string): Isolation {
  const file = `${home}/.jjconfig.toml`;
  const settings = '[user]\nname = "Example"\nemail = "example@example.com"\n';
  return { files: { [file]: settings }, variablePrefix: "JJ_", env: { JJ_CONFIG: file } };
}

export const JJ: System = {
  ...JJ_BASICS,
  hasLostHistory: hasLostCommits,
  isolation,
  openForesight: openJj,
  openArchive: openJjArchive,
  storeHolders: ({ root }, machine, settings) => new Workspace(root, machine, settings).holders(),
  orientation,
  skill: "jujutsu-basics",
  starterConfig: () => ({
    plugins: [{ name: "jj", purpose: "no push to trunk, and no change made with git" }],
    sampleProgram: "jj",
    sampleRule: "no-trunk-push",
  }),
  workingCopies: JJ_WORKING_COPIES,
};
