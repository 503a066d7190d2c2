// The child process of src/config/compile.ts. It reads a request, and prints reports.
import { readFileSync } from "node:fs";
import { HAS_PROCESS_GROUPS, killGroup, startReaper } from "../base/processes.ts";
import { type CompileRequest, REPORT_MARK, type Report } from "../config/compile.ts";
import { examineConfig } from "../config/compiler/examine.ts";

/** The parent kills this process's group when the time is up. Were it killed first, a stuck config would run for ever. */
function endGroupAfter(timeoutMs: number): void {
  const reaper = startReaper(process.pid, `sleep ${Math.ceil(timeoutMs / 1000) + 1}`);
  process.on("exit", () => killGroup(reaper.pid));
}

export async function main(): Promise<void> {
  if (HAS_PROCESS_GROUPS) endGroupAfter(Number(process.argv[2]));
  // Taken before the config can replace them.
  const write = process.stdout.write.bind(process.stdout);
  const exit = process.exit.bind(process);
  const send = (report: Report): Promise<unknown> =>
    new Promise((sent) => write(`${REPORT_MARK}${JSON.stringify(report)}\n`, sent));
  const request: CompileRequest = JSON.parse(readFileSync(0, "utf8"));
  await send(await examineConfig(request, send));
  exit(0);
}
