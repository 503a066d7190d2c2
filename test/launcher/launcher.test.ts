import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { Sandbox } from "../support/sandbox.ts";
import { LAUNCHER, PROJECT } from "../support/tools.ts";

function installation({ dependencies = true, folder = "with space" } = {}) {
  const sandbox = new Sandbox();
  const root = sandbox.path(folder);
  for (const part of ["launcher", "src", "package.json"])
    cpSync(join(PROJECT, part), join(root, part), { recursive: true });
  if (dependencies) symlinkSync(realpathSync(join(PROJECT, "node_modules")), join(root, "node_modules"));
  sandbox.sh("mkdir -p forge/.hg");
  const args = [join(root, "launcher/vcs-steering.cjs"), "hook", "claude"];
  const payload = (command: string) =>
    JSON.stringify({
      hook_event_name: "PreToolUse",
      cwd: sandbox.path("forge"),
      tool_name: "Bash",
      tool_input: { command },
    });
  const hook = (command = "git status") => sandbox.spawn(process.execPath, args, { input: payload(command) });
  const bundle = (name = "main") => join(root, `dist/${name}-${process.version}-${process.arch}.bundle`);
  return { sandbox, root, args, payload, hook, bundle };
}

test("an edit of the same size and time is built before it can be run stale", () => {
  const { root, hook, bundle } = installation();
  assert.match(hook().stdout, /You ran:/);
  const built = statSync(bundle()).ino;
  hook();
  assert.equal(statSync(bundle()).ino, built);
  const source = join(root, "src/plugins/defaults/wrong-vcs.ts");
  const { atime, mtime } = statSync(source);
  writeFileSync(source, readFileSync(source, "utf8").replace("You ran:", "You had:"));
  utimesSync(source, atime, mtime);
  assert.match(hook().stdout, /You had:/);
});

test("a call that only reads is answered by the screen alone, which is built again with the guard", () => {
  const { root, hook, bundle } = installation();
  hook();
  rmSync(bundle());
  assert.deepEqual([hook("ls | head -3").status, existsSync(bundle())], [0, false]);
  hook();
  const source = join(root, "src/guard/screen.ts");
  writeFileSync(source, readFileSync(source, "utf8").replace("return !isLookDue", "return isLookDue"));
  hook();
  rmSync(bundle());
  assert.deepEqual([hook("ls | head -3").status, existsSync(bundle())], [0, true]);
});

test("what the screen was built without is left to the guard", () => {
  const { hook } = installation();
  hook();
  for (const command of ["pwsh -c 'git status'", "cmd /c git status", "wsl git status"])
    assert.match(hook(command).stdout, /no-wrong-vcs/, command);
});

test("a fresh Node accepts the code cache of each bundle", () => {
  const { sandbox, args, hook, bundle } = installation();
  hook();
  const script = `const { code, cache } = require(process.argv[1]).unpack(fs.readFileSync(process.argv[2]));
    new vm.Script(code, { cachedData: cache }).cachedDataRejected`;
  for (const name of ["main", "screen"])
    assert.equal(sandbox.spawn(process.execPath, ["-p", script, args[0], bundle(name)]).stdout, "false\n");
});

test("a package manager's copy is built again when the package is replaced", () => {
  const { root, hook, bundle } = installation({ folder: "node_modules/vcs-steering" });
  hook();
  const built = statSync(bundle()).ino;
  hook();
  assert.equal(statSync(bundle()).ino, built);
  cpSync(join(PROJECT, "package.json"), join(root, "package.json"));
  assert.match(hook().stdout, /no-wrong-vcs/);
  assert.notEqual(statSync(bundle()).ino, built);
});

test("nothing is written into a host's copy of the plugin", () => {
  const { root, hook } = installation({ folder: "plugins/cache/market/vcs-steering" });
  assert.match(hook().stdout, /no-wrong-vcs/);
  assert.ok(!readdirSync(root).includes("dist"));
});

test("once a hook has run, the other commands need no build", () => {
  const { sandbox, root, args, hook, bundle } = installation();
  hook();
  const built = statSync(bundle()).ino;
  assert.equal(sandbox.spawn(process.execPath, [args[0], "list"]).status, 0);
  assert.deepEqual([readdirSync(join(root, "dist")).length, statSync(bundle()).ino], [2, built]);
});

test("a damaged bundle is built again", () => {
  const { hook, bundle } = installation();
  hook();
  for (const path of [bundle("main"), bundle("screen")]) {
    const whole = readFileSync(path);
    for (const damaged of [whole.subarray(0, whole.length >> 1), Buffer.from(whole).fill(7, whole.length - 9000)]) {
      writeFileSync(path, damaged);
      assert.match(hook().stdout, /no-wrong-vcs/);
      assert.ok(!readFileSync(path).equals(damaged));
    }
  }
});

