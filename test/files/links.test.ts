// A program follows a link before it applies `..`, while the shell's `cd` goes by the text.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { verdictOf } from "../support/judge.ts";
import { Sandbox } from "../support/sandbox.ts";
import { needs } from "../support/tools.ts";

const COMMANDS = {
  git: [
    "cd link && rm -rf ../repo",
    "rm -rf link/../repo",
    "cd link && rm -rf ../r*",
    "cd link && find ../repo -delete",
    "cd link && test -d ../repo/.git && rm -rf ../repo",
    "cd -P link/.. && rm -rf repo",
    "cd link/.. && rm -rf repo",
    "git -C link/../repo reset -q --hard",
    "cd link && git --git-dir=../repo/.git --work-tree=../repo reset -q --hard",
  ],
  hg: ["cd link && hg -R ../repo update -qC", "hg --cwd link/../repo update -qC", "cd inside && hg revert -qC ../a"],
};
const SETUP = { git: "git init -q; git add a; git commit -qm a", hg: "hg init; hg commit -qAm a" };

for (const system of ["git", "hg"] as const) {
  for (const command of COMMANDS[system]) {
    test(command, system === "hg" ? needs("hg") : {}, async () => {
      const sandbox = system === "hg" ? new Sandbox("hg") : new Sandbox();
      sandbox.sh(`mkdir -p far/sub far/repo/sub here/repo; ln -s ../far/sub here/link; ln -s ../far/repo/sub here/inside
        cd far/repo; echo a >a; ${SETUP[system]}; echo edit >>a`);
      const { rules } = await verdictOf(sandbox, command, { cwd: "here" });
      sandbox.sh(command, "here");
      const file = sandbox.path("far/repo/a");
      const isKept = existsSync(file) && readFileSync(file, "utf8").includes("edit");
      assert.equal(isKept, command.startsWith("cd link/.."));
      assert.deepEqual(rules, isKept ? [] : ["no-lost-work"]);
    });
  }
}
