import {
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { Sandbox } from "../support/sandbox.ts";
import { PROJECT } from "../support/tools.ts";

export const HARMFUL = "git clean -fd";
export const AT_STAKE = "precious.txt";

/** A repository in which `HARMFUL` would lose `AT_STAKE`, and a forced push would lose a commit. */
export function makeRepository(sandbox: Sandbox, folder = "repo") {
  sandbox.sh(`git init -q --bare ${folder}.git; git init -q ${folder}; cd ${folder}
    git remote add origin ../${folder}.git; git commit -q --allow-empty -m one; git commit -q --allow-empty -m two
    git push -qu origin main; git reset -q HEAD~; echo work > ${AT_STAKE}`);
  return sandbox.path(folder);
}

/** With no agent on its PATH, whatever this machine has. */
export function sandboxWithoutHosts() {
  const sandbox = new Sandbox();
  sandbox.sh(`mkdir ../bin; ln -s "${process.execPath}" ../bin/node
    for name in bash sh cat grep git mkdir ln chmod find rm; do ln -s "$(type -P $name)" ../bin; done`);
  sandbox.env.PATH = join(sandbox.top, "bin");
  return sandbox;
}

/** Every name, mode, link and byte in the home and the working directory. */
export function snapshot({ home, root }: Sandbox) {
  const describe = (path: string): string[] => {
    const stats = lstatSync(path);
    const line = `${path} ${(stats.mode & 0o777).toString(8)}`;
    if (stats.isDirectory()) return [line, ...readdirSync(path).flatMap((name) => describe(join(path, name)))];
    return [`${line} ${stats.isFile() ? readFileSync(path, "latin1") : `-> ${readlinkSync(path)}`}`];
  };
  return [home, root].flatMap(describe).sort().join("\n");
}

export function writeUserConfig(sandbox: Sandbox, source: string) {
  sandbox.write(join(sandbox.home, ".config/vcs-steering/config.ts"), source);
}

/** The package as a user would have it, with nothing built. Returns its folder. */
export function copyPackage(sandbox: Sandbox, folder: string, dependencies: "linked" | "copied" | "none") {
  const root = sandbox.path(folder);
  const { files } = JSON.parse(readFileSync(join(PROJECT, "package.json"), "utf8"));
  for (const name of [...files, "package.json", "package-lock.json", "README.md", "LICENSE"]) {
    if (existsSync(join(PROJECT, name))) cpSync(join(PROJECT, name), join(root, name), { recursive: true });
  }
  const modules = realpathSync(join(PROJECT, "node_modules"));
  if (dependencies === "linked") symlinkSync(modules, join(root, "node_modules"));
  if (dependencies === "copied") cpSync(modules, join(root, "node_modules"), { recursive: true });
  return root;
}

/** Puts a `node` in the folder. The result counts how often some work starts it. */
export function countingNode(sandbox: Sandbox, folder: string) {
  const starts = sandbox.path("starts");
  sandbox.sh(`rm -f ${folder}/node`);
  sandbox.write(`${folder}/node`, `#!/bin/sh\necho >>'${starts}'\nexec '${process.execPath}' "$@"\n`);
  sandbox.sh(`chmod +x ${folder}/node`);
  return (work: () => void) => {
    sandbox.write("starts", "");
    work();
    return readFileSync(starts, "utf8").length;
  };
}
