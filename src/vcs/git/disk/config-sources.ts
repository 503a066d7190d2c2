// Where git's settings come from, in git's order and with their includes. What is not understood here, git is asked.

import type { Environment, Machine } from "../../../base/machine.ts";
import { once } from "../../../base/once.ts";
import { expandHome, isAbsolute, isWithin, parentOf, resolvePath } from "../../../base/paths.ts";
import { findProgram, IS_WINDOWS } from "../../../base/programs.ts";
import { UNKNOWN, Unknowable, type Unknown, unlessUnknowable } from "../../../base/unknown.ts";
import { type GitRunOptions, startGit } from "../start.ts";
import { matcherOf } from "../wildcards.ts";
import { isTrue, parseConfig, parseExactly, type Setting } from "./config-file.ts";
import { isNewRepository, type Layout } from "./layout.ts";

const MAX_INCLUDE_DEPTH: number = 10;
const MAX_FILES: number = 200;
/** The exit status with which git rejects an option. */
const BAD_USAGE: number = 129;
const APPLE_TOOLS: readonly string[] = [
  "/Applications/Xcode.app/Contents/Developer",
  "/Library/Developer/CommandLineTools",
];

/** The variables that choose the files. */
export const SOURCE_VARIABLES: readonly string[] = [
  "HOME",
  "XDG_CONFIG_HOME",
  "GIT_CONFIG_GLOBAL",
  "GIT_CONFIG_SYSTEM",
  "GIT_CONFIG_NOSYSTEM",
];

/** A setting that the command itself gives, as with `-c`. */
export type GivenSetting = readonly [key: string, value: string | Unknown];

export interface Sources {
  readonly layout: Layout | undefined;
  /** `SOURCE_VARIABLES`, and `PWD`. */
  readonly env: Environment;
  readonly given?: readonly GivenSetting[];
  /** The full name of the branch, if the call has switched to it. */
  readonly branch?: string;
}

/** From the weakest to the strongest. */
export interface StoredSettings {
  /** The system's and the user's. */
  readonly user: readonly Setting[];
  /** The repository's and the working tree's. */
  readonly own: readonly Setting[];
  readonly given: readonly GivenSetting[];
  /** Those that were looked for. */
  readonly files: readonly string[];
}

export function isInclude(key: string): boolean {
  return key === "include.path" || (key.startsWith("includeif.") && key.endsWith(".path"));
}

export function userFolder(machine: Machine, env: Environment = machine.env): string {
  return `${env.XDG_CONFIG_HOME || `${env.HOME ?? machine.home}/.config`}/git`;
}

/** Each build of git keeps its system file under its own prefix, except one in /usr. */
function systemFiles(machine: Machine): string[] {
  const exists = (path: string): boolean => unlessUnknowable(() => machine.kind(path)) === "file";
  const program = findProgram("git", machine.env, exists) ?? "/usr/bin/git";
  if (program === "/usr/bin/git" || program === "/bin/git") {
    const apple = process.platform === "darwin" ? APPLE_TOOLS.map((top) => `${top}/usr/share/git-core/gitconfig`) : [];
    return [...apple.filter(exists).slice(0, 1), "/etc/gitconfig"];
  }
  const places = ["../../etc/gitconfig", ...(IS_WINDOWS ? ["../../../etc/gitconfig"] : [])];
  const candidates = [machine.realPath(program) ?? program, program].flatMap((path) =>
    places.map((place) => resolvePath(path, place)),
  );
  return [candidates.find(exists) ?? "/etc/gitconfig"];
}

/** The working tree's file counts only where the repository's says so. */
export function ownFiles({ gitDir, commonDir }: Layout, machine: Machine): string[] {
  const shared = `${commonDir}/config`;
  if (machine.kind(`${gitDir}/config.worktree`) === undefined) return [shared];
  const isRead = isTrue(new Map(parseConfig(machine.readText(shared) ?? "")).get("extensions.worktreeconfig"));
  return isRead ? [shared, `${gitDir}/config.worktree`] : [shared];
}

/** Reads the files itself. Throws `Unknowable` at anything that it does not understand. */
class Reader {
  private readonly files: string[] = [];
  private readonly home: string;

  /** `urls` gives those of all remotes, on which an include may depend. */
  constructor(
    private readonly sources: Sources,
    private readonly machine: Machine,
    private readonly urls: () => readonly string[],
  ) {
    this.home = sources.env.HOME ?? machine.home;
  }

  read(): StoredSettings {
    const { machine, sources } = this;
    const { layout, env, given = [] } = sources;
    const { GIT_CONFIG_NOSYSTEM, GIT_CONFIG_SYSTEM, GIT_CONFIG_GLOBAL } = env;
    const system = isTrue(GIT_CONFIG_NOSYSTEM) ? [] : (GIT_CONFIG_SYSTEM ?? systemFiles(machine));
    const global = GIT_CONFIG_GLOBAL ?? [`${userFolder(machine, env)}/config`, `${this.home}/.gitconfig`];
    const own = layout && !isNewRepository(layout) ? ownFiles(layout, machine) : [];
    return {
      user: [system, global].flat().flatMap((file) => (file === "" ? [] : this.settingsIn(file, 0))),
      own: own.flatMap((file) => this.settingsIn(file, 0)),
      given: given.flatMap(([key, value]): GivenSetting[] => [
        [key, value],
        ...(value === UNKNOWN ? [] : this.includedBy([key, value], undefined, 0)),
      ]),
      files: this.files,
    };
  }

