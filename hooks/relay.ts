// Has the guard answer each event in the place of the command hook, which stays for a host that loads no mods.
//
// The host runs every command hook beneath `next`, the person's own among them. Ours starts no Node while
// VCS_STEERING_ANSWERED holds the id of its parent process, so a session that only inherits the variable ignores it.
// It is set only while events pass through `next` from here, so the command hook takes over if this mod fails.
import type { EngineInterface, On, PreToolUseResult } from "claude-code";
import { askGuard, type Response } from "./ask.ts";

const TOOLS = /^(?:Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit)$/;

/** The other events' results have no decision, and the same context. */
type Result = PreToolUseResult;

/** By tool call, while it lasts. The event before a call does not name its subagent. */
const subagents = new Map<string, string | undefined>();
/** The calls whose end need not be relayed. Some never end, so it is emptied at each prompt. */
const needingNoLook = new Set<string>();
let answeredCount = 0;
let hostId: Promise<string | undefined> | undefined;

function cannotJudge(cause: string): string {
  const advice = "If this repeats, ask the user to run `vcs-steering doctor`.";
  return `[steering:cannot-judge@mod] Blocked because the call could not be judged: ${cause}\n${advice}`;
}

/** Undefined where the command hook could not be told to stand back: the host must be its shell's parent. */
async function findHostId($: EngineInterface): Promise<string | undefined> {
  const isWindows = (await $.session.info()).platform === "windows";
  if (isWindows || (await $.env.get("CLAUDE_CODE_SHELL_PREFIX"))) return undefined;
  const { deny } = await $.env.set("VCS_STEERING_ANSWERED", undefined);
  return deny ? undefined : (await $.process.hookEnv()).CLAUDE_PID;
}

function merged({ json }: Response, beneath: Result): Result {
  const { permissionDecision, permissionDecisionReason, additionalContext } = json?.hookSpecificOutput ?? {};
  const result = additionalContext
    ? { ...beneath, additionalContext: [additionalContext, ...(beneath.additionalContext ?? [])] }
    : beneath;
  if (!permissionDecision || (permissionDecision === "ask" && beneath.deny)) return result;
  const { allow: _allow, ask: _ask, deny: _deny, ...rest } = result;
  const reason = permissionDecisionReason ?? "";
  return permissionDecision === "ask" ? { ...rest, ask: reason } : { ...rest, deny: reason };
}

type Ask = () => Promise<Response>;

async function withHookStandingBack($: EngineInterface, id: string, next: () => Promise<Result>): Promise<Result> {
  answeredCount++;
  try {
    await $.env.set("VCS_STEERING_ANSWERED", id);
    return await next();
  } finally {
    if (--answeredCount === 0) await $.env.set("VCS_STEERING_ANSWERED", undefined);
  }
}

/** The hooks beneath take as long as a verdict does, so they run meanwhile. */
async function relay<E>($: EngineInterface, e: E, next: (e: E) => Promise<Result>, ask: Ask): Promise<Result> {
  hostId ??= findHostId($).catch(() => undefined);
  const id = await hostId;
  if (id === undefined) return next(e);
  const [response, beneath] = await Promise.all([ask(), withHookStandingBack($, id, () => next(e))]);
  if (response.json?.systemMessage) $.ui.log(response.json.systemMessage);
  if (response.failure) $.ui.log(`vcs-steering: ${response.failure}`);
  return merged(response, beneath);
}

/** Builds what the command hook would be sent, since this event has only the tool's input. */
async function askBefore($: EngineInterface, e: { tool: string; tool_use_id: string }): ReturnType<Ask> {
  const { tool, tool_use_id, ...tool_input } = e;
  const [session_id, cwd] = await Promise.all([$.session.id(), $.session.cwd()]);
  const event = { hook_event_name: "PreToolUse", tool_name: tool, tool_input, tool_use_id };
  const response = await askGuard($, { ...event, session_id, cwd, agent_id: subagents.get(tool_use_id) });
  if (response.needsNoLook) needingNoLook.add(tool_use_id);
  const { failure, refusal = failure === undefined ? undefined : cannotJudge(failure) } = response;
  if (refusal === undefined) return response;
  return { json: { hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: refusal } } };
}

async function askAfter($: EngineInterface, e: { tool_use_id: string }): ReturnType<Ask> {
  return needingNoLook.delete(e.tool_use_id) ? {} : askGuard($, e);
}

export function registerRelay(on: On): void {
  on("tool.call", { tool: TOOLS, agentId: /./ }, (_$, e, next) => {
    subagents.set(e.tool_use_id, e.agentId);
    return next(e).finally(() => subagents.delete(e.tool_use_id));
  });
  on("classic.PreToolUse", { tool: TOOLS }, ($, e, next) => relay($, e, next, () => askBefore($, e))).catch(() => ({
    deny: cannotJudge("the time ran out."),
  }));
  on("classic.PostToolUse", { tool_name: TOOLS }, ($, e, next) => relay($, e, next, () => askAfter($, e)));
  on("classic.PostToolUseFailure", { tool_name: TOOLS }, ($, e, next) => relay($, e, next, () => askAfter($, e)));
  on("classic.UserPromptSubmit", ($, e, next) => {
    needingNoLook.clear();
    return relay($, e, next, () => askGuard($, e));
  });
  on("classic.SessionStart", ($, e, next) => relay($, e, next, () => askGuard($, e)));
  on("classic.SubagentStart", ($, e, next) => relay($, e, next, () => askGuard($, e)));
}
