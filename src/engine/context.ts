// Builds the `ctx` that a rule's functions receive.

import type { Author, ExecOptions, ExecResult, Input, PredicateContext, Verdict } from "../api/context.ts";
import type { Stake } from "../api/effects.ts";
import type { Repository } from "../api/repository.ts";
import { isAbsolute, resolvePath } from "../base/paths.ts";
import { Unknowable } from "../base/unknown.ts";
import { noteGivingUp, shareOfTime } from "./in-time.ts";
import type { Journal } from "./journal.ts";
import type { Policy } from "./policy.ts";
import type { Runtime } from "./runtime.ts";
import type { Step } from "./step.ts";
import { UNKNOWN_CWD, walkerStateOf } from "./trackers.ts";

/** What the rules of one judgement share. */
export interface Session {
  readonly policy: Policy;
  readonly runtime: Runtime;
  readonly journal: Journal;
  readonly executions: Map<string, Promise<ExecResult>>;
  preview(command: string): Promise<Verdict>;
}

function inputOf(step: Step): Input {
  const { call, command } = step;
  if (call.tool !== "bash") return { tool: call.tool, path: call.path, content: call.content };
  return { tool: call.tool, command: step.spellings()[0], basename: command?.program, args: command?.args };
}

async function execute(
  { runtime, executions }: Session,
  step: Step,
  program: string,
  args: readonly string[],
  { cwd, timeoutMs = shareOfTime(runtime) }: ExecOptions = {},
): Promise<ExecResult> {
  // Ends a function that was given up on and still polls.
  runtime.machine.checkDeadline();
  if ((cwd ?? step.cwd ?? UNKNOWN_CWD) === UNKNOWN_CWD) throw new Error("the directory is not known");
  const directory = resolvePath(step.cwd ?? step.call.cwd, cwd);
  const key = JSON.stringify([program, args, directory]);
  const execution =
    executions.get(key) ??
    runtime.exec?.(program, args, { cwd: directory }) ??
    Promise.resolve().then(() => {
      const limit = Date.now() + timeoutMs;
      try {
        const { stdout, stderr, status } = runtime.machine.run(program, args, { cwd: directory, timeoutMs });
        return { stdout: stdout.toString(), stderr, exitCode: status };
      } finally {
        if (Date.now() >= limit) noteGivingUp();
      }
    });
  executions.set(key, execution);
  // On a later turn, or a function that polls would keep its own time limit from being noticed.
  return execution.finally(() => new Promise((resolve) => setImmediate(resolve)));
}

export function fingerprintOf({ fingerprint }: Runtime, directory: string | undefined): string {
  if (!fingerprint) throw new Unknowable("there is no record of this working tree");
  if (directory === undefined) throw new Unknowable("the directory is not known");
  return fingerprint(directory);
}

export function contextOf(session: Session, step: Step): PredicateContext {
  const { policy, journal } = session;
  return {
    cwd: step.cwd ?? UNKNOWN_CWD,
    tool: step.call.tool,
    source: step.source,
    effects: step.effects,
    writes: step.prediction.written ?? [],
    settings: policy.settings,
    get input(): Input {
      return inputOf(step);
    },
    get walkerState(): Readonly<Record<string, unknown>> {
      return walkerStateOf(policy, step);
    },
    get repository(): Repository | undefined {
      return step.repository();
    },
    get agentLoopIndex(): number {
      return journal.promptCount();
    },
    exec: (program, args, options) => execute(session, step, program, args, options),
    authorsOf(path: string | Stake): readonly Author[] {
      const { authorsOf } = session.runtime;
      if (!authorsOf) throw new Unknowable("there is no record of who wrote what");
      if (typeof path !== "string") return authorsOf(path);
      if (step.cwd === undefined && !isAbsolute(path)) throw new Unknowable("the directory is not known");
      return authorsOf(resolvePath(step.cwd ?? step.call.cwd, path));
    },
    promptTime: () => session.runtime.promptTime?.() ?? 0,
    fingerprint: () => fingerprintOf(session.runtime, step.cwd),
    preview: session.preview,
    appendEntry: (type, data) => journal.append(type, data),
    findEntries: (type) => journal.entries(type),
  };
}
