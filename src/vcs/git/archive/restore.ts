// Brings back a git store, its history, HEAD and the index. Only this and moves.ts change a repository.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { writeAtomically } from "../../../base/files.ts";
import { bytesOf } from "../../../base/names.ts";
import { baseName, isWithin } from "../../../base/paths.ts";
import type { Archive, Head, Mark } from "../../archive.ts";
import { brokenHistory } from "../../archiving.ts";
import { parseConfig } from "../disk/config-file.ts";
import { differences } from "./changes.ts";
import { excluding } from "./history.ts";
import { INTENT_TO_ADD } from "./inventory.ts";
import { readRefMarks } from "./marks.ts";
import { hashOf, type Store } from "./store.ts";
import { entryOf } from "./versions.ts";

export const REFLOG_MESSAGE: string = "vcs-steering: restore";

export function createStore(store: Store, like: string | undefined, settings: ReadonlyMap<string, Buffer>): void {
  const { root, store: path } = store.location;
  for (const [file, content] of settings) {
    // git gives the folder of a removed tree to the next one of that name.
    if (baseName(file) === "gitdir" && existsSync(file) && !readFileSync(file).equals(content)) {
      throw new Error(
        `another working tree has taken the place of ${root}. Run \`git worktree add\` for it, and try again`,
      );
    }
  }
  const missing = [...settings].filter(([file]) => !existsSync(file));
  const write = (isWanted: (file: string) => boolean): void => {
    for (const [file, content] of missing) if (isWanted(file)) writeAtomically(file, content, { mode: 0o644 });
  };
  mkdirSync(settings.has(path) || existsSync(path) ? root : path, { recursive: true });
  // These say where the rest is.
  write((file) => file === path || baseName(file) === "commondir");
  const { gitDir, commonDir } = store.layout();
  const config = new Map(parseConfig(settings.get(`${commonDir}/config`)?.toString() ?? ""));
  const refFormat = config.get("extensions.refstorage");
  const isLost = ["HEAD", "objects", "refs"].some((name) => !existsSync(`${commonDir}/${name}`));
  if (isLost) {
    const hash = config.get("extensions.objectformat") ?? hashOf(like ?? "");
    mkdirSync(commonDir, { recursive: true });
    const env = { GIT_DIR: commonDir, GIT_DEFAULT_REF_FORMAT: refFormat ?? "files" };
    store.with(env).run(["init", "--template=", `--object-format=${hash}`]);
  }
  write((file) => isLost || (gitDir !== commonDir && isWithin(gitDir, file)));
  if (existsSync(`${gitDir}/HEAD`)) return;
  // A linked tree needs some HEAD before git will look at it.
  writeAtomically(`${gitDir}/HEAD`, `ref: refs/heads/${refFormat === "reftable" ? ".invalid" : "restoring"}\n`, {
    mode: 0o644,
  });
  if (refFormat === "reftable") mkdirSync(`${gitDir}/reftable`, { recursive: true });
}

export function revive(store: Store, marks: readonly Mark[], packs: readonly string[]): void {
  const targets = marks.map(({ target }) => target);
  const [like] = targets;
  if (like === undefined || store.isWhole(targets, "--remotes")) return;
  const overlay = store.overlaid(packs, like);
  if (overlay.isWhole(targets, "--remotes")) {
    const args = ["pack-objects", "--revs", "--stdout", "--quiet", "--local", "--missing=allow-promisor"];
    const remoteTips = store.lines(["rev-parse", "--remotes"]);
    store.run(["index-pack", "--stdin"], overlay.run(args, [...targets, ...remoteTips.map(excluding)]));
    if (store.isWhole(targets, "--remotes")) return;
  }
  const broken = marks.find(({ target }) => !overlay.isWhole([target], "--remotes"));
  throw brokenHistory(broken?.label ?? like, "git fetch");
}

function updateIndex(store: Store, lines: readonly string[]): void {
  if (lines.length > 0) store.run(["update-index", "-z", "--index-info"], bytesOf(`${lines.join("\0")}\0`));
}

export function moveHead(store: Store, from: string | undefined, { commit, ref }: Head): void {
  const hasIndex = existsSync(`${store.layout().gitDir}/index`);
  const changed = store.isBare ? [] : differences(store, hasIndex ? from : undefined, commit);
  updateIndex(
    store,
    changed.map(({ after: { mode, id, path } }) => `${mode} ${id} 0\t${path}`),
  );
  const refTarget = readRefMarks(store).find(({ name }) => name === ref)?.target;
  // A branch that could not be moved to the commit is not checked out.
  if (ref && refTarget === commit) store.run(["symbolic-ref", "-m", REFLOG_MESSAGE, "HEAD", ref]);
  else if (commit) store.run(["update-ref", "-m", REFLOG_MESSAGE, "--no-deref", "HEAD", commit]);
}

export function stage(store: Store, entries: Parameters<Archive["stage"]>[0]): void {
  const withPaths = (args: readonly string[], paths: readonly string[]): void => {
    if (paths.length === 0) return;
    store.run([...args, "--pathspec-from-file=-", "--pathspec-file-nul"], bytesOf(paths.join("\0")));
  };
  const files = entries.flatMap(({ staged, content }) => {
    if (!staged || !content) return [];
    const file = `${store.machine.scratch()}/blob`;
    writeAtomically(file, content);
    return file;
  });
  if (files.length > 0) store.run(["hash-object", "-w", "--no-filters", "--stdin-paths"], files);
  const versions = entries.flatMap(({ staged }) => (staged && staged.entry !== INTENT_TO_ADD ? staged : []));
  const ids = versions.filter(({ hasContent }) => hasContent).map((staged) => entryOf(staged).id);
  if (ids.length > 0 && !store.isWhole(ids, "--all")) throw new Error("the content of a staged version was not saved");

  withPaths(
    ["reset", "--quiet"],
    entries.filter(({ staged }) => !staged).map(({ path }) => path),
  );
  updateIndex(
    store,
    versions.flatMap((staged) => {
      // Only a removal clears the stages of a conflict.
      const lines = [`0 ${entryOf(staged).id} 0`, ...staged.entry.split("\n")];
      return lines.map((line) => `${line}\t${staged.path}`);
    }),
  );
  const intended = entries.filter(({ staged }) => staged?.entry === INTENT_TO_ADD).map(({ path }) => path);
  const present = intended.filter((path) => existsSync(bytesOf(`${store.location.root}/${path}`)));
  withPaths(["rm", "--quiet", "--cached", "--force", "--ignore-unmatch"], present);
  withPaths(["add", "--intent-to-add", "--force"], present);
  // The new entries lack their files' sizes and times, so until this every `status` would read those files.
  store.attempt(["update-index", "-q", "--unmerged", "--refresh"]);
}
