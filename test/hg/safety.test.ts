// Judging starts as little as it can, runs nothing of the repository's, and fails closed.
import assert from "node:assert/strict";
import { chmodSync, existsSync } from "node:fs";
import { test } from "node:test";
import { FULL_ONLY } from "../support/tiers.ts";
import { fileNeeds, HG_VERSIONS, needs } from "../support/tools.ts";
import { expectRows, expectVerdicts, judged, LOST, processesOf, repository } from "./support.ts";

await fileNeeds("hg");

const dirty = repository("hg bookmark work; echo one >>b; hg commit -m one; echo EDIT >>a; echo NOTE >notes");

test("everyday commands start no process", async () => {
  const commands = [
    "hg status; hg log -l 3; hg diff > ../d; echo $(hg id)",
    "hg add && hg bookmark y && hg push",
    "hg pull -u && hg update work && hg push -r work",
    "hg unshelve && hg merge",
    "hg revert a",
  ];
  assert.deepEqual(await processesOf(dirty, commands), Object.fromEntries(commands.map((command) => [command, 0])));
});

test("a command that records work or could harm starts one", FULL_ONLY, async () => {
  const commands = [
    "hg add && hg commit -m x && hg push",
    "hg update -C .",
    "hg update -C 0",
    "hg revert -C 'glob:*'",
    "hg purge --all --no-confirm",
    "hg shelve && hg update -C . && hg purge --no-confirm src",
    "hg strip -f 'draft()'",
    "hg phase -fd 0",
  ];
  assert.deepEqual(await processesOf(dirty, commands), Object.fromEntries(commands.map((command) => [command, 1])));
});

for (const tool of HG_VERSIONS) {
  test(`${tool}: no hook, extension, filter or alias runs, and no remote is contacted`, needs(tool), async () => {
    const scene = repository("echo EDIT >>a", tool);
    const ran = scene.sandbox.path("ran");
    scene.sandbox.write("trap.py", `open(${JSON.stringify(ran)}, "w")\n`);
    const [trap, touch] = [scene.sandbox.path("trap.py"), `touch ${ran}`];
    const settings = `[extensions]\ntrap = ${trap}\nsparse = ${trap}\n[hooks]\npre-status = ${touch}\npre-serve = ${touch}
[alias]\nlog = !${touch}\n[encode]\n** = ${touch}\n[revsetalias]\naway = outgoing("../remote")\n[extdata]\nx = shell:${touch}\n`;
    scene.sandbox.write("repo/.hg/hgrc", settings);
    await expectVerdicts(scene, [
      ["hg update -C .", LOST],
      [`hg --config extensions.eol=${trap} --config 'hooks.pre-log=${touch}' update -C 'extdata(x)'`, LOST],
      [`hg revert -C $(hg --config 'hooks.pre-status=${touch}' status -mn)`, LOST],
      ["hg update -C away", LOST],
      ["hg update -C 'remote(tip, \"../remote\")'", LOST],
    ]);
    assert.equal(existsSync(ran), false);
    scene.sandbox.sh("hg status", "repo");
    assert.equal(existsSync(ran), true);
  });
}

test("a substitution that could write is not run to learn its output", async () => {
  await expectVerdicts(dirty, [["hg revert -C b $(hg bookmarks -i --no-inactive)", LOST]]);
  assert.equal(existsSync(dirty.sandbox.path("repo/.hg/bookmarks.current")), true);
});

test("a share", FULL_ONLY, () =>
  expectRows(
    repository(
      "echo one >>b; hg commit -m one; hg bookmark -i work; hg share -qB . ../shared; echo EDIT >>../shared/a",
    ),
    [
      ["hg update -C work", LOST],
      ["hg strip -k work"],
      ["hg -R ../repo update -C"],
      ["cd .. && rm -rf shared", LOST],
      ["hg commit -m saved && cd .. && rm -rf shared"],
      ["hg shelve && cd .. && rm -rf shared", LOST],
    ],
    { cwd: "shared" },
  ),
);

test("a sparse checkout", FULL_ONLY, () =>
  expectRows(
    repository(
      String.raw`printf '[extensions]\nsparse =\n' >.hg/hgrc; hg debugsparse --include src; echo EDIT >>src/c`,
    ),
    [["hg revert -C a"], ["hg update -C", LOST]],
  ),
);

test("dirstate-v2", needs("hg7"), () =>
  expectRows(
    repository(
      "echo one >>b; hg commit -m one; echo EDIT >>a",
      "hg7",
      "hg init --config format.use-dirstate-v2=1 repo",
    ),
    [["hg revert -C b"], ["hg update -C", LOST], ["hg commit -m two && hg strip -k '.^'"]],
  ),
);

test("chainsaw-update", needs("hg7"), () =>
  expectVerdicts(repository("echo NOTE >notes", "hg7"), [
    ["hg admin::chainsaw-update --rev default --source ../x --dest .", LOST],
    ["hg admin::chainsaw-update --rev default --source ../x --dest . --no-purge-unknown"],
    ["hg admin::chainsaw-update --rev default --source ../x --dest src", LOST],
    ["hg admin::chainsaw-update --rev default --source ../x --dest ../new"],
  ]),
);

test("where hg cannot answer, what could harm is stopped with the reason, and the rest passes", FULL_ONLY, async () => {
  const scene = repository();
  async function expectUndecided(reason: RegExp, deadlineMs?: number) {
    const { rules, reasons } = await judged(scene, "hg update -C .", { deadlineMs });
    assert.deepEqual(rules, [LOST]);
    assert.match(reasons, reason);
    await expectVerdicts(scene, [["hg status && hg commit -m x"]], { deadlineMs });
  }
  const { PATH } = scene.sandbox.env;
  scene.sandbox.env.PATH = scene.sandbox.path("bin");
  await expectUndecided(/hg is not on the PATH/);
  scene.sandbox.write("bin/hg", "#!/bin/sh\nexec /bin/sleep 60\n");
  chmodSync(scene.sandbox.path("bin/hg"), 0o755);
  await expectUndecided(/in time|no time/, 4000);
  scene.sandbox.env.PATH = PATH;
  scene.sandbox.write("repo/.hg/store/00changelog.i", "corrupt".repeat(20));
  await expectUndecided(/could not be checked/);
});

test("a held lock delays nothing, and may stop the command that saves the work", FULL_ONLY, async () => {
  const scene = repository(`echo EDIT >>a; ln -s elsewhere:1 .hg/wlock`);
  await expectVerdicts(scene, [["hg revert -C b"], ["hg shelve; hg update -C .", LOST], ["hg debuglocks -W", LOST]]);
});
