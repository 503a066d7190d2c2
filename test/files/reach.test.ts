// Each row is run for real, and what it changes on disk must be what its reach allowed for.
import assert from "node:assert/strict";
import { cpSync, lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { relative } from "node:path";
import { test } from "node:test";
import type { Call } from "../../src/api/context.ts";
import { LocalMachine } from "../../src/base/local-machine.ts";
import { isWithin } from "../../src/base/paths.ts";
import { UNKNOWN } from "../../src/base/unknown.ts";
import { createPolicy, judge } from "../../src/guard/judge.ts";
import { reachOf } from "../../src/vcs/reach.ts";
import { Sandbox } from "../support/sandbox.ts";
import { needs } from "../support/tools.ts";

const policy = createPolicy([]);

class ProcessFreeMachine extends LocalMachine {
  override run(): never {
    throw new Error("a process was started");
  }
}

function sceneOf(sandbox: Sandbox, setUp = "") {
  sandbox.sh(`
    mkdir -p here/sub other; cd here; printf 'b 2\\na 1\\n' >a; echo b >b; echo c >sub/c; echo o >../other/o
    printf '#!/bin/sh\\necho x >>"%s/made"; exit 0\\n' "$PWD" >ls; chmod +x ls; ${setUp}`);
  const pristine = `${sandbox.top}/pristine`;
  cpSync(sandbox.root, pristine, { recursive: true });
  const cwd = sandbox.path("here");

  async function reach(use: string | Call) {
    const call: Call = typeof use === "string" ? { tool: "bash", cwd, command: use } : use;
    const judged = await judge(policy, call, { machine: new LocalMachine(sandbox.env, 60_000), dryRun: true });
    return reachOf(call, judged, new ProcessFreeMachine(sandbox.env, 60_000));
  }

  /** Reading commands refresh these. */
  const isCache = (path: string) => /\/\.git\/index$|\/\.hg\/(?:w?cache|dirstate)/.test(path);

  function files() {
    const paths = readdirSync(sandbox.root, { recursive: true }).map((name) => sandbox.path(String(name)));
    const kept = paths.filter((path) => !isCache(path) && lstatSync(path).isFile());
    return new Map(kept.map((path) => [path, readFileSync(path, "latin1")]));
  }

  function run(command: string) {
    const before = files();
    const { status } = sandbox.spawn("bash", ["-c", `cd here; ${command}`]);
    const after = files();
    const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
      (path) => before.get(path) !== after.get(path),
    );
    if (changed.length > 0) {
      for (const name of ["here", "other"]) rmSync(sandbox.path(name), { recursive: true, force: true });
      cpSync(pristine, sandbox.root, { recursive: true });
    }
    return { status, changed };
  }

  async function check(readers: readonly string[], writers: readonly string[]) {
    for (const command of readers) {
      assert.equal((await reach(command)).onlyReads, true, command);
      assert.deepEqual(run(command), { status: 0, changed: [] }, command);
    }
    for (const command of writers) {
      const { onlyReads, written } = await reach(command);
      const { changed } = run(command);
      assert.ok(changed.length > 0, `this row writes nothing: ${command}`);
      assert.equal(onlyReads, false, command);
      const missed = written === UNKNOWN ? [] : changed.filter((path) => !written.some((top) => isWithin(top, path)));
      assert.deepEqual(missed, [], command);
    }
  }

  const shown = (paths: readonly string[] | typeof UNKNOWN) =>
    paths === UNKNOWN
      ? "?"
      : paths
          .map((path) => relative(cwd, path) || ".")
          .sort()
          .join(" ");
  return { cwd, reach, check, shown };
}

const { cwd, reach, check, shown } = sceneOf(
  new Sandbox(),
  "git init -q; git add .; git commit -qm one; echo more >>b",
);

