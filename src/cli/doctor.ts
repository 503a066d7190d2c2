import type { Command } from "commander";
import { printable } from "../api/text.ts";
import { type Diagnosis, diagnoseConfig } from "../config/diagnose.ts";
import { loadHosts } from "../hosts/index.ts";
import { protocolOf } from "../hosts/protocols.ts";
import { examineHost, type HostHealth } from "../hosts/setup/health.ts";
import { type ResidentStatus, residentStatus } from "../resident/status.ts";
import { currentPlace } from "./setup.ts";
import { colour, directoryOf, examples, print, printJson } from "./support.ts";

interface HostReport extends HostHealth {
  /** For a guarded host that can keep the guard running. Null if it never has. */
  readonly resident?: ResidentStatus | null;
}

interface Health {
  readonly healthy: boolean;
  readonly hosts: readonly HostReport[];
  /** Those of no one host: with a config, with trust, or that nothing is guarded. */
  readonly problems: readonly Diagnosis[];
}

async function examine(): Promise<Health> {
  const place = currentPlace();
  const hosts: HostReport[] = [];
  for (const host of await loadHosts()) {
    const health = await examineHost(host, place);
    const canReside = health.status === "guarded" && protocolOf(host.name)?.({}).protocol.hasResident;
    hosts.push(canReside ? { ...health, resident: residentStatus(host.name, place.env) ?? null } : health);
  }
  const problems = diagnoseConfig(directoryOf(undefined), place.env);
  const has = (wanted: HostHealth["status"]): boolean => hosts.some(({ status }) => status === wanted);
  if (!has("guarded")) {
    const fix = has("unguarded") ? "Apply the fixes given for each agent." : "Run `vcs-steering install`.";
    problems.push({ problem: "No agent is guarded.", fix });
  }
  return { healthy: problems.length === 0 && !has("unguarded"), hosts, problems };
}

function printProblems(problems: readonly Diagnosis[], indent: string): void {
  for (const { problem, fix } of problems) print(`${indent}${problem}\n${indent}${colour.bold("Fix:")} ${fix}`);
}

function describeResident(resident: ResidentStatus | null): string {
  if (!resident) return "No session has started the resident guard yet. Until one does, a hook starts for each call.";
  return `The resident guard ${resident.isRunning ? "is running, since" : "is not running. It last started"} ${resident.started}.`;
}

function printHealth({ healthy, hosts, problems }: Health): void {
  const paints = { guarded: colour.green, unguarded: colour.red, "not set up": colour.yellow, absent: colour.dim };
  for (const { host, status, sources, problems, advice = [], resident } of hosts) {
    print(`${host.padEnd(10)}${paints[status](status)}  ${colour.dim(sources.map(printable).join(", "))}`.trimEnd());
    if (resident !== undefined) print(`  ${colour.dim(describeResident(resident))}`);
    printProblems([...problems, ...advice], "  ");
  }
  print("");
  printProblems(problems, "");
  print(healthy ? colour.green("Healthy.") : colour.red("Not healthy."));
}

async function doctor({ json }: { readonly json?: boolean }): Promise<void> {
  const health = await examine();
  (json ? printJson : printHealth)(health);
  process.exitCode = health.healthy ? 0 : 1;
}

export function register(program: Command): void {
  program
    .command("doctor")
    .description("try each agent's hook on a harmful sample, and say how to fix what fails")
    .option("--json", "print the report as JSON")
    .addHelpText("after", examples("vcs-steering doctor", "vcs-steering doctor --json"))
    .action(doctor);
}
