// Runs a host, or the guard as a host would.
import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { printable, shorten } from "../../api/text.ts";
import { IS_WINDOWS } from "../../base/programs.ts";

/** A host's time-out for one event: room for a first build and for the guard's own deadline. */
export const HOOK_SECONDS: number = 30;

/** What the program printed. Without `args`, `program` is a shell command. Throws unless it succeeds. */
export function outputOf(program: string, args: readonly string[] | undefined, options: SpawnSyncOptions): string {
  const { status, stdout, stderr, error } = spawnSync(program, args ?? [], {
    timeout: HOOK_SECONDS * 1000,
    ...options,
    shell: args === undefined && (!IS_WINDOWS || "powershell.exe"),
    encoding: "utf8",
  });
  if (status === 0) return stdout;
  const lines = (stderr ?? "").trim().split("\n");
  const cause = lines.find((line) => /^\w*Error\b/.test(line)) ?? lines.join(" ");
  throw new Error(shorten(printable(cause || (error?.message ?? `it ended with status ${status}`)), 400));
}
