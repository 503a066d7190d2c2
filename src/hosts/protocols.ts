// The hosts that start hooks. A new one is a folder beside this file, a line here, and a line in index.ts.
import { claude } from "./claude/protocol.ts";
import { codex } from "./codex/protocol.ts";
import { copilot } from "./copilot/protocol.ts";
import { cursor } from "./cursor/protocol.ts";
import { gemini } from "./gemini/protocol.ts";
import { type Exchange, openExchange, type Protocol } from "./hooks/exchange.ts";
import type { Payload } from "./payload.ts";

const PROTOCOLS: ReadonlyMap<string, Protocol> = new Map(Object.entries({ claude, codex, copilot, cursor, gemini }));

export const HOOK_HOSTS: readonly string[] = [...PROTOCOLS.keys()];

export type OpenExchange = (payload: Payload) => Exchange;

/** Reads the payloads that are sent to `hook NAME`. */
export function protocolOf(name: string): OpenExchange | undefined {
  const own = PROTOCOLS.get(name);
  if (!own) return undefined;
  return (payload) => {
    const guest = own.hasGuests ? [...PROTOCOLS].find(([, protocol]) => protocol.recognises?.(payload)) : undefined;
    const [host, protocol] = guest ?? [name, own];
    return openExchange(host, protocol, payload);
  };
}
