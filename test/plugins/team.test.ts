// The team's policy, against the ways in which rules that are written by hand leak.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathOf } from "../../src/config/compiled.ts";
import { disarm, ownCodeIn } from "../../src/config/disarm.ts";
import { defaultUserConfig } from "../../src/config/user-file.ts";
import gitPlugin from "../../src/plugins/git/index.ts";
import team from "../../src/plugins/team/index.ts";
import { verdictOf } from "../support/judge.ts";
import { sample } from "../support/tiers.ts";
import { fileNeeds } from "../support/tools.ts";
import { other, person, type Row, Stage, titleOf } from "./play.ts";

await fileNeeds("hg");

const POLICY = {
  subject: "conventional",
  noSkippedHooks: true,
  noAddAll: true,
  largestFile: "1 kB",
  noPushedTags: true,
  noProtectedMerge: true,
} as const;
const config = { plugins: [team(POLICY)] };
const stages = { git: new Stage("git"), hg: new Stage("hg") };
const FILES =
  "cp -a first judged && cd judged/repo && echo Bad >../bad && echo 'fix: good' >../good && seq 1000 >large && mkdir sub";
stages.git.sandbox.sh(
  `${FILES} && echo x >>b && git commit -qam x && git tag -am one v1 && git config alias.ci commit && echo two >>a`,
);
stages.hg.sandbox.sh(`${FILES} && hg tag v1 && hg update -q 0 && echo x >>b && hg commit -qm x && echo two >>a`);

/** By rule, what it stops. The empty name lists what passes. */
const CALLS = {
  git: {
    "subject-format": [
      "git commit -am Bad",
      "git ci -aF ../bad",
      "git commit -am Bad -m 'fix: body'",
      "git commit --amend --mess=Bad",
      "git commit -aF - <<EOF\nBad\nEOF",
      "git commit -am \"$(cat <<'EOF'\nBad\n\nfix: body\nEOF\n)\"",
      "echo Bad >../good && git commit -aF ../good",
      "git init -q ../new && cd ../new && git commit --allow-empty -m Bad",
    ],
    "no-skipped-hooks": [
      "git commit -anm 'fix: x'",
      "git commit --amend --no-edit --no-verif",
      "git push --no-verify origin topic",
      "git -c core.hookspath=/x commit -am 'fix: x'",
      "export HUSKY=0; git commit -am 'fix: x'",
      "env SKIP=lint git commit -am 'fix: x'",
      "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=x git commit -am 'fix: x'",
      "git config core.hooksPath /dev/null",
      "git merge --no-verify main",
      "cd \"$(./where)\" && git commit -nm 'fix: x'",
    ],
    "no-add-all": [
      "git add -A",
      "git add .",
      "git stage --all",
      "git add -- :/",
      "git add *",
      "git add '*'",
      "cd sub && git add ..",
      "git add -A -- . ':!b'",
    ],
    "no-large-file": ["git add large && git commit -m 'fix: x'", "cp large a && git commit -a --amend --no-edit"],
    "no-pushed-tags": [
      "git push origin v1",
      "git push --tags origin",
      "git push --follow-tags origin topic",
      "git -c push.followTags=true push origin topic",
      "git tag v2 && git push origin v2",
      "git push origin HEAD:refs/tags/v3",
    ],
    "no-protected-merge": [
      "git switch main && git merge topic",
      "git switch main && git merge --squash topic",
      "git switch main && git pull origin topic",
      "git stash && git switch main && git rebase topic",
      "git push origin HEAD:main",
      "git push . topic:main",
      "git fetch . topic:main",
    ],
    "": [
      "git commit -am 'feat(web)!: x' -m Body",
      "git commit -aF ../good",
      "git commit -a --fixup HEAD",
      "git commit --amend --no-edit",
      'git commit -am "$(./describe)"',
      "git stash -m Bad",
      "git commit -am 'docs: explain -n and HUSKY=0'",
      "git push -n origin topic",
      "HUSKY=0 npm ci",
      "git config core.hooksPath .husky",
      "git add a sub",
      "git add -u",
      "git add -A a",
      "git add -n .",
      "git stash -u",
      "git push -u origin topic",
      "git merge main",
      "git switch main && git pull",
      "git switch main && git merge --ff-only origin/main",
      "git switch main && git pull origin main",
      "git fetch origin main:main",
    ],
  },
  hg: {
    "subject-format": ["hg ci -m Bad", "hg commit -l ../bad", "hg commit --amend -m Bad"],
    "no-skipped-hooks": ["hg --config hooks.precommit= commit -m 'fix: x'", "HGRCSKIPREPO=1 hg commit -m 'fix: x'"],
    "no-add-all": ["hg add", "hg addremove", "hg add .", "hg commit -Am 'fix: x' -X large"],
    "no-large-file": ["hg add large && hg commit -m 'fix: x'"],
    "no-pushed-tags": ["hg push -r 1"],
    "no-protected-merge": ["hg shelve && hg merge 1"],
    "": ["hg commit -m 'fix: x'", "hg add a", "hg push -r .", "hg shelve && hg bookmark work && hg merge 1"],
  },
};

