// A version control system lives in its own folders and a line in each list, so a new one needs nothing else.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { describe, test } from "node:test";
import type { SystemName } from "../../src/api/effects.ts";
import { LocalMachine } from "../../src/base/local-machine.ts";
import { orientation } from "../../src/guard/orientation.ts";
import { translateSource } from "../../src/translate/standalone.ts";
import { TRANSLATORS } from "../../src/translate/translators.ts";
import type { Archive } from "../../src/vcs/archive.ts";
import { byStoreFolder } from "../../src/vcs/discovery.ts";
import { ALL_BASICS, allPrograms } from "../../src/vcs/recognition.ts";
import type { System } from "../../src/vcs/system.ts";
import { ALL_SYSTEMS, archivableTreeAround, systemOf } from "../../src/vcs/systems.ts";
import { verdictOf } from "../support/judge.ts";
import { Sandbox } from "../support/sandbox.ts";
import { PROJECT } from "../support/tools.ts";
import { importsWhere, sources } from "./sources.ts";

const NAMES: string[] = ALL_BASICS.map(({ name }) => name);

/** The lists, in which each system has a line. */
const LISTS = [
  "vcs/recognition.ts",
  "vcs/systems.ts",
  "translate/translators.ts",
  "plugins/policy.ts",
  "config/modules.ts",
];

/** Folders that build on a system without bearing its name. */
const BUILT_ON: Record<string, string[]> = {
  "plugins/isurus": ["hg"],
  "plugins/jj": ["git"],
  "vcs/sl": ["hg"],
  "vcs/gh": ["git"],
  "vcs/jj": ["git"],
};

