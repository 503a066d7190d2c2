// Where the user's config is.
import { configFolder, inheritedConfigFolders } from "../base/folders.ts";
import type { Environment } from "../base/machine.ts";
import { type ConfigFile, isPresent } from "./compiled.ts";

export function defaultUserConfig(env: Environment): ConfigFile {
  return { root: configFolder(env), entry: "config.ts" };
}

export function findUserConfig(env: Environment): ConfigFile | undefined {
  const inherited = inheritedConfigFolders(env).flatMap((folder) => [
    { root: `${folder}/steering`, entry: "index.ts" },
    { root: folder, entry: "steering.ts" },
  ]);
  return [defaultUserConfig(env), ...inherited].find((file) => isPresent(`${file.root}/${file.entry}`));
}
