// Tells who made a repository, from the times of its files and of the calls that have finished.
import type { Stats } from "node:fs";
import type { Settings } from "../../api/context.ts";
import type { Machine } from "../../base/machine.ts";
import { isWithin, joinPath, relativePath } from "../../base/paths.ts";
import type { Location } from "../../vcs/discovery.ts";
import { storeAt } from "../../vcs/recognition.ts";
import { MAX_CHECKPOINT_FILES } from "../bounds.ts";
import { birthOf, CLOCK_SLACK_MS, namesInFolder, statOf } from "../disk.ts";
import type { Agent } from "../format.ts";
import { type Calls, type FinishedCall, isSameAgent } from "../store/calls.ts";

export interface Context {
  readonly machine: Machine;
  readonly settings: Settings;
}

export interface Birth {
  readonly root: string;
  /** The call during which the store appeared. */
  readonly call: FinishedCall;
  /** It, and every call that has finished since. */
  readonly since: readonly FinishedCall[];
}

interface Place {
  readonly path: string;
  /** Set inside a store, where only history counts: a mere `status` rewrites the rest. */
  readonly isHistory?: (path: string) => boolean;
}

/** The calls that may have acted on a repository at some moment. Those that were seen to reach it rule out the rest. */
function callsAt(time: number, root: string, finished: readonly FinishedCall[]): FinishedCall[] {
  const running = finished.filter(
    ({ started, ended }) => time >= started - CLOCK_SLACK_MS && Math.floor(time) <= ended,
  );
  const reaching = running.filter(({ places }) => places.some((place) => isWithin(root, place)));
  return reaching.length > 0 ? reaching : running;
}

function placesIn({ path: folder, isHistory }: Place, { machine, settings }: Context): Place[] {
  const store = isHistory ? undefined : storeAt(folder, machine);
  const inner = store ? (path: string): boolean => store.isVital(relativePath(folder, path)) : isHistory;
  return namesInFolder(folder)
    .filter((name) => inner || !settings.isRegenerable(name))
    .map((name) => ({ path: joinPath(folder, name), isHistory: inner }));
}

/** Undefined unless one agent alone may have made the store. */
export function birthOfRepository({ root, store }: Location, calls: Calls): Birth | undefined {
  const stats = statOf(store);
  if (!stats) return undefined;
  const since = calls.finishedSince(birthOf(stats));
  const [call, ...others] = callsAt(birthOf(stats), root, since);
  return call && others.every(({ agent }) => isSameAgent(agent, call.agent)) ? { root, call, since } : undefined;
}

/** Whether all that lies under `top` was written during the calls of agents that `isOwn` accepts. */
export function isAllWrittenBy(
  top: string,
  { root, since }: Birth,
  isOwn: (agent: Agent | undefined) => boolean,
  context: Context,
): boolean {
  const isOwnTime = (time: number): boolean => {
    const running = callsAt(time, root, since);
    return running.length > 0 && running.every(({ agent }) => isOwn(agent));
  };
  // A local clone links its source's objects, so in a store the time of birth says nothing.
  const isOwnFile = ({ path, isHistory }: Place, stats: Stats): boolean =>
    isHistory ? !isHistory(path) || isOwnTime(stats.ctimeMs) : isOwnTime(stats.ctimeMs) && isOwnTime(birthOf(stats));
  const waiting: Place[] = [{ path: top }];
  for (const place of waiting) {
    const stats = statOf(place.path);
    if (stats?.isDirectory()) for (const inner of placesIn(place, context)) waiting.push(inner);
    else if (stats && !isOwnFile(place, stats)) return false;
    if (waiting.length > MAX_CHECKPOINT_FILES) return false;
  }
  return true;
}

/** The call that made a repository, if its agent has written all that is in it. */
export function makerOf(location: Location, context: Context, calls: Calls): FinishedCall | undefined {
  const birth = birthOfRepository(location, calls);
  const isMaker = (agent: Agent | undefined): boolean => isSameAgent(agent, birth?.call.agent);
  return birth && isAllWrittenBy(location.root, birth, isMaker, context) ? birth.call : undefined;
}
