// Whether loading a config only builds values. If so it does the same every time, and it has been seen to finish.
import { type Context, createContext, runInContext } from "node:vm";
import { transform } from "esbuild";
import { importOwn } from "../evaluate.ts";

/** The globals that read nothing outside the config, and put nothing off until later. */
const HARMLESS: ReadonlySet<string> = new Set([
  ...["Array", "Boolean", "Error", "JSON", "Map", "Number", "Object", "RegExp", "Set", "String", "Symbol"],
  ...["Infinity", "NaN", "undefined"],
]);

/** Spells each async function with `Promise`, so that to call one is to touch that global. */
async function withPromisesShown(code: string): Promise<string> {
  const supported = { "async-await": false, "async-generator": false, "for-await": false };
  return (await transform(code, { supported })).code;
}

/** All that those globals and their prototypes hold. A config that adds to them would do so in its host too. */
function builtInsOf(context: Context): unknown[] {
  const globals: unknown[] = runInContext(`[${[...HARMLESS]}]`, context);
  const holders = globals.flatMap((each) => [Object(each), Object(Object(each).prototype)]);
  return holders.flatMap((holder) =>
    Reflect.ownKeys(holder).flatMap((key) => Object.values(Object.getOwnPropertyDescriptor(holder, key) ?? {})),
  );
}

export async function isInert(code: string): Promise<boolean> {
  let isTouched = false;
  function touch(): never {
    isTouched = true;
    throw new Error("The config has reached outside itself.");
  }
  const globals = Object.getOwnPropertyNames(globalThis).filter((name) => !HARMLESS.has(name));
  const context = createContext(
    Object.defineProperties({}, Object.fromEntries(globals.map((name) => [name, { get: touch }]))),
  );
  try {
    const builtIns = builtInsOf(context);
    const body = await withPromisesShown(code);
    runInContext(`(function ($import, $deliver, require) {${body}\n})`, context)(importOwn, () => undefined, touch);
    const after = builtInsOf(context);
    return !isTouched && after.length === builtIns.length && after.every((each, at) => Object.is(each, builtIns[at]));
  } catch {
    return false;
  }
}
