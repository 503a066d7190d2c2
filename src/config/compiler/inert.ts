// Whether loading a config only builds values. If so it does the same every time, and it has been seen to finish.
import { createContext, runInContext } from "node:vm";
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
    const body = await withPromisesShown(code);
    runInContext(`(function ($import, $deliver, require) {${body}\n})`, context)(importOwn, () => undefined, touch);
    return !isTouched;
  } catch {
    return false;
  }
}
