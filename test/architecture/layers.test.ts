// Holds the source to ARCHITECTURE.md.
import assert from "node:assert/strict";
import { test } from "node:test";
import { imports, importsWhere, sources } from "./sources.ts";

/** A folder imports only from itself and from those before it. */
const LAYERS = [
  "api",
  "base",
  "shell",
  "engine",
  "work",
  "vcs",
  "translate",
  "plugins",
  "state",
  "checkpoint",
  "config",
  "guard",
  "testing",
  "resident",
  "hosts",
  "cli",
  "entries",
];
const layerOf = (path: string) => LAYERS.indexOf(path.split("/")[0]);

test("every folder is a layer, and imports point one way", () => {
  assert.deepEqual(
    sources.map(({ path }) => path).filter((path) => layerOf(path) < 0),
    [],
  );
  assert.ok(imports.length > sources.length);
  assert.deepEqual(
    importsWhere((from, to) => layerOf(to) > layerOf(from)),
    [],
  );
});

test("only the shell imports the parser", () => {
  assert.deepEqual(
    importsWhere((from, to) => to === "unbash" && !from.startsWith("shell/")),
    [],
  );
});

test("judging reads the disk and starts programs only through a Machine", () => {
  const judges = (path: string) => !path.startsWith("base/") && layerOf(path) <= LAYERS.indexOf("plugins");
  // An archive saves and restores, which is no part of judging.
  const isArchive = (path: string) => /^vcs\/\w+\/archive\//.test(path) || path === "vcs/archiving.ts";
  assert.deepEqual(
    importsWhere((from, to) => /^node:(fs|child_process)/.test(to) && judges(from) && !isArchive(from)),
    [],
  );
});

test("a child is signalled only by `killChild`, which knows one that never started", () => {
  const signals = /(?<!\b(?:process|this))\.kill\(/;
  assert.deepEqual(
    sources.filter(({ text }) => signals.test(text)).map(({ path }) => path),
    ["base/processes.ts"],
  );
});

test("plugins are written on the public API alone", () => {
  const isOpen = (path: string) => ["api/index.ts", "api/types.ts"].includes(path) || path.startsWith("plugins/");
  assert.deepEqual(
    importsWhere((from, to) => from.startsWith("plugins/") && from !== "plugins/policy.ts" && !isOpen(to)),
    [],
  );
});

test("each of the common words names at most one type", () => {
  for (const name of ["Call", "Edit", "History", "Step"]) {
    const declares = new RegExp(`^(?:export )?(?:interface|type|class) ${name}\\b`, "m");
    const files = sources.filter(({ text }) => declares.test(text)).map(({ path }) => path);
    assert.ok(files.length <= 1, `${name} is declared in ${files.join(" and ")}`);
  }
});