/** Other files that may name a system, on the lines that match. */
const EXCEPTIONS: Record<string, RegExp> = {
  // Public types, which cannot be computed from a list: the systems' names, and the shipped plugins' predicates.
  "api/effects.ts": /^export type SystemName /,
  "api/predicates.ts": /^ {4}\w+: (Text|Count|Flag);$/,
  // Prose and sample calls, in strings.
  "plugins/defaults/rules.ts": /["`].*["`]/,
  "plugins/team/rules.ts": /["`].*["`]/,
  "plugins/team/tests.ts": /["`].*["`]/,
  "hosts/setup/proof.ts": /\$\{scratch\}/,
  "entries/warm-up.ts": /["`].*["`]/,
  // A fact about the host.
  "hosts/claude/protocol.ts": /GIT_EDITOR/,
  // It reads a format that was released, and so cannot change.
  "checkpoint/rescue/version-1.ts": /./,
  // The same letters with another meaning: PowerShell's Set-Location, pi's packages, and a user's name in a URL.
  "shell/powershell/names.ts": /set-location/i,
  "hosts/pi/setup.ts": /address/,
  "state/redact.ts": /git@/,
};

/** Examples of a command line, in help texts. */
const HELP_EXAMPLE = /"vcs-steering \w+ .*'.*'/;

function systemsOf(path: string) {
  const [layer, folder] = path.split("/");
  const own = ["vcs", "translate", "plugins"].includes(layer) ? folder.split("-to-") : [];
  return [...own.filter((name) => NAMES.includes(name)), ...(BUILT_ON[`${layer}/${folder}`] ?? [])];
}

/** Comments may give examples. `gitDir`, `GIT_DIR`, `openGit` and `.git` all name git; `digit` and `github` do not. */
function linesNaming({ name, title, programs }: System, text: string) {
  const spellings = [name, title.toLowerCase(), ...programs];
  const lines = text.replace(/^\s*\/\*[\s\S]*?\*\/|^\s*\/\/.*| \/\/ .*/gm, "").split("\n");
  const wordsOf = (line: string) => line.replaceAll("GitHub", "").match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  return lines.filter((line) => wordsOf(line).some((word) => spellings.includes(word.toLowerCase())));
}

test("outside the systems' folders and the lists, no code names a system or its store", () => {
  const common = sources.filter(({ path }) => systemsOf(path).length === 0 && !LISTS.includes(path));
  const leaks = common.flatMap(({ path, text }) =>
    ALL_BASICS.flatMap((system) => linesNaming(system, text))
      .filter((line) => !EXCEPTIONS[path]?.test(line) && !(path.startsWith("cli/") && HELP_EXAMPLE.test(line)))
      .map((line) => `${path}: ${line.trim()}`),
  );
  assert.equal([...new Set(leaks)].join("\n"), "");
});

test("one system's folders neither look for another nor name its store", () => {
  const leaks = sources.flatMap(({ path, text }) => {
    const own = systemsOf(path);
    const others = own.length === 0 ? [] : ALL_BASICS.filter(({ name }) => !own.includes(name));
    // Prose may speak of another system, as hg's advice does to those who know git.
    // `--git` is the name of a diff format, and a rule about a git remote holds for each program that pushes to one.
    const isNamed = (system: System, line: string) =>
      !line.includes('.flag("') &&
      !line.includes("{ program: ") &&
      [system.name, ...system.storeNames].some((name) => line.includes(`"${name}"`));
    return others.flatMap((system) =>
      linesNaming(system, text)
        .filter((line) => isNamed(system, line))
        .map((line) => `${path}: ${line.trim()}`),
    );
  });
  assert.deepEqual(leaks, []);
});

test("only its own folders and the lists import from a system's folder", () => {
  const isForeign = (from: string, to: string) =>
    NAMES.includes(to.split("/")[1]) && !systemsOf(to).every((name) => systemsOf(from).includes(name));
  assert.deepEqual(
    importsWhere((from, to) => isForeign(from, to) && !LISTS.includes(from)),
    [],
  );
});

test("a system does not import the list that it is in, and keeps its model from the translators", () => {
  assert.deepEqual(
    importsWhere((from, to) => from.startsWith("vcs/") && systemsOf(from).length > 0 && LISTS.includes(to)),
    [],
  );
  assert.deepEqual(
    importsWhere((from, to) => from.startsWith("translate/") && /^vcs\/\w+\/model\//.test(to)),
    [],
  );
});

test("every system and translator that has a folder is in its list", () => {
  const foldersWith = (pattern: RegExp) => sources.flatMap(({ path }) => pattern.exec(path)?.[1] ?? []).sort();
  assert.deepEqual(foldersWith(/^vcs\/(\w+)\/basics\.ts$/), NAMES.toSorted());
  assert.deepEqual(foldersWith(/^vcs\/(\w+)\/system\.ts$/), ALL_SYSTEMS.map(({ name }) => name).sort());
  assert.deepEqual(
    foldersWith(/^translate\/(.+)\/index\.ts$/),
    TRANSLATORS.map(({ from, to }) => `${from}-to-${to}`).sort(),
  );
});

test("the files that cannot import the list have copies that agree with it", () => {
  const copyOf = (folder: string, name: string) => {
    const texts = readdirSync(`${PROJECT}/${folder}`)
      .filter((file) => /\.(ts|cjs)$/.test(file))
      .map((file) => readFileSync(`${PROJECT}/${folder}/${file}`, "utf8"));
    return JSON.parse(new RegExp(`const ${name}\\b.*= (\\[.*\\])`).exec(texts.join("\n"))?.[1] ?? "null");
  };
  assert.deepEqual(copyOf("launcher", "PROGRAMS"), allPrograms());
  assert.deepEqual(
    copyOf("hooks", "STORE_NAMES"),
    ALL_SYSTEMS.flatMap(({ workingCopies, storeNames }) => (workingCopies ? storeNames : [])),
  );
});

describe("a new system that is only added to the lists", () => {
  const name = "toy" as SystemName;
  const archive = {} as Archive;
  const toy: System = {
    name,
    title: "Toy",
    programs: ["toy"],
    storeNames: [".toy"],
    isVital: (inside) => inside === "history",
    detect: byStoreFolder(name, ".toy"),
    precedence: 10,
    accepts: ({ isColocated }) => isColocated,
    openForesight: (_, neighbours) => ({
      predict: ({ cwd = "/" }, world) => ({
        ok: [world],
        failed: [world],
        misdirected: neighbours.objector(cwd, world, { onlyReads: false }),
      }),
      repository: () => assert.fail("no rule here asks about the repository"),
    }),
    openArchive: () => archive,
    orientation: ({ beside }) => `Toy, beside ${beside.map(({ system }) => system)}.`,
  };
  const sandbox = new Sandbox();
  sandbox.sh(`git init -q git; cd git; echo one >a.txt; git add .; git commit -qm one; echo edit >>a.txt; cd ..
    cp -a git both; cp -a git sl; mkdir -p both/.toy toy/.toy toy/sub sl/.sl; touch toy/.toy/history toy/.toy/cache`);
  const machine = new LocalMachine(sandbox.env, 120_000);
  const judged = (cwd: string, command: string) => verdictOf(sandbox, command, { cwd });

  /** The other tests of this file see the lists as they are shipped. */
  function withToy(title: string, body: () => unknown) {
    test(title, async (context) => {
      for (const list of [ALL_BASICS, ALL_SYSTEMS] as System[][]) {
        list.push(toy);
        context.after(() => list.pop());
      }
      await body();
    });
  }

  withToy("is not taken for another when it is used in the wrong repository", async () => {
    const { rules, advice, reasons } = await judged("git", "toy log -r main");
    assert.deepEqual({ rules, advice }, { rules: ["no-wrong-vcs"], advice: [] });
    assert.match(reasons, /no translation from Toy to git/);
    assert.equal(translateSource("toy log -r main", sandbox.path("git"), machine)?.command, undefined);
  });

  withToy("saves its own work, and git saves only beside a system that cannot", () => {
    const archiverOf = (cwd: string) => archivableTreeAround(sandbox.path(cwd), machine)?.openArchive;
    assert.equal(archiverOf("toy/sub"), toy.openArchive);
    assert.equal(archiverOf("both"), toy.openArchive);
    const git = systemOf({ system: "git" }).openArchive;
    assert.ok(git);
    assert.equal(archiverOf("sl"), git);
    assert.equal(archiverOf("git/.git/refs"), git);
  });

  withToy("leaves git's work protected where the two share a folder", async () => {
    for (const cwd of ["both", "sl"]) {
      for (const command of ["git show HEAD:a.txt > a.txt", "git reset --hard"]) {
        assert.deepEqual((await judged(cwd, command)).rules, ["no-lost-work"], `${cwd}: ${command}`);
      }
      assert.deepEqual((await judged(cwd, "git commit -am two")).rules, []);
    }
  });

  withToy("keeps the other systems out of a repository that is its alone", async () => {
    for (const command of ["git status", "hg status"]) {
      const { rules, reasons } = await judged("toy/sub", command);
      assert.deepEqual(rules, ["no-wrong-vcs"], command);
      assert.match(reasons, /this is a Toy repository \(\.toy is at /);
    }
  });

  withToy("has its store protected, and introduces itself", async () => {
    for (const command of ["rm -rf toy", "rm toy/.toy/history", "find toy -name .toy -exec rm -r {} +"]) {
      assert.deepEqual((await judged(".", command)).rules, ["no-lost-work"], command);
    }
    assert.deepEqual((await judged(".", "rm toy/.toy/cache")).rules, []);
    assert.equal(orientation(sandbox.path("both"), machine), "Toy, beside git.");
  });
});