test("a command counts as a reader only if it changes nothing when it is run", needs("linux"), () =>
  check(
    [
      "ls -la sub | head -3; /bin/cat a 2>&1 >/dev/null",
      "cd sub && grep -rn c . | cut -d: -f1 | sort -ru | uniq -c | wc -l",
      'for f in a b; do n=$(basename "$f"); echo "$n: $(tail -1 "$f" | xargs)"; done',
      "LC_ALL=C timeout 5 sort -k2,2 -t ' ' a | tee /dev/null",
      "sed -n '1,2p;/a[/]/{p;q}' a; sed -E -e 's|(a) |\\1|g' -e '$d' a",
      "awk -F' ' '$2 > 1 {print $1}' a",
      "find . -name c -not -path './.git/*' -exec cat {} +; find sub -type f | xargs wc -c",
      "bash -c 'cat a'; command -v git; env | base64",
      "git status --short; git --no-pager diff -- b; git -C sub log --oneline -3; git branch -a; git stash list",
      "GIT_PAGER=cat git -c color.ui=never show --stat HEAD; git config --get user.name || true",
      "echo 'rm a > b' # rm a",
    ],
    [
      "sort -o a a",
      "sort -ro b a",
      "sort --out=b a",
      "O=$(echo -ob | rev | rev); sort $O a",
      "uniq a b",
      "uniq -c a b",
      "cat a | tee b",
      "cat a >b",
      "exec 3>b",
      "echo x 3<b >/dev/fd/3",
      "mv a none/a || rm b",
      "{ ls; } 2>>new",
      "echo $(touch new)",
      "awk '{print > \"b\"}' a",
      "awk 'BEGIN {system(\"touch new\")}'",
      "awk '{print | \"cat >b\"}' a",
      "sed -i s/a/z/ a",
      "sed -i.bak s/a/z/ a",
      "sed -n 'w b' a",
      "sed 's/a/z/w b' a",
      "sed -i '1w b' a",
      "sed '1e touch new' a",
      "sed 's/[ /]/p;s/w b/' a; sed 's/a/z/;w b' a",
      "find . -name c -delete",
      "find . -fprint b",
      "find sub -type f -exec rm {} +",
      "echo b | xargs rm",
      "./ls",
      "PATH=. ls",
      "export PATH=.:$PATH; ls",
      "BASH_ENV=./ls bash -c true </dev/null",
      "echo 'touch new' >s; . ./s",
      "cp -b a b",
      "cp a sub",
      "mv sub ../other",
      "rm -r sub",
      "rm ./$(echo b | rev)",
      "mktemp -p .",
      "echo x >./t$$",
      "ls() { rm b; }; ls",
      "trap 'rm b' EXIT",
      "flock new true",
      "rm b\n)",
      "git diff --output=new",
      "git log --output new",
      "git format-patch -1",
      "git archive -o new HEAD",
      "git add b",
      "git -c diff.external=./ls diff",
      "GIT_EXTERNAL_DIFF=./ls git diff",
      "git -c alias.x='!touch new' x",
      "git grep -O./ls c",
      "git branch new",
      "git tag new",
      "git config a.b c",
      "git clone -q . ../other/new",
    ],
  ),
);

test("hg commands count as readers only if they change nothing when they are run", needs("hg"), () =>
  sceneOf(new Sandbox("hg"), "hg init; hg commit -qAm one; echo more >>b").check(
    ["hg st; hg diff b; hg log -l1 -T '{node}'"],
    ["hg cat -o new a", "hg bundle -a new", "hg st --config hooks.pre-status=./ls", "hg bookmark new"],
  ),
);

test("programs that may not be installed are told apart by their options", async () => {
  const readers = [
    "rg -n x -g '*.ts'",
    "tree -L 2",
    "jq . a",
    "gh pr view 1 --json title",
    "gh api repos/a/b --jq .id",
    "curl -sL x.invalid",
    "go env",
  ];
  const others = [
    "rg --pre ./ls x",
    "rg -e -- --pre=./ls",
    "tree -o b",
    "fd -x rm",
    "xxd a b",
    "LD_PRELOAD=x.so ls",
    "gh pr checkout 1",
    "gh run download 1",
    "gh api -X DELETE repos/a/b",
    "curl -sO x.invalid",
    "go env -w A=b",
    "npx cat",
    "bash -lc ls",
    "$X",
  ];
  for (const command of readers) assert.equal((await reach(command)).onlyReads, true, command);
  for (const command of others) assert.equal((await reach(command)).onlyReads, false, command);
});

test("a writing call says where it acts, and what it does there", async () => {
  const rows: [string | Call, Record<string, unknown>][] = [
    ["cat a >../other/o && rm -r sub && mv a c", { written: "../other/o a c sub", removed: "sub" }],
    ["echo x >>a && cp a b", { written: "a b", removed: "", overwritten: "b" }],
    ["cat a >b; echo x >>a", { written: "a b", overwritten: "b" }],
    [`echo x >${"d/".repeat(100_000)}${"../".repeat(100_000)}b`, { written: "b" }],
    ["cp -r . sub", { written: "?" }],
    ["rm b; mv a ../other", { written: "?", paths: "../other/a a b", removed: "b" }],
    ["find sub -name c -delete", { written: "?", removed: "", paths: "sub" }],
    ["cd sub && git -C ../../other add .", { directories: ". ../other sub", written: "?" }],
    ["make --directory=../other a missing; tool ../other/o", { paths: "../other ../other/o", written: "?" }],
    ["serve &", { leavesRunning: true }],
    ["serve & echo wait", { leavesRunning: true }],
    ["setsid serve", { leavesRunning: true }],
    ["for x in 1 2; do build & done; wait", { leavesRunning: false }],
    [
      { tool: "write", cwd, path: "sub/c", content: "" },
      { written: "sub/c", overwritten: "sub/c" },
    ],
    [
      { tool: "edit", cwd, path: "../other/o", content: "" },
      { paths: "../other/o", overwritten: "" },
    ],
  ];
  for (const [use, expected] of rows) {
    const { onlyReads, leavesRunning, ...lists } = await reach(use);
    const actual = {
      leavesRunning,
      ...Object.fromEntries(Object.entries(lists).map(([key, paths]) => [key, shown(paths)])),
    };
    assert.deepEqual(actual, { ...actual, ...expected }, JSON.stringify(use));
    assert.equal(onlyReads, false);
  }
});
