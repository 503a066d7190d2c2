// One judge, as its supervisor sees it.
import { type ChildProcess, spawn } from "node:child_process";
import { installationRoot } from "../base/installation.ts";
import { DEADLINE_MS } from "../base/limits.ts";
import { HAS_PROCESS_GROUPS, killChild, killGroup, startReaper, unreference } from "../base/processes.ts";
import type { GuardOptions } from "../guard/types.ts";
import type { Job, JudgeMessage, Outcome } from "./judge.ts";
import { JUDGE_OPTIONS } from "./memory.ts";

/** Room for a first build. With the deadline, it is within a host's 30 seconds. */
const START_MS: number = 15_000;
/** Lets the guard's own deadline, whose message says more, come first. */
const GRACE_MS: number = 1000;
/** Of what a config prints during one job. */
const MAX_PRINTED_BYTES: number = 64 * 1024;

export type JudgeState = "starting" | "idle" | "judging" | "settling" | "ended";

/** The judge had ended before the job reached it, so another may take the job. */
export class NotDelivered extends Error {}

export class JudgeProcess {
  state: JudgeState = "starting";
  /** When it came into that state. */
  since: number = performance.now();
  jobCount: number = 0;
  private readonly child: ChildProcess;
  private readonly reaper: ChildProcess | undefined;
  private readonly allowedMs: number;
  private timer: NodeJS.Timeout | undefined;
  private job: { resolve(outcome: Outcome): void; reject(error: Error): void } | undefined;
  private printedBytes: number = 0;

  constructor(
    { env, ...options }: GuardOptions,
    private readonly listener: { changed(): void; failedToStart(error: Error): void },
  ) {
    const root = installationRoot();
    this.allowedMs = (options.deadlineMs ?? DEADLINE_MS) + GRACE_MS;
    this.child = spawn(process.execPath, [...JUDGE_OPTIONS, `${root}/launcher/judge.cjs`, JSON.stringify(options)], {
      // Bun would run what a project's bunfig.toml names.
      cwd: root,
      // Under Bun the running program is the host itself, and this makes it act as Bun.
      env: { ...env, BUN_BE_BUN: "1" },
      stdio: ["ignore", "pipe", "pipe", "ipc"],
      detached: HAS_PROCESS_GROUPS,
      windowsHide: true,
    });
    const { child } = this;
    // A supervisor that is itself killed cannot kill a stuck judge, so the reaper does when its input ends without a
    // line. Windows ends a process's children by itself.
    this.reaper = HAS_PROCESS_GROUPS && child.pid ? startReaper(child.pid, "! read -r line") : undefined;
    child.on("message", (message: JudgeMessage) => this.receive(message));
    child.on("error", (error) => this.kill(`its judge process failed (${error.message})`));
    child.on("exit", (status, signal) => this.kill(`its judge process ended (${signal ?? `status ${status}`})`));
    for (const output of [child.stdout, child.stderr]) output?.on("data", (bytes: Buffer) => this.print(bytes));
    // Only a job's timer keeps the supervisor running.
    unreference(child);
    this.timer = setTimeout(() => this.kill("its judge process did not start in time"), START_MS);
  }

  /** For an idle judge. Rejects if it ends, or is late and is killed. */
  run(job: Job): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      this.child.send(job, (error) => {
        if (!error) return;
        const cause = `its judge process failed (${error.message})`;
        reject(new NotDelivered(cause));
        this.kill(cause);
      });
      this.job = { resolve, reject };
      this.jobCount++;
      this.printedBytes = 0;
      this.enter("judging");
    });
  }

  /** Ends an idle judge. What a config has left running in the background goes on. */
  dismiss(): void {
    killChild(this.child, "SIGKILL");
    this.end();
  }

  /** Ends the judge and all that it has started. */
  private kill(cause: string): void {
    if (this.state === "ended") return;
    killGroup(this.child.pid);
    killChild(this.child, "SIGKILL");
    if (this.state === "starting") this.listener.failedToStart(new Error(cause));
    this.job?.reject(new Error(cause));
    this.end();
  }

  private end(): void {
    this.reaper?.stdin?.end("\n");
    this.enter("ended");
  }

  private receive(message: JudgeMessage): void {
    if (this.state === "ended") return;
    if (message.kind === "outcome") this.job?.resolve(message);
    this.job = undefined;
    this.enter(message.kind === "outcome" ? "settling" : "idle");
  }

  private enter(state: JudgeState): void {
    this.state = state;
    this.since = performance.now();
    clearTimeout(this.timer);
    if (state === "judging" || state === "settling") {
      const cause = `it was stopped after ${this.allowedMs / 1000} seconds; a function or pattern of a config may be stuck`;
      this.timer = setTimeout(() => this.kill(cause), this.allowedMs);
    }
    this.listener.changed();
  }

  private print(bytes: Buffer): void {
    if (this.printedBytes < MAX_PRINTED_BYTES) process.stderr.write(bytes);
    this.printedBytes += bytes.length;
  }
}