test("a screen that is damaged in a way that its time does not show lets nothing by", () => {
  const { hook, bundle } = installation();
  hook();
  const { atime, mtime } = statSync(bundle("screen"));
  writeFileSync(bundle("screen"), readFileSync(bundle("screen")).subarray(0, -5000));
  utimesSync(bundle("screen"), atime, mtime);
  assert.match(hook().stdout, /no-wrong-vcs/);
});

test("a screen in the cache folder comes before an old one that could not be replaced", () => {
  const { sandbox, root, hook, bundle } = installation();
  hook();
  // It stops root too from saving into dist/, which a mode does not.
  const refuse = `const fs = require("fs"), { renameSync } = fs;
    fs.renameSync = (from, to) => { if (to.includes("/dist/")) throw new Error("read-only"); renameSync(from, to); };`;
  sandbox.write("refuse.cjs", refuse);
  sandbox.env.NODE_OPTIONS = `--require ${sandbox.path("refuse.cjs")}`;
  cpSync(join(PROJECT, "src/guard/before.ts"), join(root, "src/guard/before.ts"));
  const cached = () => sandbox.sh("find ~/.cache -name 'screen-*' -exec ls -i {} +");
  hook();
  const built = cached();
  assert.match(built, /screen/);
  hook();
  assert.deepEqual([cached(), existsSync(bundle("screen"))], [built, true]);
});

test("a package that cannot be written is built in the cache folder", () => {
  const { sandbox, root, hook } = installation();
  // A file in the folder's place stops root too, which a mode does not.
  writeFileSync(join(root, "dist"), "");
  assert.match(hook().stdout, /no-wrong-vcs/);
  assert.match(sandbox.sh("find ~/.cache/vcs-steering -type f"), /main-.*\.bundle/);
});

test("with no way to build, the person is told, and only version control and recursive deletes are refused", () => {
  const { sandbox, args, hook } = installation({ dependencies: false });
  const refused = hook("cd x && git status");
  assert.equal(refused.status, 2);
  assert.match(refused.stderr, /npm install/);
  const passed = hook("ls digits");
  assert.deepEqual([passed.status, passed.stdout], [0, ""]);
  const started = sandbox.spawn(process.execPath, args, { input: '{"hook_event_name":"SessionStart"}' });
  assert.match(JSON.parse(started.stdout).systemMessage, /npm install/);

  const { refusalFor } = createRequire(import.meta.url)(join(PROJECT, "launcher/unbuilt.cjs"));
  const deletes = ["rm -rf x", "/bin/rm x -fR", "rm --recursive x", "Remove-Item x -Recurse", "rd /s x"];
  const others = ["rm -f x", "rm --force x", "rm a; grep -r b .", "npm run format -- -r"];
  assert.deepEqual(
    [...deletes, ...others].filter((command) => refusalFor(command, "")),
    deletes,
  );
});

test("with a screen and no way to build the guard, the same calls are refused", () => {
  const { root, hook, bundle } = installation();
  hook();
  for (const path of [bundle(), join(root, "node_modules")]) rmSync(path);
  assert.deepEqual([hook("git status").status, hook("make").status], [2, 0]);
});

test("an old Node is named", () => {
  for (const file of ["vcs-steering.cjs", "start.cjs", "unbuilt.cjs"]) {
    const source = readFileSync(join(PROJECT, "launcher", file), "utf8");
    assert.equal(transformSync(source, { target: "node12" }).code, transformSync(source).code, file);
  }
  const sandbox = new Sandbox();
  sandbox.write("old.cjs", 'Object.defineProperty(process.versions, "node", { value: "18.1.0" });');
  for (const args of [["doctor"], ["hook", "codex"]]) {
    const input = JSON.stringify({ tool_input: { command: "git status" } });
    const { status, stderr } = sandbox.spawn(process.execPath, ["-r", "./old.cjs", LAUNCHER, ...args], { input });
    assert.equal(status, 2);
    assert.match(stderr, /needs Node 20 or later, but .* is Node 18\.1\.0/);
  }
});

test("hooks that start together on a cold install all give the verdict", async () => {
  const { sandbox, root, args, payload } = installation();
  const replies = Array.from({ length: 4 }, () => {
    const reply = promisify(execFile)(process.execPath, args, { env: sandbox.env });
    reply.child.stdin.end(payload("git status"));
    return reply;
  });
  for (const { stdout } of await Promise.all(replies)) assert.match(stdout, /no-wrong-vcs/);
  assert.equal(readdirSync(join(root, "dist")).length, 2);
});
