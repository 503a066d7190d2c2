// `vcs-steering serve HOST`: answers the payloads of `hook HOST`, a line each, until its input ends.
import { messageOf } from "../base/limits.ts";
import type { Guard } from "../guard/types.ts";
import type { Reply } from "../hosts/hooks/exchange.ts";
import { parsePayload, respond, respondToFailure } from "../hosts/hooks/respond.ts";
import { isPayload } from "../hosts/payload.ts";
import type { OpenExchange } from "../hosts/protocols.ts";
import { keepSmall } from "../resident/memory.ts";
import { noteResident } from "../resident/status.ts";
import { createSupervisor } from "../resident/supervisor.ts";
import { logDecisions } from "../state/log.ts";

/** In a clone the check takes a millisecond, so a burst of calls shares one. */
const RECHECK_MS: number = 1000;

export interface Service {
  readonly host: string;
  readonly open: OpenExchange;
  /** Whether the installation is still the one that this process was built from. */
  isCurrent(): boolean;
}

/** Responses may come in another order than their requests, which are `{ id, payload }`. */
export interface Response extends Reply {
  readonly id: unknown;
  /** The event after this call need not be sent. */
  readonly needsNoLook?: boolean;
}

async function* linesOf(input: NodeJS.ReadableStream): AsyncGenerator<string> {
  let rest = "";
  for await (const piece of input.setEncoding("utf8")) {
    const lines = String(piece).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    yield* lines;
  }
  yield rest;
}

async function responseTo(line: string, { open }: Service, supervisor: Guard): Promise<Response> {
  let id: unknown = null;
  let exchange = open({});
  let needsNoLook: boolean | undefined;
  const before: Guard["before"] = async (use, host) => {
    const answer = await supervisor.before(use, host);
    needsNoLook = answer.needsNoLook;
    return answer;
  };
  try {
    const request = parsePayload(line);
    id = request.id ?? null;
    if (!isPayload(request.payload)) throw new Error("the request has no payload");
    exchange = open(request.payload);
    const reply = await respond(exchange, () => ({ ...supervisor, before }), { env: process.env, livesOn: true });
    return { id, ...reply, needsNoLook };
  } catch (error) {
    logDecisions(process.env, [{ kind: "error", reason: messageOf(error), host: exchange.host }]);
    return { id, ...respondToFailure(exchange, error) };
  }
}

/** It also ends, leaving that request unanswered, at the first request after the installation has changed. */
export async function serve(service: Service): Promise<void> {
  const supervisor = createSupervisor({ host: service.host, env: process.env, livesOn: true });
  const pending = new Set<Promise<unknown>>();
  let checked = performance.now();
  // The host has gone.
  process.stdout.on("error", () => process.exit());
  keepSmall("supervisor");
  noteResident(service.host, process.env);
  for await (const line of linesOf(process.stdin)) {
    if (line.trim() === "") continue;
    if (performance.now() - checked > RECHECK_MS) {
      if (!service.isCurrent()) break;
      checked = performance.now();
    }
    const sent: Promise<unknown> = responseTo(line, service, supervisor)
      .then((response) => new Promise((written) => process.stdout.write(`${JSON.stringify(response)}\n`, written)))
      .then(() => pending.delete(sent));
    pending.add(sent);
  }
  await Promise.all(pending);
  await supervisor.close();
}
