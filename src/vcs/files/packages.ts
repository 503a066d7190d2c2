// Follows npm, pnpm, yarn and bun into the scripts of a package.json.

import { quoteAll } from "../../api/text.ts";
import type { Word } from "../../api/word.ts";
import type { Machine } from "../../base/machine.ts";
import { joinPath, parentOf } from "../../base/paths.ts";
import type { Pass } from "../../engine/model.ts";
import { parseOptions } from "../../shell/options.ts";
import { textOf } from "../../shell/text.ts";
import type { Children, Command, Outcome, ScriptText } from "../../shell/types.ts";
import type { World } from "../../shell/world.ts";
import { kindAt } from "../changes.ts";
import { operandPath } from "./programs.ts";
import { readScript, runScriptFile } from "./scripts.ts";

const MAX_MANIFEST_BYTES: number = 1024 * 1024;
const MANAGERS: ReadonlySet<string | undefined> = new Set(["npm", "pnpm", "yarn", "bun"]);
const OPTIONS: string = `prefix|dir|cwd|C= ignore-scripts help|h dry-run global|g workspaces recursive|r filter|F=
  loglevel= reporter= registry= script-shell= otp= tag= access= message|m= preid=`;

const RUN: ReadonlySet<string> = new Set(["run", "run-script", "rum", "urn"]);
const SHORT_NAMES: ReadonlyMap<string, string> = new Map([
  ["t", "test"],
  ["tst", "test"],
  ["i", "install"],
  ["ci", "install"],
]);
/** The scripts that a manager's own commands run. */
const LIFECYCLES: ReadonlyMap<string, readonly string[]> = new Map([
  ["install", ["preinstall", "install", "postinstall", "prepare"]],
  ["version", ["preversion", "version", "postversion"]],
  ["pack", ["prepack", "prepare", "postpack"]],
  ["publish", ["prepublishOnly", "prepack", "prepare", "postpack", "publish", "postpublish"]],
]);
/** These are the manager's own, even where a script has the same name. */
const OWN_COMMANDS: ReadonlySet<string> = new Set([
  "add",
  "audit",
  "config",
  "create",
  "init",
  "link",
  "list",
  "outdated",
  "remove",
  "unlink",
  "update",
  "upgrade",
  "why",
]);

interface Request {
  /** The scripts to run, in order, of those that there are. */
  readonly names: readonly string[];
  /** The one that was asked for by name, and is given the arguments. */
  readonly main?: string;
  readonly args: readonly Word[];
  readonly directory: string | undefined;
}

function requestOf(command: Command, machine: Machine): Request | undefined {
  const { program } = command;
  const isNpm = program === "npm";
  // npm takes its options from anywhere before `--`. The others stop at the script's name.
  const grammar = { options: OPTIONS + (isNpm ? " workspace|w=" : ""), stopAtOperand: !isNpm };
  const options = parseOptions(command.args, grammar);
  const isRun = RUN.has(options.operands[0]?.value ?? "");
  const later = isRun && !isNpm ? parseOptions(options.operands.slice(1), grammar) : undefined;
  options.given.push(...(later?.given ?? []));
  const [first, ...rest] = later?.operands ?? options.operands.slice(Number(isRun));
  if (first?.value === undefined || options.has("help", "global", "workspaces", "recursive", "filter"))
    return undefined;
  const place = options.value("workspace") ?? options.value("prefix");
  const directory = place ? operandPath(place, command, machine) : command.cwd;
  const name = isRun ? first.value : (SHORT_NAMES.get(first.value) ?? first.value);
  const lifecycle = isRun ? undefined : LIFECYCLES.get(name);
  if (lifecycle) {
    // `npm install NAME` leaves the project's own scripts alone, and a bare `npm version` only prints.
    const hasOperand = rest.some(({ value }) => !value?.startsWith("-"));
    const isIdle = name === "install" ? hasOperand : name === "version" && isNpm && !hasOperand;
    return isIdle || options.has("ignore-scripts") ? undefined : { names: lifecycle, args: [], directory };
  }
  const isOwn = isNpm
    ? !["test", "start", "stop", "restart"].includes(name)
    : OWN_COMMANDS.has(name) || (program === "bun" && (name === "test" || name === "build"));
  if (!isRun && isOwn) return undefined;
  const names = options.has("ignore-scripts") ? [name] : [`pre${name}`, name, `post${name}`];
  const dropsDashes = !isNpm && program !== "pnpm" && rest[0]?.value === "--";
  return { names, main: name, args: rest.slice(Number(dropsDashes)), directory };
}

interface Manifest extends Pick<ScriptText, "file"> {
  readonly directory: string;
  readonly scripts: Readonly<Record<string, unknown>>;
}

function manifestAround(start: string, world: World, pass: Pass): Manifest | undefined {
  let directory: string | undefined = kindAt(start, world, pass.machine) ? start : undefined;
  while (directory && !kindAt(joinPath(directory, "package.json"), world, pass.machine))
    directory = parentOf(directory);
  const found = directory && readScript(joinPath(directory, "package.json"), world, pass, MAX_MANIFEST_BYTES);
  if (!directory || !found) return undefined;
  try {
    return { directory, file: found.file, scripts: Object(JSON.parse(found.text.trim())?.scripts) };
  } catch {
    // The manager runs nothing either.
    return undefined;
  }
}

function runPackageScripts(command: Command, world: World, children: Children, pass: Pass): Outcome | undefined {
  const request = requestOf(command, pass.machine);
  const manifest = request?.directory && manifestAround(request.directory, world, pass);
  if (!manifest || (request.main !== undefined && typeof manifest.scripts[request.main] !== "string")) return undefined;
  const { directory: cwd, scripts } = manifest;
  // Yarn has run no `pre` and `post` scripts since version 2, which is the one that has this file.
  const runsOnlyMain = command.program === "yarn" && kindAt(joinPath(cwd, ".yarnrc.yml"), world, pass.machine);
  let ok: readonly World[] = [world];
  const failed: World[] = [];
  for (const name of runsOnlyMain && request.main ? [request.main] : request.names) {
    const text = scripts[name];
    if (typeof text !== "string") continue;
    const line = name === request.main ? `${text} ${quoteAll(request.args.map(textOf))}` : text;
    const file = { name: `the script "${name}" of ${manifest.file?.name ?? "package.json"}`, hasLines: false };
    const outcomes = ok.map((start) => children.script(line, start, { cwd, file }));
    ok = outcomes.flatMap((outcome) => outcome.ok);
    failed.push(...outcomes.flatMap((outcome) => outcome.failed));
  }
  return { ok, failed };
}

/** Undefined unless the command runs a script, of a package or in a file, whose text can be had. */
export function runScripts(command: Command, world: World, children: Children, pass: Pass): Outcome | undefined {
  return (MANAGERS.has(command.program) ? runPackageScripts : runScriptFile)(command, world, children, pass);
}
