// Waits only so long for a rule's function. One that never gives control back is the supervisor's to stop.
import type { Runtime } from "./runtime.ts";

let hasGivenUp: boolean = false;

export function noteGivingUp(): void {
  hasGivenUp = true;
}

/** Whether a config's function or program was not waited for, so that it or its children may still be running. */
export function hasLeftWorkRunning(): boolean {
  return hasGivenUp;
}

/** What one function gets: half of the time that is left, so that the others still run. */
export function shareOfTime({ machine }: Runtime): number {
  return Math.max(50, Math.floor(machine.remainingMs() / 2));
}

/** Rejects if the function throws, or if its promise takes more than its share of time. */
export async function callInTime<Args extends unknown[], Result>(
  runtime: Runtime,
  callee: (...args: Args) => Result | Promise<Result>,
  ...args: Args
): Promise<Result> {
  const result = callee(...args);
  if (!(result instanceof Promise)) return result;
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      noteGivingUp();
      reject(new Error("it did not answer in time"));
    }, shareOfTime(runtime));
  });
  return Promise.race([result, late]).finally(() => clearTimeout(timer));
}
