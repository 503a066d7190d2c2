import type { Isolation, System } from "../system.ts";
import { openGitArchive } from "./archive/index.ts";
import { GIT_BASICS } from "./basics.ts";
import { openGit } from "./index.ts";
import { storeHolders } from "./loss/holders.ts";

function isolation(home: string): Isolation {
  const settings = "[user]\nname = Example\nemail = example@example.com\n[init]\ndefaultBranch = main\n";
  const env = { GIT_CONFIG_NOSYSTEM: "1", GIT_EDITOR: "true" };
  return { files: { [`${home}/.gitconfig`]: settings }, variablePrefix: "GIT_", env };
}

export const GIT: System = {
  ...GIT_BASICS,
  isolation,
  openForesight: openGit,
  storeHolders,
  openArchive: openGitArchive,
  starterConfig: () => ({
    plugins: [{ name: "git", purpose: "no commit or push straight onto a protected branch" }],
    sampleProgram: "git",
    sampleRule: "no-main-push",
  }),
};
