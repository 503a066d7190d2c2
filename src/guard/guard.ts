// What every host calls: judges a tool use, and keeps the records that go with the answer.
import { messageOf } from "../base/limits.ts";
import { LocalMachine } from "../base/local-machine.ts";
import type { Environment, Machine } from "../base/machine.ts";
import type { News } from "../checkpoint/news/index.ts";
import { inspectPolicy, loadPolicy } from "../config/load.ts";
import { PROMPT_EVENT } from "../engine/events.ts";
import { ignoringFailure, sweep } from "../state/layout.ts";
import { type Decision, logDecisions } from "../state/log.ts";
import { answerFor, inShellOf, withNews } from "./answer.ts";
import { before, runningMarkOf } from "./before.ts";
import { answerToFailure } from "./failure.ts";
import { eventsOf, runObservers } from "./observers.ts";
import { orientation } from "./orientation.ts";
import { keepingFor } from "./record.ts";
import type { Answer, Conversation, Guard, GuardOptions, ToolResult, ToolUse } from "./types.ts";
import { keyOfUse } from "./use.ts";

const NOTHING_TO_SAY: Answer = answerFor([], [], false);

export function createGuard(options: GuardOptions): Guard {
  const { env, host } = options;
  const deferred: (() => void)[] = [];

  function settle(): void {
    for (const work of deferred.splice(0)) ignoringFailure(work);
  }

  /** What an earlier event left undone comes first, so that the record stays in order. */
  async function handle(
    work: (machine: Machine) => Answer | Promise<Answer>,
    onFailure: (error: unknown) => Answer,
    shellVariables?: Environment,
  ): Promise<Answer> {
    settle();
    const machine = new LocalMachine(shellVariables ? { ...env, ...shellVariables } : env, options.deadlineMs);
    try {
      return await work(machine);
    } catch (error) {
      return onFailure(error);
    } finally {
      ignoringFailure(() => machine.close());
    }
  }

  function logErrors(reasons: readonly string[], { conversation, calls }: ToolUse): Answer {
    const origin = { host, conversation: conversation.id, cwd: calls[0]?.cwd };
    logDecisions(
      env,
      reasons.map((reason): Decision => ({ kind: "error", reason, ...origin })),
    );
    return NOTHING_TO_SAY;
  }

  async function after(use: ToolUse, result: ToolResult, machine: Machine): Promise<Answer> {
    const [first] = use.calls;
    runningMarkOf(use, options).clear();
    if (!first) return NOTHING_TO_SAY;
    const { policy } = inspectPolicy(first.cwd, env);
    const { recorder, owners } = keepingFor(use.conversation, first.cwd, policy, machine, options);
    const command = first.tool === "bash" ? first.command : `${first.tool} ${first.path}`;
    const report = recorder?.finish(keyOfUse(use), { ...result, command }, options.livesOn ?? false);
    if (recorder) deferred.push(() => recorder.settle());
    const observing = { machine, events: eventsOf(use.conversation, env), owners };
    for (const call of use.calls) {
      logErrors(await runObservers(call, result, observing).catch((error: unknown) => [messageOf(error)]), use);
    }
    // After the observers, or the news would die with a judge that one of them had stuck.
    report?.();
    return inShellOf(use, withNews(NOTHING_TO_SAY, recorder?.news));
  }

  function atPrompt(conversation: Conversation, cwd: string, machine: Machine): News | undefined {
    sweep(env);
    const { recorder } = keepingFor(conversation, cwd, inspectPolicy(cwd, env).policy, machine, options);
    recorder?.atPrompt();
    return recorder?.news;
  }

  function prompt(conversation: Conversation, cwd: string, machine: Machine): Answer {
    const event = { type: PROMPT_EVENT, data: undefined, timestamp: Date.now() };
    ignoringFailure(() => eventsOf(conversation, env)?.append(event));
    return withNews(NOTHING_TO_SAY, atPrompt(conversation, cwd, machine));
  }

  function start(conversation: Conversation, cwd: string, machine: Machine): Answer {
    const message = ignoringFailure(() => orientation(cwd, machine)) ?? "";
    const { notices } = loadPolicy(cwd, env, !conversation.subagent);
    return withNews({ decision: "allow", message, notices }, atPrompt(conversation, cwd, machine));
  }

  return {
    before: (use, { canAsk }) =>
      handle(
        async (machine) => inShellOf(use, await before(use, canAsk, machine, options)),
        (error) => {
          runningMarkOf(use, options).clear();
          logErrors([messageOf(error)], use);
          return answerToFailure("guard", "before", error);
        },
        use.shellVariables,
      ),
    after: (use, result) =>
      handle(
        (machine) => after(use, result, machine),
        (error) => logErrors([messageOf(error)], use),
      ),
    prompt: (conversation, cwd) =>
      handle(
        (machine) => prompt(conversation, cwd, machine),
        () => NOTHING_TO_SAY,
      ),
    start: (conversation, cwd) =>
      handle(
        (machine) => start(conversation, cwd, machine),
        () => NOTHING_TO_SAY,
      ),
    settle: async () => settle(),
  };
}
