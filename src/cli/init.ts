import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { type Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { printable } from "../api/text.ts";
import { installationRoot } from "../base/installation.ts";
import { LocalMachine } from "../base/local-machine.ts";
import { resolvePath } from "../base/paths.ts";
import { type ConfigFile, pathOf } from "../config/compiled.ts";
import { refreshEditorTypes, typesReference } from "../config/editor-types.ts";
import { findEntry, PROJECT_CONFIG } from "../config/projects.ts";
import { defaultUserConfig, findUserConfig } from "../config/user-file.ts";
import { World } from "../shell/world.ts";
import { locate } from "../vcs/recognition.ts";
import type { System } from "../vcs/system.ts";
import { ALL_SYSTEMS, systemOf } from "../vcs/systems.ts";
import { configTemplate } from "./init-template.ts";
import { directoryOf, examples, print, UsageError } from "./support.ts";

/** With the plugins of these systems, and examples for the first. The person's own config has no root. */
function configFor(systems: readonly System[], root: string | undefined): string {
  const machine = new LocalMachine(process.env);
  const starters = systems.flatMap((system) => system.starterConfig?.(root, machine) ?? []);
  return configTemplate(starters, root === undefined);
}

function create(file: ConfigFile, existing: ConfigFile | undefined, text: string): void {
  if (existing) throw new Error(`${printable(pathOf(existing))} is there already, and was left as it is`);
  mkdirSync(file.root, { recursive: true });
  writeFileSync(pathOf(file), text, { flag: "wx" });
  print(`Wrote ${printable(pathOf(file))}`);
}

/** For an editor alone: it points the imports at this installation's types. */
function editorSettings(): string {
  const paths = Object.entries(manifest.exports).flatMap(([subpath, target]) =>
    typeof target === "string"
      ? []
      : [[manifest.name + subpath.slice(1), [resolvePath(installationRoot(), target.types)]]],
  );
  const compilerOptions = {
    strict: true,
    noEmit: true,
    target: "es2022",
    module: "preserve",
    types: [],
    paths: Object.fromEntries(paths),
  };
  return `${JSON.stringify({ compilerOptions }, null, 2)}\n`;
}

function initUser(): void {
  const file = defaultUserConfig(process.env);
  create(file, findUserConfig(process.env), configFor(ALL_SYSTEMS, undefined));
  const settings = `${file.root}/tsconfig.json`;
  if (!existsSync(settings)) writeFileSync(settings, editorSettings());
  print("It is in force now, in every repository.");
}

function initProject(directory: string): void {
  const location = locate(directory, World.initial, new LocalMachine(process.env));
  if (!location) {
    throw new UsageError(`${printable(directory)} is in no repository. For a config of your own, add --user.`);
  }
  const { root } = location;
  const entry = findEntry(root);
  const chosen = [location, ...location.beside].map(systemOf).find((system) => system.starterConfig);
  const text = configFor(chosen ? [chosen] : ALL_SYSTEMS, root);
  const reference = existsSync(`${root}/node_modules/${manifest.name}`)
    ? undefined
    : typesReference(location, new LocalMachine(process.env));
  create(
    { root, entry: PROJECT_CONFIG },
    entry ? { root, entry } : undefined,
    reference ? `${reference}\n${text}` : text,
  );
  refreshEditorTypes(root, process.env);
  print("Edit it, then put it in force:  vcs-steering trust");
}

export function register(program: Command): void {
  program
    .command("init")
    .description("write a commented config for this repository, or for yourself")
    .option("--cwd <dir>", "a directory in the repository")
    .addOption(new Option("--user", "write your own config, which applies everywhere").conflicts("cwd"))
    .addHelpText("after", examples("vcs-steering init && vcs-steering trust", "vcs-steering init --user"))
    .action((options: { cwd?: string; user?: boolean }) =>
      options.user ? initUser() : initProject(directoryOf(options.cwd)),
    );
}
