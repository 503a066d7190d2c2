// Which results an observer wants.
import type { Observer, Pattern } from "../api/config.ts";
import type { Call } from "../api/context.ts";
import { matches } from "../api/patterns.ts";
import type { Step } from "./step.ts";

export type Watcher = Pick<Observer, "watch">;

function matchesAny(pattern: Pattern, texts: readonly string[]): boolean {
  return texts.some((text) => matches(pattern, text));
}

/** Whether the observer names this very command or file. With `toolName: "bash"`, `path` is a file that it changes. */
export function watchesStep({ watch = {} }: Watcher, step: Step): boolean {
  const { toolName, inputMatches: { command, path, content } = {} } = watch;
  const { call } = step;
  if (step.command?.origin) return false;
  if ((toolName ?? call.tool) !== call.tool || (command ?? path ?? content) === undefined) return false;
  if (command !== undefined && !matchesAny(command, step.spellings())) return false;
  if (content !== undefined && (call.tool === "bash" || !matches(content, call.content))) return false;
  return path === undefined || ((call.tool !== "bash" || toolName === "bash") && matchesAny(path, step.paths()));
}

/** `hasWatchedStep` is asked only of an observer that names some input. */
export function watchesCall({ watch = {} }: Watcher, call: Call, hasWatchedStep: () => boolean): boolean {
  const { toolName = call.tool, inputMatches = {} } = watch;
  return toolName === call.tool && (Object.keys(inputMatches).length === 0 || hasWatchedStep());
}

/** Whatever the result of the call. */
export function mayWatch(observer: Watcher, call: Call, steps: readonly Step[]): boolean {
  return watchesCall(observer, call, () => steps.some((step) => watchesStep(observer, step)));
}

/** A status that the host does not report satisfies only a watch that takes any. */
export function watchesStatus({ watch }: Observer, exitCode: number | undefined): boolean {
  const wanted = watch?.exitCode ?? "any";
  if (wanted === "any") return true;
  if (wanted === "failure") return exitCode !== undefined && exitCode !== 0;
  return exitCode === (wanted === "success" ? 0 : wanted);
}

export function watchesOnlySuccess({ watch }: Observer): boolean {
  return watch?.exitCode === 0 || watch?.exitCode === "success";
}
