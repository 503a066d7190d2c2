// What happens when the guard cannot be built or run: only the calls that could do most harm are refused.
// Like the launcher, it is written for Node 12, so that it can say when Node is too old.
const fs = require("fs");
const { root, isNodeTooOld } = require("./vcs-steering.cjs");

const PROGRAMS = ["git", "hg", "chg", "rhg", "jj"];
const DELETERS = ["rm", "remove-item", "ri", "rmdir", "rd", "del"];
/** The hosts that show a `systemMessage` to the person. */
const HOSTS_WITH_NOTICES = ["claude", "codex", "gemini"];

/** @param {unknown} error @returns {string} */
function causeAndFix(error) {
  if (isNodeTooOld)
    return `vcs-steering needs Node 20 or later, but ${process.execPath} is Node ${process.versions.node}.`;
  const cause = error instanceof Error ? error.message : String(error);
  return `vcs-steering could not build itself: ${cause}\nTo fix it, run \`npm install --omit=dev\` in ${root}`;
}

/** Whether text names a version control program or a recursive delete. @param {string} command @returns {boolean} */
function mayHarm(command) {
  const text = command.replace(/["'\\]/g, "").toLowerCase();
  const names = (/** @type {string[]} */ programs, /** @type {string} */ part) =>
    part.split(/[^\w-]/).some((word) => programs.includes(word));
  const deletesTree = (/** @type {string} */ part) => names(DELETERS, part) && /\s(?:-[a-z]*r|--r|\/s\b)/.test(part);
  return names(PROGRAMS, text) || text.split(/[;&|\n]/).some(deletesTree);
}

/** The refusal for a command, or undefined if it may run. @param {unknown} command @param {unknown} error @returns {string | undefined} */
function refusalFor(command, error) {
  if (typeof command !== "string" || !mayHarm(command)) return undefined;
  return `[steering:cannot-judge@launcher] Blocked on purpose: ${causeAndFix(error)}`;
}

/**
 * Any host's payload. One that cannot be read counts as a call that may harm.
 * @param {() => string} read
 * @returns {{ event: string, command?: unknown }}
 */
function readPayload(read) {
  try {
    const payload = JSON.parse(read().trim());
    const event = payload.hook_event_name || (payload.toolResult || payload.error ? "postToolUse" : "preToolUse");
    if (!/^(?:pre|before)(?:tool|shell|skill)/i.test(event)) return { event };
    const input = payload.tool_input || payload.toolArgs || payload;
    return { event, command: (typeof input === "string" ? JSON.parse(input) : input).command };
  } catch {
    return { event: "preToolUse", command: PROGRAMS[0] };
  }
}

/**
 * Exit 2 with a reason blocks in every host.
 * @param {unknown} error
 * @param {string | undefined} host
 * @param {() => string} read Gives the payload.
 * @returns {void}
 */
function answerWithoutBundle(error, host, read = () => fs.readFileSync(0, "utf8")) {
  const { event, command } = host === undefined ? { event: "", command: "" } : readPayload(read);
  const problem = host === undefined ? causeAndFix(error) : refusalFor(command, error);
  if (problem !== undefined) {
    fs.writeSync(2, `${problem}\n`);
    process.exitCode = 2;
  } else if (host === "cursor") {
    fs.writeSync(1, '{"permission":"allow","continue":true}');
  } else if (event === "SessionStart" && HOSTS_WITH_NOTICES.includes(String(host))) {
    const until = "Until then it keeps no checkpoints, and refuses version control commands and recursive deletes.";
    fs.writeSync(1, JSON.stringify({ systemMessage: `${causeAndFix(error)}\n${until}` }));
  }
}

module.exports = { answerWithoutBundle, refusalFor };
