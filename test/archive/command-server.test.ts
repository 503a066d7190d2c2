// When Mercurial's command server is kept, replaced or done without.
import assert from "node:assert/strict";
import { ChildProcess } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { LocalMachine } from "../../src/base/local-machine.ts";
import { Unknowable } from "../../src/base/unknown.ts";
import { askHg } from "../../src/vcs/hg/archive/command-server.ts";
import { Sandbox } from "../support/sandbox.ts";
import { needs } from "../support/tools.ts";

function askOn(box: Sandbox, PATH: string, args: string[], timeoutMs?: number) {
  const machine = new LocalMachine({ ...box.env, PATH }, 60_000);
  try {
    return askHg(machine, box.path("repo"), args, { timeoutMs }).stdout.toString();
  } finally {
    machine.close();
  }
}

test(
  "one command server answers until its settings or hg change, and another follows one that hangs",
  needs("hg"),
  () => {
    const box = new Sandbox("hg");
    const real = box.sh("command -v hg").trim();
    box.write("bin/hg", `#!/bin/sh\necho $$ >> ${box.path("started")}\nexec ${real} "$@"\n`);
    box.sh("chmod +x bin/hg; hg init repo; mkfifo never");
    const started = () => readFileSync(box.path("started"), "utf8").trim().split("\n").length;
    const ask = (args: string[], timeoutMs?: number) =>
      askOn(box, `${box.path("bin")}:${box.env.PATH}`, args, timeoutMs);
    assert.equal(ask(["status"]), "");
    box.sh("rm -rf repo; hg init repo; touch repo/a");
    assert.equal(ask(["status"]), "? a\n");
    assert.equal(started(), 1);
    assert.throws(() => ask(["status", `listfile:${box.path("never")}`], 100), /did not answer in time/);
    assert.equal(ask(["status"]), "? a\n");
    box.write("ignored", "a\n");
    box.write("repo/.hg/hgrc", `[ui]\nignore = ${box.path("ignored")}\n`);
    assert.equal(ask(["status"]), "");
    assert.equal(started(), 3);
    box.sh("echo '# upgraded' >>bin/hg");
    assert.equal(ask(["status"]), "");
    assert.equal(started(), 4);
  },
);

for (const [name, script, reason] of [
  ["is missing", "mkdir bin", /hg is not on the PATH/],
  ["is not executable", "mkdir bin; touch bin/hg", /hg failed.*EACCES/],
  ["has lost its Python", "mkdir bin; echo '#!/gone/python' >bin/hg; chmod +x bin/hg", /hg is not on the PATH/],
  ["is a link to itself", "mkdir bin; ln -s hg bin/hg", /hg failed.*ELOOP/],
  ["is looked for in a file", "touch bin", /hg failed.*ENOTDIR/],
] as const) {
  test(`an hg that ${name} is named as the cause, with no stray signal and no pipe left open`, (t) => {
    const kill = t.mock.method(ChildProcess.prototype, "kill", () => false);
    const box = new Sandbox();
    box.sh(`mkdir -p repo/.hg; ${script}`);
    const ask = () =>
      assert.throws(
        () => askOn(box, box.path("bin"), ["status"]),
        (error) => error instanceof Unknowable && reason.test(error.message),
      );
    // Node opens a few files of its own for its first child.
    ask();
    const openFiles = readdirSync("/dev/fd").length;
    ask();
    assert.equal(readdirSync("/dev/fd").length, openFiles);
    assert.equal(kill.mock.calls.filter((call) => call.this.pid === undefined).length, 0);
  });
}
