import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { copyIds } from "../../src/checkpoint/rescue/copies.ts";
import { MAX_COPY_BYTES } from "../../src/checkpoint/rescue/save.ts";
import { hashOf } from "../../src/checkpoint/store/blobs.ts";
import { stateOf } from "../state/support.ts";
import { Sandbox } from "../support/sandbox.ts";
import { needs, PROJECT } from "../support/tools.ts";
import { files, restore, save } from "./support.ts";

function withBigFile(bytes: number) {
  const sandbox = new Sandbox();
  sandbox.write("big", "");
  truncateSync(sandbox.path("big"), bytes);
  return sandbox;
}

test("past the size or the time allowed, nothing is left behind", () => {
  const sandbox = withBigFile(MAX_COPY_BYTES + 1);
  assert.throws(() => save(sandbox, files(sandbox, "big")), /over 512 MB/);
  sandbox.write("small", "1");
  assert.throws(() => save(sandbox, files(sandbox, "small"), 0), /too long/);
  assert.equal(sandbox.sh("find . -mindepth 2", stateOf(sandbox)), "");
});

test("a copy is refused if the same command would delete it", () => {
  const sandbox = new Sandbox();
  for (const path of [sandbox.home, stateOf(sandbox, "swept")]) {
    assert.throws(() => save(sandbox, files(sandbox, path)), /deleted with the rest/);
  }
});

test("a copy of format version 1 is restored", needs("hg"), () => {
  const sandbox = new Sandbox("hg");
  cpSync(`${PROJECT}/test/checkpoint/fixtures/version-1`, stateOf(sandbox, "rescue"), { recursive: true });
  const [id = ""] = copyIds(sandbox.env);
  const contents = stateOf(sandbox, `rescue/${id}/contents.json`);
  writeFileSync(contents, readFileSync(contents, "utf8").replaceAll("/project", sandbox.root));
  sandbox.sh("git init -q git; hg init hg");
  assert.deepEqual(restore(sandbox, id), []);
  assert.equal(
    sandbox.sh("git log -1 --format=%s feat; git show stash:a :a; test -x a; cat link $'caf\\xe9'", "git"),
    "feature\nstashed\nstaged\nedited\nodd\n",
  );
  assert.equal(
    sandbox.sh("hg log -r . -T '{desc} {activebookmark}\\n'; cat .hg/shelved/work.patch ../gone/.jj/repo", "hg"),
    "feature feat\nshelved\nstore\n",
  );
});

test("list, show, restore and drop", () => {
  const sandbox = new Sandbox();
  const rescue = (...args: string[]) => sandbox.cli(["rescue", ...args]);
  assert.deepEqual(JSON.parse(rescue("list", "--json").stdout), []);
  assert.equal(rescue("restore").status, 1);
  sandbox.write("first\x1b[2J", "1");
  const older = save(sandbox, files(sandbox, "first\x1b[2J"));
  sandbox.write("second", "2");
  const newer = save(sandbox, files(sandbox, "second"));
  sandbox.sh("rm second; echo newer > first*");

  assert.equal(statSync(stateOf(sandbox, `rescue/${newer}`)).mode & 0o777, 0o700);
  assert.deepEqual(
    JSON.parse(rescue("list", "--json").stdout).map(({ id }: { id: string }) => id),
    [newer, older],
  );
  assert.match(rescue("list").stdout, /a discard\n.*\n? +1 file: second/);
  assert.ok(rescue("show", older).stdout.includes("first\\x1b[2J"));
  assert.match(rescue("restore").stdout, /^Restored file second\n/);
  assert.match(rescue("restore", older).stdout, /^Not overwritten: file first.* is first.*\.rescued-/);
  assert.equal(rescue("drop", older).status, 0);
  assert.deepEqual(copyIds(sandbox.env), [newer]);
});

test("an id is never a path", () => {
  const sandbox = new Sandbox();
  sandbox.write("kept/file", "1");
  const id = save(sandbox, files(sandbox, "kept"));
  for (const wrong of ["", "..", sandbox.path("kept"), `${id}/data`, `../rescue/${id}`]) {
    assert.equal(sandbox.cli(["rescue", "drop", wrong]).status, 2, wrong);
  }
  assert.equal(sandbox.cli(["rescue", "restore", ""]).status, 2);
  assert.ok(existsSync(sandbox.path("kept/file")) && existsSync(stateOf(sandbox, `rescue/${id}/contents.json`)));
});

test("a damaged copy restores nothing, hides no other, and can be dropped", () => {
  const sandbox = new Sandbox();
  const [cut, later, whole] = ["content", "2", "3"].map((content) => {
    sandbox.write("file", content);
    return save(sandbox, files(sandbox, "file"));
  });
  sandbox.sh("rm file");
  truncateSync(stateOf(sandbox, `objects/${hashOf(Buffer.from("content"))}`), 3);
  writeFileSync(stateOf(sandbox, `rescue/${later}/summary.json`), '{"version":3}');
  assert.match(sandbox.cli(["rescue", "restore", `${cut}`]).stdout, /damaged/);
  assert.deepEqual(readdirSync(sandbox.root), []);
  const { stdout } = sandbox.cli(["rescue", "list"]);
  assert.ok(stdout.includes(`${later}  cannot be opened: a later release`) && stdout.includes(`${whole}`));
  assert.equal(sandbox.cli(["rescue", "drop", `${later}`]).status, 0);
});

test("rescue alone lists the copies, and a mistyped subcommand is an error", () => {
  const sandbox = new Sandbox();
  sandbox.write("file", "content");
  const id = save(sandbox, files(sandbox, "file"));
  const { status, stdout } = sandbox.cli(["rescue"]);
  assert.deepEqual([status, stdout.includes(`${id}`)], [0, true]);
  const mistyped = sandbox.cli(["rescue", "restor"]);
  assert.deepEqual([mistyped.status, mistyped.stderr.includes("show, restore and drop")], [2, true]);
});
