// A judge: the process that runs the guard, and with it the code of configs. It takes one job at a time.
import type { StoredEvent } from "../engine/events.ts";
import { hasLeftWorkRunning } from "../engine/in-time.ts";
import { createGuard } from "../guard/guard.ts";
import type { Answer, GuardOptions } from "../guard/types.ts";
import { ignoringFailure } from "../state/layout.ts";
import { keepSmall } from "./memory.ts";
import { putTo, type Request, withEvents } from "./requests.ts";

export interface Job {
  readonly request: Request;
  /** A copy of the host's own store of events, where it has one. */
  readonly events: readonly StoredEvent[] | undefined;
}

export interface Outcome {
  readonly answer: Answer;
  /** For the host's own store. */
  readonly appended: readonly StoredEvent[];
}

/** A judge says `idle` once it has started, and again once it has settled after each outcome. */
export type JudgeMessage = { readonly kind: "idle" } | ({ readonly kind: "outcome" } & Outcome);

export function runJudge(options: Omit<GuardOptions, "env">): void {
  // Set only to start this process, and would change what a config's own Bun programs do.
  delete process.env.BUN_BE_BUN;
  if (options.livesOn) keepSmall("judge");
  const guard = createGuard({ ...options, env: process.env });
  const send = (message: JudgeMessage): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));
  const exit = process.exit.bind(process);

  async function work({ request, events }: Job): Promise<void> {
    const appended: StoredEvent[] = [];
    const all = (): StoredEvent[] => [...(events ?? []), ...appended];
    const store = {
      all,
      append: (event: StoredEvent) => appended.push(event),
      read: (types: readonly string[]) => all().filter(({ type }) => types.includes(type)),
    };
    // A host starts its hooks there, and a config may rely on that.
    ignoringFailure(() => process.chdir("use" in request ? (request.use.calls[0]?.cwd ?? ".") : request.cwd));
    const answer = await putTo(guard, withEvents(request, events && store));
    await send({ kind: "outcome", answer, appended });
    await guard.settle();
    // The supervisor then kills all that this process has started.
    if (hasLeftWorkRunning()) exit();
    await send({ kind: "idle" });
  }

  // One rule's slip makes that rule unknown. Were the judge to end, the whole call would be refused.
  process.exit = (): never => {
    throw new Error("a config must not call process.exit()");
  };
  process.on("uncaughtException", (error) => console.error(error));
  process.on("disconnect", () => exit());
  process.on("message", (job: Job) => work(job).catch(() => exit(1)));
  send({ kind: "idle" });
}
