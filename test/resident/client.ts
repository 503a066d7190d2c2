// Talks to a real `vcs-steering serve`, as a host would.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import type { Sandbox } from "../support/sandbox.ts";
import { LAUNCHER } from "../support/tools.ts";

const children: ChildProcess[] = [];

/** A resident that a failed test has left open would keep its file from ending. */
export function killResidents() {
  for (const child of children.splice(0)) child.kill("SIGKILL");
}

export class Resident {
  readonly child;
  readonly ended;
  private readonly waiting = new Map<unknown, (response: object | undefined) => void>();
  private lastId = 0;

  constructor(sandbox: Sandbox, { launcher = LAUNCHER, host = "claude" } = {}) {
    this.child = spawn(process.execPath, [launcher, "serve", host], {
      env: sandbox.env,
      stdio: ["pipe", "pipe", "ignore"],
    });
    children.push(this.child);
    createInterface({ input: this.child.stdout }).on("line", (line) => {
      const { id, ...response } = JSON.parse(line);
      this.waiting.get(id)?.(response);
      this.waiting.delete(id);
    });
    this.ended = once(this.child, "close").then(([status]) => {
      for (const resolve of this.waiting.values()) resolve(undefined);
      return status;
    });
  }

  /** Undefined if it ends without answering. */
  ask(payload: object) {
    this.lastId++;
    return this.send(JSON.stringify({ id: this.lastId, payload }), this.lastId);
  }

  send(line: string, id: unknown) {
    this.child.stdin.write(`${line}\n`);
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  close() {
    this.child.stdin.end();
    return this.ended;
  }
}

export function claudePayload(cwd: string, command: string, fields: object = {}) {
  const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } };
  return { session_id: "one", tool_use_id: "use", cwd, ...call, ...fields };
}

export const reasonIn = (response): string => response?.json?.hookSpecificOutput?.permissionDecisionReason ?? "";

/** Every process that has not ended. */
export function processes() {
  const { stdout } = spawnSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,rss=,stat=,args="], { encoding: "utf8" });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +([^Z ]\S*) +(.*)$/gm)].map(([, pid, parent, rss, , command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    kilobytes: Number(rss),
    command,
  }));
}

export const isAlive = (pid: number) => processes().some((each) => each.pid === pid);

export const judgesOf = ({ child }: Resident) =>
  processes().filter(({ parent, command }) => parent === child.pid && command.includes("judge.cjs"));

/** The limit only ends a test that has failed. */
export async function until(isSo: () => unknown) {
  for (let tries = 0; !isSo(); tries++) {
    if (tries > 1200) throw new Error(`it never became true that ${isSo}`);
    await setTimeout(50);
  }
}

/** The id that a process writes to a file, once it has. */
export async function pidIn(path: string) {
  await until(() => existsSync(path) && readFileSync(path, "utf8").endsWith("\n"));
  return Number(readFileSync(path, "utf8"));
}
