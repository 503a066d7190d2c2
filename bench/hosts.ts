// All the hooks of a call, for each host, beside the peer's one.
import { HOOK_HOSTS } from "../test/hosts/payloads.ts";
import { Resident } from "../test/resident/client.ts";
import { inHostProcess, throughHooks, throughPeer, throughServe } from "./calls.ts";
import { callsIn } from "./commands.ts";
import { describe, project, type Repository, status } from "./fixtures.ts";
import { medians, ms, printTable, ratio } from "./measure.ts";

/** Reading calls are quick, and differ by little. A scene gives the rounds for writing calls. */
const READING_ROUNDS = 48;

const SCENES: readonly (Repository & { rounds: number })[] = [
  { system: "git", files: 1000, rounds: 24 },
  { system: "git", files: 100_000, rounds: 8 },
  { system: "hg", files: 1000, rounds: 8 },
  { system: "hg", files: 10_000, rounds: 8 },
];

export async function benchHosts() {
  const rows: string[][] = [];
  for (const scene of SCENES) {
    const sandbox = project(scene);
    const resident = new Resident(sandbox);
    const pauseMs = 2 * (await status(sandbox, scene)(0));
    for (const [kind, commands] of Object.entries(callsIn(scene.system))) {
      const jobs = {
        peer: throughPeer(sandbox, commands),
        serve: throughServe(resident, sandbox, commands, pauseMs),
        inProcess: inHostProcess(sandbox, commands),
        ...Object.fromEntries(HOOK_HOSTS.map((host) => [host, throughHooks(host, sandbox, commands)])),
      };
      const { peer, ...ours } = await medians(jobs, kind === "Reading" ? READING_ROUNDS : scene.rounds);
      const cells = Object.values(ours).map((time) => `${ms(time)}, ${ratio(time, peer)}`);
      rows.push([describe(scene), kind, ms(peer), ...cells]);
    }
    await resident.close();
  }
  const hooks = HOOK_HOSTS.map((host) => `\`hook ${host}\``);
  printTable("All the hooks of a call", [
    ["Repository", "Call", "cc-safety-net", "`serve`", "pi, OpenCode", ...hooks],
    ...rows,
  ]);
}
