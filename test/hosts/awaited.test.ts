// hooks/after.sh, with the marks that the hook leaves for it.
import assert from "node:assert/strict";
import { readdirSync, utimesSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { respond } from "../../src/hosts/hooks/respond.ts";
import { protocolOf } from "../../src/hosts/protocols.ts";
import { Sandbox } from "../support/sandbox.ts";
import { byTier, seedOr } from "../support/tiers.ts";
import { PROJECT } from "../support/tools.ts";
import { shellPayload } from "./payloads.ts";
import { recordingGuard } from "./recording-guard.ts";

const FOLDER = ".local/state/vcs-steering/awaited";

/** Gemini CLI gives a call no id, so two with the same command look alike. */
function payloadOf(session_id: string, command: string, hook_event_name: string) {
  return { ...shellPayload("gemini", "/repo", command), session_id, hook_event_name };
}

function send(sandbox: Sandbox, payload: Record<string, unknown>, guard = recordingGuard().guard, livesOn = false) {
  return respond(protocolOf("gemini")?.(payload) ?? assert.fail(), () => guard, { env: sandbox.env, livesOn });
}

function begin(sandbox: Sandbox, session: string, command: string) {
  const answer = { needsNoLook: command === "ls", ...(command === "refused" && { decision: "block" as const }) };
  return send(sandbox, payloadOf(session, command, "BeforeTool"), recordingGuard(answer).guard);
}

/** Whether the script started the hook, which must then have had the whole payload. */
async function end(sandbox: Sandbox, session: string, command: string, output = "") {
  const payload = { ...payloadOf(session, command, "AfterTool"), tool_response: { llmContent: output } };
  const input = JSON.stringify(payload);
  const { status, stdout, error } = sandbox.spawn("/bin/sh", [`${PROJECT}/hooks/after.sh`, "cat"], { input });
  assert.deepEqual([status, error], [0, undefined]);
  if (stdout === "") return false;
  assert.equal(stdout, input);
  await send(sandbox, payload);
  return true;
}

test("the hook is skipped after a call that only reads, whatever other conversations await", async () => {
  const sandbox = new Sandbox();
  const large = "é\\ %s $x\n".repeat(50_000);
  await begin(sandbox, "first-id", "refused");
  await begin(sandbox, "first-id", "ls");
  assert.equal(await end(sandbox, "first-id", "ls", large), false);
  await begin(sandbox, "second-id", "make");
  assert.equal(await end(sandbox, "first-id", "ls", large), false);
  assert.equal(await end(sandbox, "second-id", "make", large), true);
  assert.equal(await end(sandbox, "second-id", "ls"), false);
});

test("a call that has waited for hours still gets its look, unless its own conversation has gone on", async () => {
  const sandbox = new Sandbox();
  for (const session of ["first-id", "second-id"]) await begin(sandbox, session, "make");
  const longAgo = new Date(Date.now() - 3 * 3_600_000);
  for (const name of readdirSync(`${sandbox.home}/${FOLDER}`))
    utimesSync(`${sandbox.home}/${FOLDER}/${name}`, longAgo, longAgo);
  assert.equal(await end(sandbox, "second-id", "ls"), true);
  assert.deepEqual([await end(sandbox, "second-id", "ls"), await end(sandbox, "first-id", "make")], [false, true]);
});

test("in any order of parallel calls, each one that may write gets its look", async () => {
  const call = fc.tuple(fc.constantFrom("first-id", "second-id", "an/odd+id*"), fc.constantFrom("ls", "make", "rm a"));
  const property = fc.asyncProperty(fc.array(fc.oneof(call, fc.nat()), { minLength: 6 }), async (steps) => {
    const sandbox = new Sandbox();
    const running: [string, string][] = [];
    for (const step of [...steps, ...steps.map(() => 0)]) {
      if (typeof step !== "number") {
        running.push(step);
        await begin(sandbox, ...step);
      }
      for (const [session, command] of typeof step === "number" ? running.splice(step % running.length, 1) : []) {
        assert.ok((await end(sandbox, session, command)) || command === "ls");
      }
    }
    assert.equal(sandbox.run(`ls ~/${FOLDER}`).stdout, "");
  });
  await fc.assert(property, { seed: seedOr(5), numRuns: byTier({ quick: 10, full: 150 }) });
});

test("a call that a resident has let run gets its look from the hook", async () => {
  const sandbox = new Sandbox();
  await send(sandbox, payloadOf("id", "make", "BeforeTool"), recordingGuard().guard, true);
  await send(sandbox, payloadOf("id", "ls", "BeforeTool"), recordingGuard({ needsNoLook: true }).guard, true);
  assert.deepEqual([await end(sandbox, "id", "make"), await end(sandbox, "id", "ls")], [true, false]);
});

test("in doubt, the hook runs", async () => {
  const fresh = new Sandbox();
  assert.equal(await end(fresh, "id", "ls"), true, "no hook has run before the call");

  const failing = { ...recordingGuard().guard, before: () => Promise.reject(new Error("killed")) };
  await assert.rejects(send(fresh, payloadOf("id", "ls", "BeforeTool"), failing));
  assert.equal(await end(fresh, "id", "ls"), true, "the hook before the call died");

  const blocked = new Sandbox();
  blocked.write(`${blocked.home}/.local/state`, "a file");
  await begin(blocked, "id", "make");
  assert.equal(await end(blocked, "id", "make"), true, "the state folder cannot be made");
});

test("the script and the hook agree on the state folder", async () => {
  for (const isAbsolute of [true, false]) {
    const sandbox = new Sandbox();
    await begin(sandbox, "id", "ls");
    sandbox.env.XDG_STATE_HOME = isAbsolute ? sandbox.path("a [state] *") : "relative";
    await begin(sandbox, "id", "make");
    assert.deepEqual([await end(sandbox, "id", "make"), await end(sandbox, "id", "ls")], [true, false]);
  }
});
