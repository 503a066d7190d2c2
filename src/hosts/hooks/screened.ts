// Answers a payload without the guard, where its call passes the screen.
import type { Environment } from "../../base/machine.ts";
import { passesScreen } from "../../guard/screen.ts";
import { keyOfUse } from "../../guard/use.ts";
import { ignoringFailure } from "../../state/layout.ts";
import { protocolOf } from "../protocols.ts";
import { isToolMoment, type Reply } from "./exchange.ts";
import { awaitedIn, parsePayload, SILENCE, useOf } from "./respond.ts";

/** Undefined for any other payload, a faulty one included: `respond` must answer those. */
export function screenedReply(host: string, input: string, env: Environment): Reply | undefined {
  return ignoringFailure(() => {
    const exchange = protocolOf(host)?.(parsePayload(input));
    if (!exchange || !isToolMoment(exchange.moment)) return undefined;
    const use = useOf(exchange, env);
    const isAwaited = !awaitedIn(exchange, env).isClearOf(keyOfUse(use));
    if (isAwaited || !passesScreen(use, { host: exchange.host, env })) return undefined;
    return exchange.protocol.reply(SILENCE, exchange);
  });
}
