// The `vcs-steering` program, and the judges that it starts. Its commands share a bundle so that, once a hook has run,
// an agent can run `undo` in a sandbox where nothing could be built.
import { messageOf } from "../base/limits.ts";
import { resolvePath } from "../base/paths.ts";
import { keepOutline } from "../config/keep-outline.ts";
import { printed, type Reply } from "../hosts/hooks/exchange.ts";
import { parsePayload, respond, respondToFailure } from "../hosts/hooks/respond.ts";
import { readInput, send } from "../hosts/hooks/stdio.ts";
import { text } from "../hosts/payload.ts";
import { protocolOf } from "../hosts/protocols.ts";
import { createContainedGuard } from "../resident/contained.ts";
import type { Supervisor } from "../resident/supervisor.ts";
import { ignoringFailure } from "../state/layout.ts";
import { logDecisions } from "../state/log.ts";
import { protocolOrUsage } from "./usage.ts";
import { answerSamples, WRITING_SAMPLES } from "./warm-up.ts";

export { runJudge } from "../resident/judge.ts";

/** `hook HOST`. It ends the process. */
export async function answerHook(host: string, read: () => string = readInput): Promise<never> {
  const open = protocolOrUsage("hook", host);
  let exchange = open({});
  let guard: Supervisor | undefined;
  let reply: Reply;
  try {
    exchange = open(parsePayload(read()));
    const options = { host: exchange.host, env: process.env };
    reply = await respond(exchange, () => (guard ??= createContainedGuard(options)), options);
  } catch (error) {
    logDecisions(process.env, [{ kind: "error", reason: messageOf(error), host: exchange.host }]);
    reply = respondToFailure(exchange, error);
  }
  const status = send(reply);
  await guard?.close();
  if (guard) ignoringFailure(() => keepOutline(resolvePath(text(exchange.payload, "cwd")), process.env));
  process.exit(status);
}

export async function runCommand(args: readonly string[]): Promise<void> {
  // On demand, so that a hook runs none of it.
  const { main } = await import("../cli/main.ts");
  await main(args);
}

export function warmUp(): Promise<void> {
  return answerSamples(WRITING_SAMPLES, async (host, input, env) => {
    const guard = createContainedGuard({ host, env });
    const exchange = protocolOf(host)?.(parsePayload(input));
    if (exchange) printed(await respond(exchange, () => guard, { env }));
    await guard.close();
  });
}
