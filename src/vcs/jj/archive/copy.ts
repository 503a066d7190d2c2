// A copy of a jj repository in scratch, in which commands can be tried. It borrows the commits, links to the newest
// operations and has no files, so its cost does not grow with the history.

import {
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import type { Machine } from "../../../base/machine.ts";
import { IS_WINDOWS } from "../../../base/programs.ts";
import { gitStoreOf, mainRootOf, operationHeads, repoFolderOf } from "../location.ts";
import { makeGitFolder } from "./view.ts";

const OPERATIONS: string = "op_store/operations";
/** Files here never change, and are named by their content or by their operation. */
const BY_ID: readonly string[] = [
  OPERATIONS,
  "op_store/views",
  "index/op_links",
  "index/operations",
  "index/segments",
  "index/changed_paths",
  "store/extra",
];
const COPIED: readonly string[] = [
  "op_heads",
  "store/extra/heads",
  "submodule_store",
  "index/type",
  "op_store/type",
  "store/type",
];
const REFS: readonly string[] = ["HEAD", "refs/heads", "refs/remotes", "refs/tags", "packed-refs"];
/** How far back from each starting point the operations are linked. */
const MAX_OPERATIONS: number = 24;
const HEADER_BYTES: number = 2048;

/** The ids that the start of a file refers to, as text or as 64 bytes after their length. A wrong guess names no file. */
function idsIn(file: string): string[] {
  const header = Buffer.alloc(HEADER_BYTES);
  const descriptor = openSync(file, "r");
  const text = header.toString("latin1", 0, readSync(descriptor, header));
  closeSync(descriptor);
  const raw = [...text.matchAll(/@/g)].map(({ index }) => header.toString("hex", index + 1, index + 65));
  return [...raw, ...(text.match(/[\da-f]{128}/g) ?? [])];
}

export class RepositoryCopy {
  readonly gitStore: string;
  private readonly top: string;
  private readonly source: string;
  private readonly repo: string;
  private readonly linked: Set<string> = new Set();

  constructor(
    root: string,
    private readonly machine: Machine,
  ) {
    this.top = machine.scratch();
    this.source = repoFolderOf(root, machine);
    this.repo = this.pathOf(this.source);
    this.gitStore = `${this.repo}/store/git`;
    const realStore = gitStoreOf(root, machine);
    const copy = (from: string, to: string, names: readonly string[]): void => {
      for (const name of names.filter((each) => existsSync(`${from}/${each}`)))
        cpSync(`${from}/${name}`, `${to}/${name}`, { recursive: true, dereference: true });
    };
    for (const name of [...BY_ID, "store/git/objects/info"]) mkdirSync(`${this.repo}/${name}`, { recursive: true });
    copy(this.source, this.repo, COPIED);
    makeGitFolder(this.gitStore, realStore, true);
    copy(realStore, this.gitStore, REFS);
    writeFileSync(`${this.gitStore}/objects/info/alternates`, `${realStore}/objects\n`);
    writeFileSync(`${this.repo}/store/git_target`, "git");
    this.link([...readdirSync(`${this.source}/store/extra/heads`), ...operationHeads(root, machine)]);
  }

  /** Where a real path lies in the copy, so that relative paths mean the same there. */
  pathOf(path: string): string {
    return `${this.top}/${path.replace(/^\/|:/, "")}`;
  }

  /** Makes the folders of a workspace, and one to run in. */
  enter(root: string, directory: string): void {
    const state = this.pathOf(`${root}/.jj/working_copy`);
    mkdirSync(this.pathOf(directory), { recursive: true });
    if (existsSync(state)) return;
    for (const name of ["type", "checkout"]) cpSync(`${root}/.jj/working_copy/${name}`, `${state}/${name}`);
    if (mainRootOf(root, this.machine)) writeFileSync(this.pathOf(`${root}/.jj/repo`), this.repo);
  }

  /** For a command that names older operations. */
  linkOperations(prefixes: readonly string[]): void {
    const all = prefixes.length > 0 ? readdirSync(`${this.source}/${OPERATIONS}`) : [];
    for (const prefix of prefixes) this.link(all.filter((id) => id.startsWith(prefix)).slice(0, 2));
  }

  private link(starts: readonly string[]): void {
    const waiting = new Set(starts);
    let operations = 0;
    for (const id of waiting) {
      const folders = BY_ID.filter((folder) => existsSync(`${this.source}/${folder}/${id}`));
      if (folders.includes(OPERATIONS) && ++operations > MAX_OPERATIONS) continue;
      for (const folder of folders) {
        const file = `${this.source}/${folder}/${id}`;
        for (const other of idsIn(file)) waiting.add(other);
        if (this.linked.has(file)) continue;
        this.linked.add(file);
        // jj replaces a file by renaming another over it, so it never writes through the link.
        (IS_WINDOWS ? cpSync : symlinkSync)(file, `${this.repo}/${folder}/${id}`);
      }
    }
  }
}