  private settingsIn(file: string, depth: number): Setting[] {
    const isPlain = isAbsolute(file) && depth <= MAX_INCLUDE_DEPTH && this.files.push(resolvePath(file)) <= MAX_FILES;
    const settings = isPlain && parseExactly(this.machine.readText(file) ?? "");
    if (!settings) throw new Unknowable(`${file} is not understood`);
    return settings.flatMap((setting) => [setting, ...this.includedBy(setting, file, depth)]);
  }

  private includedBy([key, value]: Setting, file: string | undefined, depth: number): Setting[] {
    if (!isInclude(key)) return [];
    if (key !== "include.path" && !this.holds(key.slice("includeif.".length, -".path".length), file)) return [];
    const path = this.expanded(value);
    // A `..` is left for the system to follow, since the folder may be a link.
    return this.settingsIn(isAbsolute(path) || !file ? path : `${parentOf(file)}/${path}`, depth + 1);
  }

  private expanded(path: string, home: string = this.home): string {
    if (/^(~[^/]|%\(|:\()/.test(path)) throw new Unknowable(`${path} is not understood`);
    return expandHome(path, home);
  }

  private holds(condition: string, file: string | undefined): boolean {
    const { machine, sources } = this;
    const [, kind, given = ""] = /^(gitdir|gitdir\/i|onbranch|hasconfig:remote\.\*\.url):(.*)$/s.exec(condition) ?? [];
    if (!kind) throw new Unknowable(`${condition} is not understood`);
    if (kind.startsWith("hasconfig")) return this.urls().some(matcherOf(given, true));
    if (!sources.layout) return false;
    const { gitDir } = sources.layout;
    const pattern = given.endsWith("/") ? `${given}**` : given;
    if (kind === "onbranch") {
      const branch = sources.branch ?? /^ref: (.*)/.exec(machine.readText(`${gitDir}/HEAD`) ?? "")?.[1] ?? "";
      if (branch === "refs/heads/.invalid") throw new Unknowable("the branch is in a reftable");
      return matcherOf(`refs/heads/${pattern}`, true)(branch);
    }
    const real = (path: string): string => machine.realPath(path) ?? path;
    const literally = (path: string): string => path.replace(/[*?[\\]/g, "\\$&");
    const base = pattern.startsWith("./") && file ? (parentOf(real(file)) ?? "") : "";
    if (base && kind === "gitdir" && !isWithin(base, gitDir)) return false;
    const expanded = base ? literally(base) + pattern.slice(1) : this.expanded(pattern, real(this.home));
    const fold = (text: string): string => (kind === "gitdir/i" ? text.toLowerCase() : text);
    const matches = matcherOf(fold(isAbsolute(expanded) ? expanded : `**/${expanded || "**"}`), true);
    // At the top of a working tree, git also tries the path by which the shell got there.
    const typed = `${sources.env.PWD}/.git`;
    return matches(fold(gitDir)) || (isAbsolute(typed) && real(typed) === gitDir && matches(fold(typed)));
  }
}

/** What git lists. Settings that it cannot read give nothing, and it then runs no other command either. */
export function askForSettings(machine: Machine, directory: string, options: GitRunOptions): StoredSettings {
  const args = ["config", "--list", "-z", "--show-scope"];
  const { status, stdout } = startGit(machine, directory, args, { ...options, input: undefined });
  if (status === BAD_USAGE) throw new Unknowable("git is too old to say where its settings come from");
  const user: Setting[] = [];
  const own: Setting[] = [];
  const given: Setting[] = [];
  for (const [, scope, key = "", value = "true"] of stdout.toString().matchAll(/(\w+)\0([^\n\0]*)(?:\n([^\0]*))?\0/g)) {
    (scope === "command" ? given : scope === "local" || scope === "worktree" ? own : user).push([key, value]);
  }
  return { user, own, given, files: [] };
}

function askedSettings({ layout, env, given = [] }: Sources, machine: Machine): StoredSettings {
  const known = given.filter((setting): setting is Setting => setting[1] !== UNKNOWN);
  const variables: Record<string, string | undefined> = { GIT_CONFIG_COUNT: String(known.length) };
  for (const name of [...SOURCE_VARIABLES, "PWD"]) variables[name] = env[name];
  for (const [at, [key, value]] of known.entries()) {
    variables[`GIT_CONFIG_KEY_${at}`] = key;
    variables[`GIT_CONFIG_VALUE_${at}`] = value;
  }
  const stored = layout && !isNewRepository(layout) ? layout : undefined;
  const top = stored && !stored.made && stored.gitDir === `${stored.workTree}/.git` ? stored.workTree : undefined;
  variables.GIT_DIR = top ? ".git" : ((stored?.made ? stored.commonDir : stored?.gitDir) ?? "/dev/null");
  const directory = [top, env.PWD].find((path) => path && machine.kind(path) === "directory") ?? "/";
  const asked = askForSettings(machine, directory, { env: variables });
  return { ...asked, given: [...asked.given, ...given.filter(([, value]) => value === UNKNOWN)] };
}

export function readSettings(sources: Sources, machine: Machine): StoredSettings {
  const urls = once(() => {
    const { user, own, given } = new Reader(sources, machine, () => []).read();
    const all = [...user, ...own, ...given];
    return all.flatMap(([key, url]) => (/^remote\..*\.url$/s.test(key) && url !== UNKNOWN ? url : []));
  });
  return unlessUnknowable(() => new Reader(sources, machine, urls).read()) ?? askedSettings(sources, machine);
}
