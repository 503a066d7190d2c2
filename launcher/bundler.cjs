// Prints the bundle of `src/entries/NAME.ts`, in the form that the launcher's `unpack` reads.
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const v8 = require("node:v8");
const { Script } = require("node:vm");
const { root, stampOf, exportsOf } = require("./vcs-steering.cjs");

/** V8 copies a cache that does not start at a multiple of this. */
const ALIGNMENT = 8;

/** The screen gives up on any error, so it can go without what few calls need. @type {import("esbuild").Plugin} */
const WITHOUT_POWERSHELL = {
  name: "without-powershell",
  setup(build) {
    const filter = /powershell[\\/](?:flow|launchers)\.ts$/;
    const absent = 'const absent = () => { throw new Error("PowerShell was left out"); };';
    const names = ["scriptOf", "walkPowerShell", "runCmd", "runPowerShell", "runWsl"];
    build.onLoad({ filter }, () => ({ contents: `${absent} export { ${names.map((name) => `absent as ${name}`)} };` }));
  },
};

/** @param {string} name @returns {Promise<{ code: string, sources: string[] }>} */
async function compile(name) {
  const { outputFiles, metafile } = await require("esbuild").build({
    absWorkingDir: root,
    entryPoints: [`src/entries/${name}.ts`],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    logLevel: "silent",
    platform: "node",
    target: "node20",
    format: "cjs",
    banner: { js: "(function(module,require){" },
    footer: { js: "})" },
    mainFields: ["module", "main"],
    external: ["esbuild"],
    plugins: name === "screen" && process.platform !== "win32" ? [WITHOUT_POWERSHELL] : [],
    tsconfigRaw: { compilerOptions: { strict: true, useDefineForClassFields: false } },
    supported: { "dynamic-import": false },
    legalComments: "none",
    define: { "import.meta.url": JSON.stringify(pathToFileURL(join(root, "src/base/installation.ts"))) },
  });
  // ASCII is the quickest to load, and esbuild leaves regular expressions as they were written.
  const code = (outputFiles[0]?.text ?? "").replace(
    /[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return { code, sources: Object.keys(metafile.inputs).filter((path) => !path.startsWith("<")) };
}

/**
 * V8 caches only the functions that have run, and loading the cache takes time for each. So an entry that must start
 * quickly exports `warmUp`, which does what most of its runs do.
 * @param {string} code
 * @returns {Promise<Buffer>}
 */
async function cacheOf(code) {
  if (process.versions.bun) return Buffer.alloc(0);
  const script = new Script(code);
  // The cache notes which functions V8 compiled to machine code, and each hook would stop to compile them again.
  const usualFlags = v8.cachedDataVersionTag();
  v8.setFlagsFromString("--no-sparkplug");
  await exportsOf(script)
    .warmUp?.()
    .catch(() => "A colder cache is only slower.");
  // A cache that is made under other flags is rejected.
  if (v8.cachedDataVersionTag() !== usualFlags) v8.setFlagsFromString("--sparkplug");
  return script.createCachedData();
}

/**
 * A package manager replaces a package whole, so the manifest stands for it: for each dependency, and for this
 * installation too, unless it is a clone. The screen has no time for more, so `main` watches its sources for it.
 * @param {string} name
 * @param {string[]} sources
 * @returns {Promise<string[]>}
 */
async function inputsOf(name, sources) {
  const isClone = !/\/(?:node_modules|plugins\/cache)\//.test(root.replaceAll("\\", "/"));
  if (!isClone || name === "screen") return ["package.json"];
  const watched = name === "main" ? [...sources, ...(await compile("screen")).sources] : sources;
  const files = watched.map((path) => path.replace(/^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\/.*$/, "$1/package.json"));
  return [...new Set(files), "launcher/bundler.cjs"];
}

/** @param {string} name @returns {Promise<Buffer>} */
async function bundle(name) {
  const started = Date.now();
  const { code, sources } = await compile(name);
  const cache = await cacheOf(code);
  const inputs = await inputsOf(name, sources);
  const stamp = stampOf(inputs);
  // A file that was saved during the build may or may not be in it.
  const isSettled = inputs.every((input) => stampOf([input]) < started);
  // An even second in the past, which every file system can store.
  const written = Math.floor(started / 2000) * 2000 - 2000;
  /** @type {import("./vcs-steering.cjs").Header} */
  const header = { root, inputs, stamp: isSettled ? stamp : -1, started, written, cacheBytes: cache.length };
  const json = JSON.stringify(header);
  const padding = " ".repeat(ALIGNMENT - 1 - (Buffer.byteLength(json) % ALIGNMENT));
  return Buffer.concat([Buffer.from(`${json}${padding}\n`), cache, Buffer.from(code, "latin1")]);
}

bundle(process.argv[2] ?? "").then(
  (file) => process.stdout.write(file, () => process.exit()),
  (error) => {
    process.stderr.write(String(error.message).split("\nRequire stack")[0] ?? "");
    process.exitCode = 1;
  },
);
