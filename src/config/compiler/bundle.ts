// Turns a config and all that it imports into one piece of code, and runs none of it.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, extname } from "node:path";
import { pathToFileURL } from "node:url";
import {
  type BuildFailure,
  build,
  type Loader,
  type Message,
  type OnLoadResult,
  type Plugin,
  transform,
} from "esbuild";
import { messageOf } from "../../base/limits.ts";
import { relativePath, resolvePath } from "../../base/paths.ts";
import { suggestion } from "../check/nearest.ts";
import { type ConfigFile, isPresent, pathOf, type Source } from "../compiled.ts";
import { PUBLIC_MODULES } from "../modules.ts";

const OWN_PACKAGE: RegExp = /^(?:vcs-steering|(?:@cad0p\/)?pi-steering)(?:\/|$)/;
const INSTALLATION: string = "installation";
const ENTRY: string = "<entry>";
/** As in any module, so that a write to what ships is an error and is not dropped in silence. */
const STRICT: string = '"use strict";';

export type Bundle = { readonly sources: readonly Source[] } & (
  | { readonly code: string; readonly sourceMap: string }
  | { readonly problems: readonly string[] }
);

/** Our own modules stay outside the bundle. Stand-ins that list their exports let esbuild catch a misspelt import. */
function linkToInstallation(): Plugin {
  return {
    name: INSTALLATION,
    setup(bundler): void {
      bundler.onResolve({ filter: OWN_PACKAGE }, ({ path }) => {
        const subpath = path.replace(OWN_PACKAGE, "./").replace(/\/$/, "");
        const name = `vcs-steering${subpath.slice(1)}`;
        if (Object.hasOwn(PUBLIC_MODULES, subpath)) return { path: name, namespace: INSTALLATION, pluginData: subpath };
        const names = Object.keys(PUBLIC_MODULES).map((each) => `vcs-steering${each.slice(1)}`);
        return { errors: [{ text: `A config cannot import "${path}".${suggestion(name, names)}` }] };
      });
      bundler.onLoad({ filter: /^/, namespace: INSTALLATION }, ({ pluginData: subpath }) => {
        const lines = Object.keys(PUBLIC_MODULES[subpath] ?? {}).map(
          (name) =>
            `const _${name} = /* @__PURE__ */ $import("${subpath}", "${name}"); export { _${name} as ${name} };`,
        );
        return { contents: lines.join("\n") };
      });
    },
  };
}

function loaderFor(path: string): Loader | undefined {
  if (/\.[cm]?ts$/.test(path)) return "ts";
  return /\.[cm]?js$/.test(path) ? "js" : undefined;
}

/** esbuild gives a file with no export the default `{}`, so an emptied config would load as one with no rules. */
function asModule(path: string, text: string): string {
  return path.endsWith(".ts") && !/^#!|\bmodule\.exports\b|\bexport\s*=/.test(text) ? `export {};${text}` : text;
}

/** A bundle has no place of its own, so each file that asks where it is gets the answer written in. */
async function withOwnAddress(path: string, text: string): Promise<OnLoadResult> {
  const loader = loaderFor(path);
  if (!loader || !/import\.meta|__dirname|__filename/.test(text)) return { contents: text, loader: "default" };
  const file = JSON.stringify(path);
  const folder = JSON.stringify(dirname(path));
  const define = {
    "import.meta.url": JSON.stringify(pathToFileURL(path).href),
    "import.meta.filename": file,
    "import.meta.dirname": folder,
    __filename: file,
    __dirname: folder,
  };
  // The bundler reports a syntax error itself, with its place.
  return transform(text, { loader, define, sourcefile: path, sourcemap: "inline" }).then(
    ({ code }) => ({ contents: code, loader: "js" }),
    () => ({ contents: text, loader }),
  );
}

