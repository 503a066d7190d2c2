// The resident guard over a long conversation.
import { appendFileSync } from "node:fs";
import { processes, Resident } from "../test/resident/client.ts";
import { callResident } from "./calls.ts";
import { callsIn } from "./commands.ts";
import { newProject, startAfresh } from "./fixtures.ts";
import { count, median, megabytes, ms, printTable } from "./measure.ts";

const CALLS = 10_000;
const COMPARED_CALLS = 1000;
const WRITE_ONE_IN = 5;

function kilobytesUnder(pid: number, all = processes()): number {
  const children = all.filter(({ parent }) => parent === pid).map((child) => kilobytesUnder(child.pid, all));
  return children.reduce((sum, each) => sum + each, all.find((each) => each.pid === pid)?.kilobytes ?? 0);
}

/** With a resident, a repository and a state folder of its own. */
function startConversation() {
  const sandbox = startAfresh(newProject({ system: "git", files: 1000 }));
  const cwd = sandbox.path("repo");
  const resident = new Resident(sandbox);
  const { Reading } = callsIn("git");
  const build = () => appendFileSync(`${cwd}/out.txt`, "built\n");
  const times: number[] = [];
  const isWrite = (at: number) => at % WRITE_ONE_IN === 0;

  async function goOn(calls: number) {
    for (const end = times.length + calls; times.length < end; ) {
      const at = times.length;
      const command = isWrite(at) ? "sh build.sh" : Reading[at % Reading.length];
      times.push(await callResident(resident, cwd, `${command} # ${at}`, isWrite(at) ? build : () => undefined));
    }
  }

  async function finish() {
    const from = times.length - COMPARED_CALLS;
    const latest = (writes: boolean) => ms(median(times.filter((_, at) => at >= from && isWrite(at) === writes)));
    const memory = megabytes(kilobytesUnder(resident.child.pid));
    await resident.close();
    return [`${count(from + 1)} to ${count(times.length)}`, latest(false), latest(true), memory];
  }
  return { goOn, finish };
}

export async function benchEndurance() {
  const old = startConversation();
  await old.goOn(CALLS);
  const young = startConversation();
  // They take turns, since the machine drifts by more than they differ.
  for (let calls = 0; calls < COMPARED_CALLS; calls += WRITE_ONE_IN) {
    for (const conversation of [young, old]) await conversation.goOn(WRITE_ONE_IN);
  }
  printTable("The resident guard over time", [
    ["Calls", "Reading", "Writing", "Memory, in all"],
    await young.finish(),
    await old.finish(),
  ]);
}
