// A call whose files are all known needs no new checkpoint while the last one still covers them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Agent, asPerson } from "../guard/agent.ts";
import { Sandbox } from "../support/sandbox.ts";
import { GIT_BASE, noteGitRuns, snapshot } from "./support.ts";

/** The person has edited `a` and made `notes` and `empty`. `listsDuring` tells whether the guard ran `git status`. */
async function scene() {
  const sandbox = new Sandbox();
  asPerson(sandbox, `${GIT_BASE}; echo mine >> a; echo notes > notes; touch empty`);
  const runs = noteGitRuns(sandbox);
  const agent = new Agent(sandbox, "conversation", { livesOn: true });
  await agent.prompt();
  async function listsDuring(work: () => Promise<unknown>) {
    runs();
    await work();
    return runs().some((args) => args.split(" ").includes("status"));
  }
  return { sandbox, agent, listsDuring };
}

const CASES: [meanwhile: string, command: string, lists: boolean][] = [
  ["true", "echo more >> a", false],
  ["true", "echo new > fresh && rm notes", false],
  ["echo other >> b", "echo new > notes", false],
  ["true", "echo more >> b", false],
  ["touch b", "rm b", false],
  ["echo B > b", "echo new > b", true],
  ["chmod +x b", "rm b", true],
  ["rm b; echo b > c; ln -s c b", "rm b", true],
  ["true", "perl -e 'unlink q(notes)'", true],
  ["echo later >> notes", "rm notes", true],
  ["chmod +x notes", "rm notes", true],
  ["echo later > fresh", "echo new > fresh", true],
  ["rm b", "echo new > b", true],
  ["mkdir d; echo later > d/c", "rm -r d", true],
  ["echo later >> b", "mv notes none/notes || rm b", true],
  ["echo later >> b", "mkdir x/y; cd x/y; echo new > b", true],
  ["echo later >> b", "sh -c 'touch none/x || rm b'", true],
  ["echo later >> b", "cp -l b c && echo new > c && rm c", true],
  ["mkdir -p d/e; ln -s d/e l; echo later > d/notes", "cd l && echo new > ../notes", true],
  ["mkdir -p d/e; ln -s d/e l; echo later > d/notes", "rm l/../notes", true],
  ["ln -s notes l", "sed -i s/notes/new/ l", true],
  ["ln -s notes l", "mv a l", true],
  ["mkdir d; touch d/c; ln -s d l", "rm l notes", true],
  ["ln -s b l; echo later >> b", "mv l m && echo new > m", true],
  ["git add a", "echo more >> a", true],
];

for (const [meanwhile, command, lists] of CASES) {
  test(`after \`${meanwhile}\`, \`${command}\` ${lists ? "takes a" : "needs no"} listing, and can be undone`, async () => {
    const { sandbox, agent, listsDuring } = await scene();
    asPerson(sandbox, meanwhile);
    const before = snapshot(sandbox.root);
    const use = agent.use(command);
    assert.equal(await listsDuring(async () => assert.equal((await agent.before(use)).outcome, "allow")), lists);
    sandbox.run(command);
    await agent.after(use);
    assert.equal(sandbox.cli(["undo"]).status, 0);
    assert.deepEqual(snapshot(sandbox.root), before);
  });
}

test("what the person did meanwhile is still theirs", async () => {
  const { sandbox, agent } = await scene();
  asPerson(sandbox, "echo other >> b; rm notes");
  assert.equal((await agent.run("echo more >> a")).report, "");
  assert.equal(await agent.propose("git restore b"), "block no-lost-work");
  assert.equal(readFileSync(sandbox.path("b"), "utf8"), "b\nother\n");
});

test("the changes of a call that never reported its end are still put down to it", async () => {
  const { sandbox, agent, listsDuring } = await scene();
  await agent.before(agent.use("make"));
  sandbox.sh("echo built > out");
  assert.ok(await listsDuring(() => agent.before(agent.use("echo more >> a"))));
  assert.match(sandbox.cli(["history", "out"]).stdout, / make\b/);
});

test("a file that was empty already is no cause to hold up the answer after a call", async () => {
  const { sandbox, agent, listsDuring } = await scene();
  const use = agent.use("touch empty");
  await agent.before(use);
  sandbox.sh("touch empty");
  assert.equal(await listsDuring(() => agent.guard.after(use, { exitCode: 0 })), false);
});
