// A config as the process that answers the host holds it: its data, and none of its functions.

import type { Pattern, SteeringConfig } from "../api/config.ts";
import { once } from "../base/once.ts";
import { MADE_BY_TEAM } from "../plugins/team/made.ts";
import { type LoadedConfig, layersOf } from "./layer.ts";
import { PUBLIC_MODULES } from "./modules.ts";

/** What a config holds, apart from what ships, that could fail to return. */
export interface OwnCode {
  /** Nothing is known of it without running it. */
  isOpaque: boolean;
  hasFunctions: boolean;
  readonly patterns: Pattern[];
}

/** Text under these keys may be used as a regular expression. */
const PATTERN_KEYS: ReadonlySet<string> = new Set(["pattern", "requires", "unless", "when", "inputMatches"]);
/** These take part in the walk of every call. */
const TRACKER_KEYS: ReadonlySet<string> = new Set(["trackers", "trackerExtensions"]);
const CHANGED: string = "a config changed while this call was being judged. Run the call again.";

/** In the place of an opaque config. Its calls go to a judge, so only one that began before it was saved meets this. */
export const OPAQUE: SteeringConfig = {
  rules: (["bash", "write", "edit"] as const).map((tool) => ({ name: `new-config-${tool}`, tool, reason: CHANGED })),
};

const ownCode: WeakMap<SteeringConfig, OwnCode> = new WeakMap();
ownCode.set(OPAQUE, { isOpaque: true, hasFunctions: true, patterns: [] });

const shippedValues: () => ReadonlySet<unknown> = once(() => {
  const values = new Set<unknown>(Object.values(PUBLIC_MODULES));
  // A Set's loop also visits what is added on the way.
  for (const value of values) {
    if (typeof value === "object" && value !== null) for (const each of Object.values(value)) values.add(each);
  }
  return values;
});

function refuse(): never {
  throw new Error(CHANGED);
}

/** One of a subclass, or with methods of its own, is code. */
function isPlainRegExp(value: unknown): value is RegExp {
  return (
    value instanceof RegExp && Object.getPrototypeOf(value) === RegExp.prototype && Reflect.ownKeys(value).length === 1
  );
}

function copyOf(value: unknown, isPattern: boolean, code: OwnCode): unknown {
  if (shippedValues().has(value) || MADE_BY_TEAM.has(value as object)) return value;
  const isRegExp = isPlainRegExp(value);
  if (isRegExp || (isPattern && typeof value === "string")) code.patterns.push(value);
  if (typeof value === "function") {
    code.hasFunctions = true;
    return refuse;
  }
  if (typeof value !== "object" || value === null || isRegExp) return value;
  if (Array.isArray(value)) return value.map((each) => copyOf(each, isPattern, code));
  if (Object.getPrototypeOf(value) !== Object.prototype) code.isOpaque = true;
  const entries = Object.entries(Object.getOwnPropertyDescriptors(value)).map(([key, { get, value: each }]) => {
    if (get || (TRACKER_KEYS.has(key) && !shippedValues().has(each))) code.isOpaque = true;
    return [key, copyOf(each, isPattern || PATTERN_KEYS.has(key), code)];
  });
  return Object.fromEntries(entries);
}

export function disarm(config: SteeringConfig): SteeringConfig {
  const code: OwnCode = { isOpaque: false, hasFunctions: false, patterns: [] };
  try {
    const copy = copyOf(config, false, code) as SteeringConfig;
    if (code.hasFunctions || code.patterns.length > 0) ownCode.set(copy, code);
    return code.isOpaque ? OPAQUE : copy;
  } catch {
    // It refers to itself.
    return OPAQUE;
  }
}

/** Of the configs that `disarm` gave. One that holds only data and what ships adds nothing. */
export function ownCodeIn(configs: readonly LoadedConfig[]): OwnCode[] {
  return layersOf(configs).flatMap(({ config }) => ownCode.get(config) ?? []);
}
