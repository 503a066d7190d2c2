// Makes a bundle and keeps it. Hooks that start together each make their own, and the last to finish stays.
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { dirname, join } = require("node:path");
const { root, unpack } = require("./vcs-steering.cjs");

const BUILD_MS = 60_000;

/** @param {string} path @returns {void} */
function discard(path) {
  try {
    fs.unlinkSync(path);
  } catch {
    // It is not there, or its folder cannot be written.
  }
}

/** @param {string} place @param {Buffer} file @param {Date} written @returns {boolean} */
function save(place, file, written) {
  const temporary = `${place}.${process.pid}.tmp`;
  try {
    fs.mkdirSync(dirname(place), { recursive: true, mode: place.startsWith(`${root}/dist/`) ? 0o755 : 0o700 });
    fs.writeFileSync(temporary, file);
    fs.utimesSync(temporary, written, written);
    fs.renameSync(temporary, place);
    return true;
  } catch {
    discard(temporary);
    return false;
  }
}

/**
 * Keeps the bundle in the first of `places` that can be written. With none, it still serves this call.
 * @param {string} name
 * @param {string[]} places
 * @returns {import("./vcs-steering.cjs").Bundle}
 */
function build(name, places) {
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [join(__dirname, "bundler.cjs"), name], {
    // Bun would run what a project's bunfig.toml names.
    cwd: root,
    // Under Bun the running program is the host itself, and this makes it act as Bun.
    env: { ...process.env, BUN_BE_BUN: "1" },
    stdio: ["ignore", "pipe", "pipe"],
    maxBuffer: 2 ** 28,
    timeout: BUILD_MS,
    windowsHide: true,
  });
  if (status !== 0) throw new Error(error?.message ?? stderr.toString().trim());
  const bundle = unpack(stdout);
  const kept = places.findIndex((place) => save(place, stdout, new Date(bundle.header.written)));
  for (const older of kept < 0 ? [] : places.slice(kept + 1)) discard(older);
  return bundle;
}

module.exports = { build };
