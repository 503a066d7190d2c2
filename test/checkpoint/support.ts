import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import type { Stake } from "../../src/api/effects.ts";
import { restoreCopy } from "../../src/checkpoint/rescue/restore.ts";
import { saveStakes } from "../../src/checkpoint/rescue/save-stakes.ts";
import { createPolicy } from "../../src/plugins/policy.ts";
import type { Sandbox } from "../support/sandbox.ts";

export function surroundingsOf({ env }: Sandbox, allowedMs = 120_000) {
  return { env, settings: createPolicy([]).settings, allowedMs };
}

export function save(sandbox: Sandbox, stakes: Stake[], allowedMs?: number) {
  const occasion = { cwd: sandbox.root, command: "a discard", reason: "testing" };
  const summary = saveStakes(stakes, occasion, surroundingsOf(sandbox, allowedMs));
  if (!summary) throw new Error("nothing was saved");
  return summary.id;
}

/** Gives what was not simply put back in its place. */
export function restore(sandbox: Sandbox, id: string) {
  return restoreCopy(id, { paths: [] }, surroundingsOf(sandbox))
    .filter(({ status }) => status === "beside" || status === "failed")
    .map(({ status, detail }) => `${status} ${detail}`.replaceAll(`${sandbox.root}/`, "").replaceAll(id, "ID"));
}

export function files(sandbox: Sandbox, ...paths: string[]): Stake[] {
  const { root } = sandbox;
  return paths.map((path) => ({
    kind: "file",
    root,
    path: sandbox.path(path),
    state: "modified",
    committed: () => undefined,
  }));
}

export function commitsAt(root: string, tip: string, ref?: string): Stake {
  return { kind: "commits", root, tip, ref, commits: () => [] };
}

/** The date of a commit that is newer than any copy made now. */
export const TOMORROW = `${Math.floor(Date.now() / 1000) + 86_400}`;

/** Every name, mode and byte under a folder, less the entries that `skip` matches. Bytes are spelt in Latin-1. */
export function snapshot(folder: string, skip = /^\.(git|hg)$/) {
  const entries: Record<string, string> = {};
  const visit = (relative: string) => {
    const path = Buffer.concat([Buffer.from(folder), Buffer.from(relative, "latin1")]);
    const stats = lstatSync(path);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) entries[relative] = `link ${readlinkSync(path, "latin1")}`;
    else if (stats.isFile()) entries[relative] = `file ${mode} ${readFileSync(path, "latin1")}`;
    else {
      entries[relative] = `folder ${mode}`;
      for (const name of readdirSync(path, "latin1")) if (!skip.test(name)) visit(`${relative}/${name}`);
    }
  };
  visit("");
  return entries;
}

export const NOTHING = /^$/;

export const GIT_BASE = "git init -q; echo a > a; echo b > b; git add .; git commit -qm base";
export const GIT_FORGET = "git reflog expire --expire=now --all; git gc -q --prune=now";

/** From now on each git process of the sandbox is noted. The result gives the arguments of those since it was last called. */
export function noteGitRuns(sandbox: Sandbox) {
  const { top } = sandbox;
  const git = sandbox.sh("command -v git").trim();
  sandbox.write(`${top}/bin/git`, `#!/bin/sh\necho "$*" >>${top}/runs\nexec ${git} "$@"\n`);
  sandbox.sh(`chmod +x ${top}/bin/git; : >${top}/runs`);
  sandbox.env.PATH = `${top}/bin:${sandbox.env.PATH}`;
  return () => sandbox.sh(`cat ${top}/runs; : >${top}/runs`).split("\n").slice(0, -1);
}

export function gitState(sandbox: Sandbox) {
  const script =
    "git for-each-ref refs/heads refs/tags; git stash list --format='%H %gs'; git ls-files -s; git fsck --no-dangling";
  return { repository: sandbox.sh(script), files: snapshot(sandbox.root) };
}

export const HG_BASE = "hg init; echo a > a; echo b > b; hg commit -qAm base";

export function hgState(sandbox: Sandbox) {
  const script =
    "hg log -r 'sort(all(), node)' -T '{node} {phase} {obsolete} {bookmarks} {activebookmark} {graphnode}\\n'; hg status";
  return { repository: sandbox.sh(script), files: snapshot(sandbox.root) };
}
