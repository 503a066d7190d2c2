import { send } from "../hosts/hooks/stdio.ts";
import { HOOK_HOSTS, type OpenExchange, protocolOf } from "../hosts/protocols.ts";

/** Ends the process if no such host starts hooks. */
export function protocolOrUsage(command: "hook" | "serve", host: string): OpenExchange {
  const refusal = `Usage: vcs-steering ${command} HOST, where HOST is one of: ${HOOK_HOSTS.join(", ")}`;
  return protocolOf(host) ?? process.exit(send({ refusal }));
}