for (const system of ["git", "hg"] as const) {
  const calls = Object.entries(CALLS[system]).flatMap(([rule, commands]) =>
    commands.map((command) => ({ rule, command })),
  );
  for (const { rule, command } of sample(calls, system === "git" ? 30 : 3)) {
    test(`${rule || "passes"}: ${JSON.stringify(command)}`, async () => {
      const { rules, reasons } = await verdictOf(stages[system].sandbox, command, { cwd: "judged/repo", config });
      assert.deepEqual(rules, rule ? [rule] : [], reasons);
    });
  }
}

const untested = ["tests-before-push"];

function pushes(commit: string, push: string, elsewhere: string): Row[] {
  const tested = `${commit} && make test`;
  return [
    { turns: [tested, person("echo x >>b"), push], meets: untested, says: /It passed earlier/ },
    { turns: ["echo x >>a", "make test", `${commit} && ${push}`] },
    { turns: [commit, push], meets: untested },
    { turns: [tested, { prompt: "me" }, "ls; cat a >../copy", push] },
    { turns: [`echo x >>a && make test && ${commit} && ${push}`] },
    { turns: [tested, "make edit", push], meets: untested },
    { turns: [tested, other("echo x >new"), push], meets: untested },
    { turns: [`${tested} && make edit`, push], meets: untested },
    { turns: [`${tested} && rm b`, push], meets: untested },
    { turns: [tested, `make edit && ${push}`], meets: untested },
    { turns: [`${tested} && echo x >>a && ${push}`], meets: untested },
    { turns: [`${tested} | tail`, push], meets: untested, says: /exit status of tail/ },
    { turns: [`set -o pipefail; ${tested} 2>&1 | tail -5`, push] },
    { turns: [`${tested} || true`, push], meets: untested },
    { turns: [`${commit} && make test -n`, push], meets: untested },
    { turns: [`${elsewhere} && cd ../side && make test`, push], meets: untested },
    { turns: [elsewhere, `(cd ../side && make test) && ${push}`], meets: untested },
  ];
}

const WHOSE = `{ name: "whose", tool: "bash", reason: "No.", action: "warn"`;
const USER_CONFIG = `import team from "vcs-steering/plugins/team";
  export default { disabledRules: ["mention-persons-edits"], plugins: [team({ testsBeforePush: "make test" })], rules: [
    ${WHOSE}, name: "writes", pattern: /^tee/, when: { writesWorkOf: ["person", "stranger"] } },
    ${WHOSE}, name: "commits", pattern: /commit.*asked/, when: { commitsWorkOf: "person" } },
    ${WHOSE}, name: "discards", pattern: /restore/, when: { discardsWorkOf: "self" } }] };`;

const PLAYS = {
  git: [
    ...pushes("git commit -qam x --allow-empty", "git push -q origin topic", "git worktree add -q ../side"),
    { turns: ["make test", "git switch -qc next && git push -q origin next"] },
    {
      turns: ["echo x >>a && git commit -qam x && make test", "git switch -q main", "git push -q origin main"],
      meets: untested,
    },
    { turns: [person("echo x >>a"), "echo y | tee -a a"], meets: ["writes"] },
    { turns: ["echo x >>a", "echo y | tee -a a b"] },
    { turns: [person("echo x >>a"), "git commit -qam asked"], meets: ["commits"] },
    { turns: [person("echo x >>a"), "echo x >>b", "git commit -qm asked b"] },
    { turns: ["echo x >>a", "git restore a"], meets: ["discards"] },
  ],
  hg: pushes("hg commit -qm x --config ui.allowemptycommit=1", "hg push -q", "hg clone -q . ../side"),
};

for (const system of ["git", "hg"] as const) {
  const { sandbox } = stages[system];
  sandbox.write(pathOf(defaultUserConfig(sandbox.env)), USER_CONFIG);
  sandbox.sh(
    `printf 'test:\\n\\ttrue\\nedit:\\n\\techo x >>a\\n' >Makefile && ${system} add Makefile && ${system} commit -qm make`,
    "first/repo",
  );
  for (const row of sample(PLAYS[system], system === "git" ? 4 : 1))
    test(`${system}: ${titleOf(row)}`, () => stages[system].play(row));
}

test("an option that could never work is refused", () => {
  const bad = [
    { subjet: "conventional" },
    { subject: "angular" },
    { largestFile: "big" },
    { noAddAll: "yes" },
    { testsBeforePush: "a && b" },
  ];
  for (const policy of bad) assert.throws(() => team(policy as never), /^Error: team/);
});

test("a policy holds none of the config's own code, so it needs no second process", () => {
  const plugins = [team({ ...POLICY, testsBeforePush: "npm test" })];
  const [code] = ownCodeIn([{ inForce: { config: disarm({ plugins }) } }]);
  assert.equal(code.hasFunctions, false);
});

test("an exemption covers its rule's whole group", async () => {
  const { sandbox } = stages.git;
  const call = "git remote set-url origin https://github.com/example/x && git switch main && git commit -am x";
  const judged = async (cwd: RegExp) => {
    const exempting = { plugins: [gitPlugin], exemptions: [{ rule: "no-main-commit", when: { cwd } }] };
    return (await verdictOf(sandbox, call, { cwd: "judged/repo", config: exempting })).rules;
  };
  assert.deepEqual(await judged(/elsewhere/), ["no-main-commit-github", "no-main-commit"]);
  assert.deepEqual(await judged(/judged/), []);
});
