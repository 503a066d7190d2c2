// Puts payloads to `vcs-steering serve`, which it holds as a child, or else to the one-shot hook.
import type { Child, EngineInterface } from "claude-code";
import { NODE, ROOT } from "./paths.ts";

/** After the guard's own deadline, and within a mod's ten seconds. The time of a process that it runs is not counted. */
const LATE_MS = 9500;
/** Children in a row that answered nothing, after which no more are started. */
const MAX_SILENT_STARTS = 3;

/** The child's line: what the command hook would have printed, and a little more. */
export interface Response {
  readonly json?: {
    readonly systemMessage?: string;
    readonly hookSpecificOutput?: {
      readonly permissionDecision?: "deny" | "ask";
      readonly permissionDecisionReason?: string;
      readonly additionalContext?: string;
    };
  };
  /** What the hook wrote before it exited with status 2. */
  readonly refusal?: string;
  /** Why neither the child nor the hook has answered. */
  readonly failure?: string;
  readonly needsNoLook?: boolean;
}

interface Launch {
  readonly argv: string[];
  readonly cwd: string;
  readonly env: Record<string, string>;
}

interface Resident {
  readonly token: Child;
  /** By request. Each is given undefined if the child ends first. */
  readonly waiting: Map<number, (response: Response | undefined) => void>;
}

let current: Promise<Resident | undefined> | undefined;
let silentStarts = 0;
let lastId = 0;

async function listen($: EngineInterface, { token, waiting }: Resident): Promise<void> {
  let rest = "";
  for (let piece = await $.process.read({ token }); !("exit" in piece); piece = await $.process.read({ token })) {
    if (piece.stream !== "stdout" || !("text" in piece)) continue;
    const lines = (rest + piece.text).split("\n");
    rest = lines.pop() ?? "";
    for (const response of lines.map((line) => JSON.parse(line))) {
      silentStarts = 0;
      waiting.get(response.id)?.(response);
    }
  }
}

function close($: EngineInterface, { token }: Resident): void {
  $.process.close({ token }).catch(() => "It has ended already.");
}

async function launchOf($: EngineInterface, command: "serve" | "hook"): Promise<Launch> {
  const root = ROOT ?? $.plugin.root;
  const argv = [NODE, `${root}/launcher/vcs-steering.cjs`, command, "claude"];
  return { argv, cwd: root, env: await $.process.hookEnv() };
}

async function start($: EngineInterface): Promise<Resident> {
  const { token } = await $.process.open(await launchOf($, "serve"));
  const resident: Resident = { token, waiting: new Map() };
  silentStarts++;
  listen($, resident)
    .catch(() => close($, resident))
    .then(() => {
      current = undefined;
      for (const resolve of resident.waiting.values()) resolve(undefined);
    });
  return resident;
}

/** Undefined when the child cannot be started, ends, is late, or cannot be sent so long a payload. */
async function askResident($: EngineInterface, payload: object): Promise<Response | undefined> {
  if (silentStarts < MAX_SILENT_STARTS) current ??= start($).catch(() => undefined);
  const resident = await current;
  if (!resident) return undefined;
  const id = ++lastId;
  const { token, waiting } = resident;
  const answered = new Promise<Response | undefined>((resolve) => waiting.set(id, resolve));
  const giveUp = (): void => waiting.get(id)?.(undefined);
  $.process.send({ token, text: `${JSON.stringify({ id, payload })}\n` }).catch(giveUp);
  const timer = $.clock.after(LATE_MS, () => {
    close($, resident);
    giveUp();
  });
  const response = await answered;
  timer.cancel();
  waiting.delete(id);
  return response;
}

async function askOnce($: EngineInterface, payload: object): Promise<Response> {
  const { argv, ...place } = await launchOf($, "hook");
  const { exitCode, stdout, stderr } = await $.process.run(argv, { ...place, stdin: JSON.stringify(payload) });
  if (exitCode === 2) return { refusal: stderr.trim() };
  if (exitCode !== 0) throw new Error(stderr.trim() || `its hook ended with status ${exitCode}`);
  return { json: stdout ? JSON.parse(stdout) : undefined };
}

export async function askGuard($: EngineInterface, payload: object): Promise<Response> {
  const asked = Date.now();
  try {
    return (await askResident($, payload)) ?? (await askOnce($, { ...payload, unanswered_since: asked }));
  } catch (error) {
    return { failure: error instanceof Error ? error.message : String(error) };
  }
}