/** Records the very text that is compiled, so that an edit made meanwhile is noticed, and the links that led to it. */
function recordSources(root: string, sources: Map<string, Source>): Plugin {
  const recordLink = (link: string): void => {
    const real = existsSync(link) ? resolvePath(realpathSync.native(link)) : link;
    const path = relativePath(root, link);
    if (real !== link) sources.set(path, { path, target: relativePath(root, real) });
  };
  /** Were one of these files made, it would be taken in place of the one that was found. */
  const recordPassedOver = (candidates: readonly string[]): void => {
    for (const file of candidates) {
      const path = relativePath(root, file);
      if (!isPresent(file)) sources.set(path, { path, isAbsent: true });
      else if (!statSync(file, { throwIfNoEntry: false })?.isDirectory()) return;
    }
  };
  return {
    name: "sources",
    setup(bundler): void {
      bundler.onResolve({ filter: /^(?:\.\.?\/|\/|[A-Za-z]:\/)/ }, ({ path, resolveDir }) => {
        const named = resolvePath(resolvePath(resolveDir), path);
        const stem = named.slice(0, named.length - extname(named).length);
        const candidates = [named, `${named}.ts`, `${named}.js`, `${stem}.ts`, `${named}/index.ts`];
        for (const link of candidates) recordLink(link);
        if (!named.includes("/node_modules/")) recordPassedOver(candidates);
        return undefined;
      });
      bundler.onLoad({ filter: /^/, namespace: "file" }, ({ path: file }) => {
        const path = relativePath(root, resolvePath(file));
        const text = readFileSync(file, "utf8");
        sources.set(path, { path, text });
        return withOwnAddress(file, asModule(file, text));
      });
    },
  };
}

/** In the config author's terms. esbuild has no codes for its messages, so they are told by their text. */
function describe({ text, location, notes }: Message, file: ConfigFile): string {
  if (!location || location.file.endsWith(ENTRY)) {
    if (text.endsWith('for import "default"'))
      return `${pathOf(file)}: it must end with \`export default defineConfig({ ... })\``;
    return `${pathOf(file)}: ${text.startsWith("Could not resolve") ? "it is not a file that can be read" : text}`;
  }
  const hint = notes.find((note) => note.text.startsWith("Did you mean"))?.text;
  const problem = text.startsWith("Top-level await")
    ? "A config cannot await at its top level. Await inside a predicate or a reason."
    : text.replace(`"${INSTALLATION}:`, '"');
  const nearest = /^No matching export in "vcs-steering(.*)" for import "(.*)"/.exec(problem);
  const near = nearest && `.${suggestion(nearest[2] ?? "", Object.keys(PUBLIC_MODULES[`.${nearest[1]}`] ?? {}))}`;
  return `${resolvePath(file.root, location.file)}:${location.line}: ${problem}${near ?? (hint ? `. ${hint}` : "")}`;
}

export async function bundleConfig(file: ConfigFile): Promise<Bundle> {
  const found = new Map<string, Source>();
  const sources = (): Source[] => [...found.values()].sort((one, other) => (one.path < other.path ? -1 : 1));
  try {
    const { outputFiles, metafile } = await build({
      stdin: {
        contents: `import config from ${JSON.stringify(pathOf(file))}; $deliver(config);`,
        sourcefile: ENTRY,
        resolveDir: file.root,
      },
      absWorkingDir: file.root,
      outfile: "config.js",
      write: false,
      bundle: true,
      format: "cjs",
      platform: "node",
      target: "node20",
      supported: { "dynamic-import": false },
      // The project's tsconfig.json would be an input that nobody watches.
      tsconfigRaw: {},
      banner: { js: STRICT },
      metafile: true,
      minifyWhitespace: true,
      legalComments: "none",
      sourcemap: "external",
      sourcesContent: false,
      logLevel: "silent",
      plugins: [linkToInstallation(), recordSources(file.root, found)],
    });
    const output = (extension: string): string => outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? "";
    // CommonJS is not written for strict mode.
    const hasScripts = Object.values(metafile.inputs).some(({ format }) => format === "cjs");
    const code = hasScripts ? output(".js").replace(STRICT, "") : output(".js");
    return { sources: sources(), code, sourceMap: output(".map") };
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    const problems = errors?.map((message) => describe(message, file)) ?? [`${pathOf(file)}: ${messageOf(error)}`];
    return { sources: sources(), problems };
  }
}
