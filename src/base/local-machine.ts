import { spawnSync } from "node:child_process";
import {
  closeSync,
  type Dirent,
  lstatSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { uniqueName } from "./files.ts";
import { homeFolder } from "./folders.ts";
import { DEADLINE_MS, LimitExceeded, messageOf } from "./limits.ts";
import type { DirectoryEntry, Environment, FileInfo, Machine, PathKind, RunOptions, RunResult } from "./machine.ts";
import { joinPath, resolvePath } from "./paths.ts";
import { Unknowable } from "./unknown.ts";

/** The errors that mean only that there is no such file. */
const ABSENT: ReadonlySet<string> = new Set([
  "ENOENT",
  "ENOTDIR",
  "EISDIR",
  "ELOOP",
  "ENAMETOOLONG",
  "ERR_INVALID_ARG_VALUE",
]);
const MAX_OUTPUT_BYTES: number = 512 * 1024 * 1024;
/** Kept back from a process's time, so that its time-out is reported as its own. */
const ANSWER_MS: number = 500;

function kindOf(entry: Stats | Dirent): FileInfo["kind"] {
  return entry.isDirectory() ? "directory" : entry.isSymbolicLink() ? "link" : "file";
}

/**
 * A file with no name that holds `input`, open for reading. Undefined if the temporary folder cannot be written.
 * Some sandboxes do not let Node close a pipe to a child, which then waits for ever for the end of its input.
 */
function inputFile(input: string | Uint8Array): number | undefined {
  const path = joinPath(tmpdir(), `vcs-steering-input-${uniqueName()}`);
  try {
    try {
      writeFileSync(path, input, { flag: "wx", mode: 0o600 });
      return openSync(path, "r");
    } finally {
      rmSync(path, { force: true });
    }
  } catch {
    return undefined;
  }
}

/** The real machine, for one call. Close it afterwards. */
export class LocalMachine implements Machine {
  private readonly answers: Map<string, unknown> = new Map();
  private scratchRoot: string | undefined;
  private readonly deadline: number;

  constructor(
    readonly env: Environment,
    private readonly allowedMs: number = DEADLINE_MS,
  ) {
    this.deadline = Date.now() + allowedMs;
  }

  get home(): string {
    return homeFolder(this.env);
  }

  kind(path: string): PathKind | undefined {
    return this.ask("kind", path, () => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats && (stats.isDirectory() ? "directory" : "file");
    });
  }

  info(path: string): FileInfo | undefined {
    return this.ask("info", path, () => {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return stats && { kind: kindOf(stats), size: stats.size, mode: stats.mode, modified: stats.mtimeMs };
    });
  }

  realPath(path: string): string | undefined {
    return this.ask("real", path, () => resolvePath(realpathSync.native(path)));
  }

  list(directory: string): readonly DirectoryEntry[] | undefined {
    return this.ask("list", directory, () =>
      readdirSync(directory, { withFileTypes: true }).map((entry) => ({ name: entry.name, kind: kindOf(entry) })),
    );
  }

  readText(path: string): string | undefined {
    return this.ask("text", path, () => (this.sizeOf(path) === undefined ? undefined : readFileSync(path, "utf8")));
  }

  readBytes(path: string, range?: { readonly start: number; readonly length: number }): Buffer | undefined {
    return this.attempt(path, () => {
      const size = this.sizeOf(path);
      if (size === undefined) return undefined;
      if (!range) return readFileSync(path);
      const buffer = Buffer.alloc(Math.max(0, Math.min(range.length, size - range.start)));
      const descriptor = openSync(path, "r");
      try {
        return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, range.start));
      } finally {
        closeSync(descriptor);
      }
    });
  }

  readLink(path: string): Buffer | undefined {
    return this.attempt(path, () => readlinkSync(path, "buffer"));
  }

  run(program: string, args: readonly string[], options: RunOptions): RunResult {
    const timeout = Math.min(options.timeoutMs ?? Infinity, this.deadline - ANSWER_MS - Date.now());
    if (timeout <= 0) throw new Unknowable(`no time was left to ask ${program}`);
    const { cwd, input } = options;
    if (this.kind(cwd) !== "directory") throw new Unknowable(`${cwd} does not exist`);
    if (args.some((arg) => arg.includes("\0"))) throw new Unknowable("an argument holds a NUL character");
    const file = input === undefined ? undefined : inputFile(input);
    const piped = file === undefined ? input : undefined;
    const { error, status, signal, stdout, stderr } = spawnSync(program, args, {
      cwd,
      env: { ...this.env, ...options.env },
      input: piped,
      stdio: [file ?? (piped === undefined ? "ignore" : "pipe"), "pipe", "pipe"],
      timeout,
      killSignal: "SIGKILL",
      maxBuffer: MAX_OUTPUT_BYTES,
      windowsHide: true,
    });
    if (file !== undefined) closeSync(file);
    const code = (error as NodeJS.ErrnoException | undefined)?.code;
    if (code === "ENOENT") throw new Unknowable(`${program} is not on the PATH`);
    if (code === "ETIMEDOUT") throw new Unknowable(`${program} did not answer in time`);
    // EPIPE only says that the program finished without reading all of its input.
    if (status === null || (error && code !== "EPIPE")) {
      throw new Unknowable(`${program} failed: ${error ? error.message : `killed by ${signal}`}`);
    }
    return { status, stdout, stderr: stderr.toString() };
  }

  scratch(): string {
    try {
      this.scratchRoot ??= resolvePath(mkdtempSync(joinPath(tmpdir(), "vcs-steering-")));
      return resolvePath(mkdtempSync(`${this.scratchRoot}/`));
    } catch (error) {
      throw new Unknowable(`a temporary folder could not be made: ${messageOf(error)}`);
    }
  }

  checkDeadline(): void {
    if (Date.now() > this.deadline) throw new LimitExceeded(`judging it took over ${this.allowedMs / 1000} seconds`);
  }

  remainingMs(): number {
    return this.deadline - ANSWER_MS - Date.now();
  }

  close(): void {
    if (this.scratchRoot) rmSync(this.scratchRoot, { recursive: true, force: true });
    this.scratchRoot = undefined;
  }

  /** Undefined unless it is a regular file: reading a pipe or a device could wait for ever. */
  private sizeOf(path: string): number | undefined {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? stats.size : undefined;
  }

  /** Each question about a path goes to the disk once. */
  private ask<Answer>(question: string, path: string, read: () => Answer): Answer | undefined {
    const key = question + path;
    if (!this.answers.has(key)) this.answers.set(key, this.attempt(path, read));
    return this.answers.get(key) as Answer | undefined;
  }

  private attempt<Answer>(path: string, read: () => Answer): Answer | undefined {
    try {
      return read();
    } catch (error) {
      const code = (error as NodeJS.ErrnoException).code ?? messageOf(error);
      if (ABSENT.has(code)) return undefined;
      throw new Unknowable(`${path} could not be read (${code})`);
    }
  }
}
