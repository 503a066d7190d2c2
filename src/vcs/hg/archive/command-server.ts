// Keeps Mercurial's command server warm, since starting Python costs far more than most questions do.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { closeSync, constants, openSync, readSync, writeSync } from "node:fs";
import type { Environment, Machine, RunResult } from "../../../base/machine.ts";
import { bytesOf } from "../../../base/names.ts";
import { pause } from "../../../base/pause.ts";
import { killChild } from "../../../base/processes.ts";
import { findProgram, IS_WINDOWS } from "../../../base/programs.ts";
import { Unknowable } from "../../../base/unknown.ts";
import { stampOf } from "../../archiving.ts";
import { hgLaunch, runHg } from "../run.ts";

const MAX_SERVERS: number = 3;
/** Python does not give back all the memory that a question took. */
const MAX_QUESTIONS: number = 1000;
const IDLE_MS: number = 5 * 60 * 1000;
const FRAME_HEADER_BYTES: number = 5;

export interface AskOptions {
  readonly timeoutMs?: number;
  /** Asks about a bundle laid over another repository, with the settings of this one. */
  readonly overlay?: { readonly root: string; readonly bundle: string };
}

/** The least recently used comes first. */
const servers: Map<string, CommandServer> = new Map();

/** Node cannot wait for a child's own pipes without its event loop, so the two talk through named ones. */
function openPipe(path: string, ours: "read" | "write"): { ours: number; theirs: number } {
  const { O_RDONLY, O_WRONLY, O_RDWR, O_NONBLOCK } = constants;
  // Opening one end waits until the other is open.
  const both = openSync(path, O_RDWR);
  const ends = {
    ours: openSync(path, O_NONBLOCK | (ours === "read" ? O_RDONLY : O_WRONLY)),
    theirs: openSync(path, ours === "read" ? O_WRONLY : O_RDONLY),
  };
  closeSync(both);
  return ends;
}

/** Calls `step` until `length` bytes have moved. */
function transfer(length: number, deadline: number, step: (offset: number) => number): void {
  let lastProgress = Date.now();
  for (let offset = 0; offset < length; ) {
    if (Date.now() > deadline) throw new Unknowable("hg did not answer in time");
    try {
      const moved = step(offset);
      if (moved === 0) throw new Error("its output ended");
      offset += moved;
      lastProgress = Date.now();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      pause(0.2 + (Date.now() - lastProgress) / 50);
    }
  }
}

/** It ends when its input does, so it cannot outlive this process, however that ends. */
class CommandServer {
  questions: number = 0;
  private readonly child: ChildProcess | undefined;
  private readonly input: number;
  private readonly output: number;
  private readonly idleTimer: NodeJS.Timeout;

  constructor(
    private readonly key: string,
    folder: string,
    args: readonly string[],
    env: Environment,
  ) {
    const input = openPipe(`${folder}/input`, "write");
    const output = openPipe(`${folder}/output`, "read");
    this.input = input.ours;
    this.output = output.ours;
    try {
      this.child = spawn("hg", [...args, "serve", "--cmdserver", "pipe"], {
        cwd: "/",
        env,
        stdio: [input.theirs, output.theirs, "ignore"],
      });
      this.child.on("error", () => {}).unref();
    } catch {
      // A failure to start, whether thrown or emitted, shows as the end of its output.
    }
    closeSync(input.theirs);
    closeSync(output.theirs);
    this.idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
  }

  get hasEnded(): boolean {
    try {
      return readSync(this.output, Buffer.alloc(1)) === 0;
    } catch {
      return false;
    }
  }

  /** A frame is a channel's letter, a length and data. */
  readFrame(deadline: number): { channel: string; data: Buffer } {
    const header = this.read(FRAME_HEADER_BYTES, deadline);
    const channel = header.toString("latin1", 0, 1);
    if (channel !== channel.toLowerCase()) throw new Unknowable("hg asked for input");
    return { channel, data: this.read(header.readUInt32BE(1), deadline) };
  }

  ask(args: readonly string[], deadline: number): RunResult {
    this.questions++;
    this.idleTimer.refresh();
    const body = bytesOf(args.join("\0"));
    const request = Buffer.concat([Buffer.from("runcommand\n\0\0\0\0"), body]);
    request.writeUInt32BE(body.length, request.length - body.length - 4);
    transfer(request.length, deadline, (offset) => writeSync(this.input, request, offset));
    const stdout: Buffer[] = [];
    let stderr = "";
    for (;;) {
      const { channel, data } = this.readFrame(deadline);
      if (channel === "r") return { status: data.readInt32BE(), stdout: Buffer.concat(stdout), stderr };
      if (channel === "o") stdout.push(data);
      else if (channel === "e") stderr += data.toString();
    }
  }

  /** Mercurial takes SIGTERM as its cue to roll back and give up its locks. */
  stop(): void {
    servers.delete(this.key);
    clearTimeout(this.idleTimer);
    closeSync(this.input);
    closeSync(this.output);
    killChild(this.child, "SIGTERM");
    setTimeout(() => killChild(this.child, "SIGKILL"), 1000).unref();
  }

  private read(length: number, deadline: number): Buffer {
    const data = Buffer.allocUnsafe(length);
    transfer(length, deadline, (offset) => readSync(this.output, data, offset, length - offset, null));
    return data;
  }
}

/** Undefined where none can be had, as on Windows, which has no such pipes. */
function serverFor(machine: Machine, root: string, deadline: number): CommandServer | undefined {
  const launch = hgLaunch(machine, root);
  const env = { ...machine.env, ...launch.env };
  const program = findProgram("hg", env);
  // Mercurial loads its modules as it needs them, so a server that outlived an upgrade would mix two versions.
  const key = JSON.stringify([launch.args, env, program && stampOf([machine.realPath(program) ?? program])]);
  const known = servers.get(key);
  if (known && known.questions < MAX_QUESTIONS && !known.hasEnded) {
    servers.delete(key);
    servers.set(key, known);
    return known;
  }
  known?.stop();
  if (servers.size >= MAX_SERVERS) [...servers.values()][0]?.stop();
  const folder = machine.scratch();
  if (IS_WINDOWS || spawnSync("mkfifo", ["input", "output"], { cwd: folder, stdio: "ignore" }).status !== 0)
    return undefined;
  const server = new CommandServer(key, folder, launch.args, env);
  try {
    // Its greeting.
    server.readFrame(deadline);
    servers.set(key, server);
    return server;
  } catch {
    server.stop();
    return undefined;
  }
}

/**
 * As `runHg`, but quick after the first time. One server does for all repositories that have the same settings. It opens
 * the repository afresh for each question, so no answer is stale.
 */
export function askHg(machine: Machine, root: string, args: readonly string[], options: AskOptions = {}): RunResult {
  // NUL separates arguments, so one inside an argument would smuggle in more.
  if (args.some((arg) => arg.includes("\0"))) throw new Unknowable("an argument holds a NUL character");
  const { overlay, timeoutMs = Infinity } = options;
  const deadline = Date.now() + Math.min(timeoutMs, machine.remainingMs());
  if (deadline <= Date.now()) throw new Unknowable("no time was left to ask hg");
  const question = [
    "--cwd",
    overlay?.root ?? root,
    "--repository",
    overlay?.bundle ?? root,
    "--noninteractive",
    ...args,
  ];
  const server = serverFor(machine, root, deadline);
  if (!server) return runHg(machine, root, question, { timeoutMs: deadline - Date.now() });
  try {
    return server.ask(question, deadline);
  } catch (error) {
    server.stop();
    throw error instanceof Unknowable ? error : new Unknowable("hg stopped before it answered");
  }
}
