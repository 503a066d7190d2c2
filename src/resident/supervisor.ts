// The guard, run in judge processes. This side runs no config's code, so it can always answer, and kill a late judge.
import { messageOf } from "../base/limits.ts";
import { answerToFailure } from "../guard/failure.ts";
import type { Answer, Guard, GuardOptions } from "../guard/types.ts";
import { logDecisions } from "../state/log.ts";
import type { Job, Outcome } from "./judge.ts";
import { JudgeProcess, type JudgeState, NotDelivered } from "./judge-process.ts";
import { conversationOf, guardOver, type Request, withEvents } from "./requests.ts";

const MAX_JUDGES: number = 8;
/** A judge is then replaced, which bounds the memory that it and a config can gather. */
const MAX_JOBS: number = 2500;
/**
 * How long a judge in each state is waited for before another is started. A start costs about as much as a slow
 * judgement, and a new judge would have to repeat the status that a settling one is reading.
 */
const PATIENCE_MS: Readonly<Record<JudgeState, number>> = {
  starting: Infinity,
  idle: 0,
  judging: 150,
  settling: 1000,
  ended: 0,
};

export interface Supervisor extends Guard {
  /** Settles, and ends the judges. */
  close(): Promise<void>;
}

interface Waiting {
  readonly job: Job;
  resolve(outcome: Promise<Outcome>): void;
}

export function createSupervisor(options: GuardOptions): Supervisor {
  const queue: Waiting[] = [];
  const whenSettled: (() => void)[] = [];
  let judges: JudgeProcess[] = [];
  let timer: NodeJS.Timeout | undefined;

  function startJudge(): void {
    // Each judge that cannot start fails one job, or they would be started for ever.
    const failJob = (error: unknown): void => queue.shift()?.resolve(Promise.reject(error));
    const changed = (): void => queueMicrotask(dispatch);
    try {
      judges.push(new JudgeProcess(options, { changed, failedToStart: failJob }));
    } catch (error) {
      failJob(error);
      changed();
    }
  }

  /** Runs whenever a job arrives or a judge changes its state. */
  function dispatch(): void {
    clearTimeout(timer);
    const idle = (): JudgeProcess[] => judges.filter(({ state }) => state === "idle");
    for (const judge of idle()) if (judge.jobCount >= MAX_JOBS) judge.dismiss();
    for (const judge of idle()) {
      const waiting = queue.shift();
      waiting?.resolve(judge.run(waiting.job));
    }
    // The oldest is the warmest.
    for (const spare of idle().slice(1)) spare.dismiss();
    judges = judges.filter(({ state }) => state !== "ended");
    if (queue.length === 0) {
      if (judges.every(({ state }) => state === "idle")) for (const resolve of whenSettled.splice(0)) resolve();
      return;
    }
    if (judges.length >= MAX_JUDGES) return;
    const waitMs = Math.max(0, ...judges.map(({ state, since }) => since + PATIENCE_MS[state] - performance.now()));
    if (waitMs === 0) startJudge();
    else if (waitMs < Infinity) timer = setTimeout(dispatch, waitMs);
  }

  function enqueue(job: Job): Promise<Outcome> {
    return new Promise((resolve) => {
      queue.push({ job, resolve });
      dispatch();
    });
  }

  async function answer(request: Request): Promise<Answer> {
    const { id, events } = conversationOf(request);
    try {
      const job = { request: withEvents(request, undefined), events: events?.all() };
      const outcome = await enqueue(job).catch((error: unknown) =>
        error instanceof NotDelivered ? enqueue(job) : Promise.reject(error),
      );
      for (const event of outcome.appended) events?.append(event);
      return outcome.answer;
    } catch (error) {
      logDecisions(options.env, [{ kind: "error", reason: messageOf(error), host: options.host, conversation: id }]);
      return answerToFailure("supervisor", request.moment, error);
    }
  }

  function settle(): Promise<void> {
    return new Promise((resolve) => {
      whenSettled.push(resolve);
      dispatch();
    });
  }

  async function close(): Promise<void> {
    await settle();
    for (const judge of judges) judge.dismiss();
  }

  return { ...guardOver(answer, settle), close };
}
