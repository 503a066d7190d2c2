// Ends a child process, alone or with all that it has started.
import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { IS_WINDOWS } from "./programs.ts";

export const HAS_PROCESS_GROUPS: boolean = !IS_WINDOWS;

/** Node's own `kill`, on a child that has just failed to start, signals an arbitrary id: even 0, the host's whole group. */
export function killChild(child: ChildProcess | undefined, signal: NodeJS.Signals): void {
  if (child?.pid) child.kill(signal);
}

export function killGroup(leader: number | undefined): void {
  try {
    if (leader && HAS_PROCESS_GROUPS) process.kill(-leader, "SIGKILL");
  } catch {
    // None of them is left.
  }
}

/** Lets this process end while the child runs. */
export function unreference(child: ChildProcess): void {
  child.unref();
  child.channel?.unref?.();
  for (const pipe of child.stdio) (pipe as Partial<Socket> | null)?.unref?.();
}

/** A shell that outlives this process, and kills the group once the command `condition` succeeds. */
export function startReaper(leader: number, condition: string): ChildProcess {
  const reaper = spawn("/bin/sh", ["-c", `${condition} && kill -9 -${leader}`], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  for (const part of [reaper, reaper.stdin]) part?.on("error", () => undefined);
  unreference(reaper);
  return reaper;
}
