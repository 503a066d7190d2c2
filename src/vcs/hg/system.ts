import type { Machine } from "../../base/machine.ts";
import { joinPath } from "../../base/paths.ts";
import type { Isolation, StarterConfig, System } from "../system.ts";
import { openHgArchive } from "./archive/index.ts";
import { HG_BASICS } from "./basics.ts";
import { openHg } from "./index.ts";
import { hgOrientation } from "./orientation.ts";
import { storeHolders } from "./work/holders.ts";
import { HG_WORKING_COPIES } from "./working-copy.ts";

function starterConfig(root: string | undefined, machine: Machine): StarterConfig {
  const plugins = [{ name: "hg", purpose: "no commit on trunk, and no new named branch" }];
  if (root !== undefined && machine.kind(joinPath(root, "cmd/isurus"))) {
    plugins.push({ name: "isurus", purpose: "Isurus's house rules on commits and pushes" });
  }
  return { plugins, sampleProgram: "hg", sampleRule: "no-trunk-commit" };
}

function isolation(home: string): Isolation {
  const file = `${home}/.hgrc`;
  const settings = "[ui]\nusername = Example <example@example.com>\n";
  return { files: { [file]: settings }, variablePrefix: "HG", env: { HGRCPATH: file } };
}

export const HG: System = {
  ...HG_BASICS,
  isolation,
  openForesight: openHg,
  storeHolders,
  openArchive: openHgArchive,
  orientation: hgOrientation,
  skill: "mercurial-basics",
  workingCopies: HG_WORKING_COPIES,
  starterConfig,
};
