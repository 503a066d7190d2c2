// Starts the program, once the screen has had its turn. Like the launcher, it is written for Node 12.
const { loaded, load, find, build, isFresh } = require("./vcs-steering.cjs");

/**
 * Undefined if the bundle cannot be had, which has then been reported.
 * @param {() => any} loadEntry
 * @param {string} [host] For a hook.
 * @param {() => string} [readInput]
 * @returns {any}
 */
function attempt(loadEntry, host, readInput) {
  try {
    return loadEntry();
  } catch (error) {
    return require("./unbuilt.cjs").answerWithoutBundle(error, host, readInput);
  }
}

/** The screen has no time to check its sources, so it is built again whenever the guard has been. @returns {void} */
function renewScreen() {
  const [screen, main] = [loaded.get("screen"), loaded.get("main")];
  try {
    if (!screen || !main || screen.header.started < main.header.started) build("screen");
  } catch {
    // Without it, calls are only slower.
  }
}

/** @param {string} host @param {(() => string) | undefined} readInput @param {boolean} wantsScreen @returns {void} */
function hook(host, readInput, wantsScreen) {
  const entry = attempt(() => load("main"), host, readInput);
  if (!entry) return;
  if (wantsScreen) renewScreen();
  entry.answerHook(host, readInput);
}

/** @param {string} host @returns {void} */
function serve(host) {
  const start = attempt(() => {
    const entry = load("serve");
    // Its judges load the guard's bundle.
    const headers = [find("main") || build("main"), ...loaded.values()].map(({ header }) => header);
    return () => entry.serveHost(host, () => headers.every(isFresh));
  });
  if (start) start();
}

/** @param {string[]} args @returns {void} */
function command(args) {
  const entry = attempt(() => load("main"));
  if (entry) entry.runCommand(args);
}

module.exports = { hook, serve, command };
