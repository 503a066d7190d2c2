// The labelled cases and the stories get the same answers through `serve` as through `hook`.
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { CLOCK_SLACK_MS } from "../../src/checkpoint/disk.ts";
import type { Answer } from "../../src/guard/types.ts";
import { guardOver, type Request } from "../../src/resident/requests.ts";
import { byState, readCases } from "../conformance/cases.ts";
import { Scene } from "../conformance/scene.ts";
import { STATES } from "../conformance/states.ts";
import { Player } from "../conformance/stories/player.ts";
import { RECORD } from "../conformance/stories/record.ts";
import { COMMIT, OWNER, REMOTE, SURVIVAL, TAIL } from "../conformance/stories/reported.ts";
import { describeStory } from "../conformance/stories/story.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { sample } from "../support/tiers.ts";
import { needs } from "../support/tools.ts";
import { claudePayload, killResidents, Resident } from "./client.ts";

afterEach(killResidents);

const toolsFor = (state: string) => (state.startsWith("hg-") ? (["hg"] as const) : []);

function throughHook(sandbox: Sandbox, payload: object) {
  return { json: JSON.parse(sandbox.cli(["hook", "claude"], { input: JSON.stringify(payload) }).stdout || "{}") };
}

for (const { state, cases } of sample(byState(readCases()), 1)) {
  test(`the cases of ${state}`, needs(...toolsFor(state)), async () => {
    const scene = new Scene(STATES[state], toolsFor(state));
    const { sandbox } = scene;
    const resident = new Resident(sandbox);
    // Each route keeps a record of its own.
    sandbox.env.XDG_STATE_HOME = `${sandbox.top}/hook-state`;
    try {
      for (const { cwd, command } of sample(cases, 4)) {
        // One id for all, so that each call takes the place of the last, and none counts as still running.
        const payload = claudePayload(sandbox.path(cwd), scene.prepare(command));
        const responses = [await resident.ask(payload), throughHook(sandbox, payload)];
        const [served, hooked] = responses.map(({ json = {} }) => JSON.stringify(json).replace(/from [\w ]+ ago/g, ""));
        assert.equal(served, hooked, command);
      }
    } finally {
      await resident.close();
      scene.remove();
    }
  });
}

function payloadOf(request: Request) {
  if (!("use" in request))
    return { hook_event_name: "SessionStart", session_id: request.conversation.id, cwd: request.cwd };
  const { conversation, id, calls } = request.use;
  const [call] = calls;
  const tool =
    call.tool === "bash"
      ? { tool_name: "Bash", tool_input: { command: call.command } }
      : { tool_name: "Write", tool_input: { file_path: call.path, content: call.content } };
  const use = { session_id: conversation.id, agent_id: conversation.subagent, tool_use_id: id, cwd: call.cwd, ...tool };
  if (request.moment === "before") return { ...use, hook_event_name: "PreToolUse" };
  const { exitCode } = request.result;
  return { ...use, hook_event_name: exitCode ? "PostToolUseFailure" : "PostToolUse", error: `Exit code ${exitCode}` };
}

function answerIn({ json, needsNoLook }): Answer {
  const { permissionDecision, permissionDecisionReason, additionalContext } = json?.hookSpecificOutput ?? {};
  const decision = { deny: "block", ask: "ask" }[permissionDecision] ?? "allow";
  return { decision, message: permissionDecisionReason ?? additionalContext ?? "", notices: [], needsNoLook };
}

/** How the story ends, and each thing that the model was told, by its tag: the texts hold ids and times. */
async function play(scene: Scene, story, route: "hook" | "serve") {
  const told: string[] = [];
  let resident: Resident | undefined;
  async function answer(request: Request) {
    if (route === "serve") resident ??= new Resident(scene.sandbox);
    const payload = payloadOf(request);
    const given = answerIn(resident ? await resident.ask(payload) : throughHook(scene.sandbox, payload));
    const tag = /^\[steering[^\]]*\]/.exec(given.message)?.[0];
    if (tag) told.push(`${request.moment} ${given.decision} ${tag}`);
    return given;
  }
  try {
    // A file's time cannot tell the person's edit from the call's own until the disk's clock has ticked.
    const guard = guardOver(answer, () => setTimeout(CLOCK_SLACK_MS));
    return { ending: await new Player(scene, story, guard).play(), told };
  } finally {
    await resident?.close();
  }
}

const STORIES = [...SURVIVAL, ...RECORD, ...TAIL, ...OWNER, ...REMOTE, ...COMMIT];
const scenes = new Map<string, Scene>();

/** Each story is played twice, with a process for each hook, so even the full run takes only a share. */
const ONE_IN = Number(process.env.STORIES_ONE_IN ?? 6);
const chosen = STORIES.filter((_, index) => index % ONE_IN === 0);

for (const story of sample(chosen, 1)) {
  test(`the story: ${describeStory(story)}`, needs(...toolsFor(story.state)), async () => {
    const scene = scenes.get(story.state) ?? new Scene(STATES[story.state], toolsFor(story.state));
    scenes.set(story.state, scene);
    assert.deepEqual(await play(scene, story, "serve"), await play(scene, story, "hook"));
  });
}
