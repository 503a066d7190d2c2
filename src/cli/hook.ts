import type { Command } from "commander";
import { HOST_NAMES } from "../hosts/index.ts";
import { HOOK_HOSTS } from "../hosts/protocols.ts";
import { examples, UsageError } from "./support.ts";

const COMMANDS = [
  { name: "hook", description: "answer one event of an agent, read from standard input", input: "payload.json" },
  {
    name: "serve",
    description: "stay running, and answer an agent's events a line at a time",
    input: "requests.jsonl",
  },
] as const;

/** For help alone: the launcher sends a well-formed `hook HOST` or `serve HOST` straight to its entry. */
export function register(program: Command): void {
  for (const { name, description, input } of COMMANDS) {
    program
      .command(name)
      .description(description)
      .argument("<host>", HOOK_HOSTS.join(", "))
      .addHelpText("after", examples(`vcs-steering ${name} ${HOST_NAMES[0]} < ${input}`))
      .action(() => {
        throw new UsageError(`write it as \`vcs-steering ${name} HOST\``);
      });
  }
}
