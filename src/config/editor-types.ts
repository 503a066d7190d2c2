// Types for an editor in a project. They are kept in the repository's store: npm prunes a link in node_modules that
// package.json does not list, and anywhere else a path of this machine could be committed.
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import manifest from "../../package.json" with { type: "json" };
import { installationRoot } from "../base/installation.ts";
import { LocalMachine } from "../base/local-machine.ts";
import type { Environment, Machine } from "../base/machine.ts";
import { relativePath } from "../base/paths.ts";
import { World } from "../shell/world.ts";
import { ignoringFailure } from "../state/layout.ts";
import type { Location } from "../vcs/discovery.ts";
import { repositoryRootedAt } from "../vcs/recognition.ts";
import { PUBLIC_MODULES } from "./modules.ts";
import { PROJECT_CONFIG } from "./projects.ts";

const DECLARATIONS: string = "vcs-steering/types.d.ts";

/** The line by which a config at the top of the working tree finds them. Undefined in a linked working tree. */
export function typesReference({ root, store }: Location, machine: Machine): string | undefined {
  if (machine.kind(store) !== "directory") return undefined;
  return `/// <reference path="${relativePath(root, `${store}/${DECLARATIONS}`)}" />`;
}

function writeTypes({ store }: Location): void {
  const modules = `${store}/vcs-steering/node_modules`;
  mkdirSync(modules, { recursive: true });
  rmSync(`${modules}/installation`, { force: true });
  // An ambient module cannot export from a path, only from a package.
  symlinkSync(installationRoot(), `${modules}/installation`, "junction");
  const declarations = [...Object.keys(PUBLIC_MODULES), "./testing"].map((subpath) => {
    const from = `from "installation${subpath.slice(1)}";`;
    const plugin = PUBLIC_MODULES[subpath]?.default ? ` export { default } ${from}` : "";
    return `declare module "${manifest.name}${subpath.slice(1)}" { export * ${from}${plugin} }\n`;
  });
  writeFileSync(`${store}/${DECLARATIONS}`, declarations.join(""));
}

/** Only where the config asks for them. A config works without them, so a failure stops nothing. */
export function refreshEditorTypes(root: string, env: Environment): void {
  ignoringFailure(() => {
    const machine = new LocalMachine(env);
    const owner = repositoryRootedAt(root, World.initial, machine);
    const config = machine.readText(`${root}/${PROJECT_CONFIG}`) ?? "";
    for (const location of owner ? [owner, ...owner.beside] : []) {
      const reference = typesReference(location, machine);
      if (reference && config.includes(reference)) writeTypes(location);
    }
  });
}
