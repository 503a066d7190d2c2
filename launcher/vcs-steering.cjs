#!/usr/bin/env node
// Runs a bundle, building it first if it is missing or stale, since no install from a git URL runs a build.
// This file is compiled afresh for every hook, so all that is rare lives in the files beside it.
// Its syntax is that of Node 12, so that it can say when Node is too old.
const fs = require("fs");
const { Script } = require("vm");

/**
 * A bundle is one line of JSON, then V8's cache of the code, then the code. They share a file because V8 would run a
 * cache that was made from other code.
 * @typedef {object} Header
 * @property {string} root The installation that it was built in.
 * @property {string[]} inputs The files that it depends on, from `root`.
 * @property {number} stamp What `stampOf` gave for them.
 * @property {number} started When its build began.
 * @property {number} written The builder sets the file's time to this, so that any later write to it shows.
 * @property {number} cacheBytes
 * @typedef {{ header: Header, cache: Buffer, code: string }} Bundle
 */

const root = __dirname.slice(0, -"/launcher".length);
const isNodeTooOld = Number.parseInt(process.versions.node, 10) < 20;
/** These take time to load, and most calls need none of them. */
const SLOW_MODULES = new Set(["child_process", "crypto", "module", "os", "url", "v8", "zlib"]);
/** @type {Map<string, { header: Header, exports: any }>} */
const loaded = new Map();

/** @param {Buffer} file @returns {Bundle} */
function unpack(file) {
  const start = file.indexOf(10) + 1;
  const header = JSON.parse(file.toString("utf8", 0, start));
  const end = start + header.cacheBytes;
  return { header, cache: file.subarray(start, end), code: file.toString("latin1", end) };
}

/**
 * Any write, rename or copy sets a file's ctime to now, so the sum moves whenever one of the files does.
 * Throws if one is gone.
 * @param {string[]} inputs
 * @returns {number}
 */
function stampOf(inputs) {
  let sum = 0;
  for (const input of inputs) sum += fs.statSync(`${root}/${input}`).ctimeMs;
  return sum;
}

/** @param {Header} header @returns {boolean} */
function isFresh(header) {
  try {
    return header.root === root && stampOf(header.inputs) === header.stamp;
  } catch {
    return false;
  }
}

/** @param {string} path @returns {Bundle | undefined} */
function readFresh(path) {
  try {
    const bundle = unpack(fs.readFileSync(path));
    return fs.statSync(path).mtimeMs === bundle.header.written && isFresh(bundle.header) ? bundle : undefined;
  } catch {
    // Damaged, so it is built again.
    return undefined;
  }
}

/** Where a bundle may be kept: dist/, or else the cache folder. @param {string} name @returns {string[]} */
function placesFor(name) {
  const file = `${name}-${process.versions.bun || process.version}-${process.arch}.bundle`;
  const { XDG_CACHE_HOME: given, HOME: home } = process.env;
  const cache =
    given && require("node:path").isAbsolute(given) ? given : `${home || require("node:os").homedir()}/.cache`;
  const folder = root.replaceAll("\\", "/");
  const cached = `${cache}/vcs-steering/bundles/${folder.replace(":", "")}/${file}`;
  // Codex approves a plugin by a hash of its folder, and silently skips its hooks once anything there changes.
  return folder.includes("/plugins/cache/") ? [cached] : [`${root}/dist/${file}`, cached];
}

/** A slow module is loaded when it is first used, so the source can import it like any other. @param {string} id */
function requireOnUse(id) {
  if (id === "node:fs") return fs;
  if (!SLOW_MODULES.has(id.slice("node:".length))) return require(id);
  return new Proxy({}, { get: (_, key) => require(id)[key], ownKeys: () => Object.keys(require(id)) });
}

/** @param {Script} script @returns {any} */
function exportsOf(script) {
  const bundled = { exports: {} };
  script.runInThisContext()(bundled, requireOnUse);
  return bundled.exports;
}

/** @param {string} name @returns {Bundle | undefined} */
function find(name) {
  let bundle;
  // One in the cache folder is the newer: it is put there only when dist/ cannot be written.
  for (const place of placesFor(name).reverse().filter(fs.existsSync)) bundle = bundle || readFresh(place);
  return bundle;
}

/** @param {string} name @returns {Bundle} */
function build(name) {
  return require("./build.cjs").build(name, placesFor(name));
}

/** @param {string} name @param {Bundle} bundle @returns {any} */
function run(name, { header, code, cache }) {
  const exports = exportsOf(new Script(code, { filename: name, cachedData: cache.length > 0 ? cache : undefined }));
  loaded.set(name, { header, exports });
  return exports;
}

/** The exports of `src/entries/NAME.ts`. Throws if it cannot be built. @param {string} name @returns {any} */
function load(name) {
  const known = loaded.get(name);
  if (known) return known.exports;
  if (isNodeTooOld) throw new Error("Node is too old");
  return run(name, find(name) || build(name));
}

/** Returns only if the call has not passed. @param {string} host @returns {(() => string) | undefined} */
function tryScreen(host) {
  try {
    const screen = find("screen");
    return screen && run("screen", screen).screen(host);
  } catch {
    // It is damaged, and will be built again.
    return undefined;
  }
}

module.exports = { root, isNodeTooOld, loaded, load, find, build, isFresh, unpack, stampOf, exportsOf };

if (require.main === module) {
  const args = process.argv.slice(2);
  const [command, host = ""] = args.length === 2 && !String(args[1]).startsWith("-") ? args : [];
  // hooks/after.sh sets the variable while a call awaits a look, when the screen seldom passes anything.
  const wantsScreen = command === "hook" && !isNodeTooOld && !process.env.VCS_STEERING_LOOK_DUE;
  const readInput = wantsScreen ? tryScreen(host) : undefined;
  const start = require("./start.cjs");
  if (command === "hook") start.hook(host, readInput, wantsScreen);
  else if (command === "serve") start.serve(host);
  else start.command(args);
}
