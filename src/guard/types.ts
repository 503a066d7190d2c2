// The contract between the guard and the hosts that call it.
import type { Call } from "../api/context.ts";
import type { Environment } from "../base/machine.ts";
import type { EventStore, StoredEvent } from "../engine/events.ts";

export interface GuardOptions {
  /** The host's name, for the log. */
  readonly host: string;
  readonly env: Environment;
  /** The time allowed for each call, rescue copy included. The default is `DEADLINE_MS`. */
  readonly deadlineMs?: number;
  /** The process outlives its answers, so what no answer needs can wait for `settle`. */
  readonly livesOn?: boolean;
}

export interface HostEvents extends EventStore {
  /** For a judge process, which cannot call the store and is sent a copy. */
  all(): StoredEvent[];
}

export interface Conversation {
  /** The host's id for it. Without one, nothing is remembered between calls. */
  readonly id: string | undefined;
  /** The host's id for the subagent that is acting. Undefined for the main agent. */
  readonly subagent?: string;
  /** The host's own store for observers' events, in place of the state folder's. */
  readonly events?: HostEvents;
  /** When the host put this same event before, if it has done so and had no answer. */
  readonly unansweredSince?: number;
}

/** One use of a host's tool. A patch that touches several files is several calls. */
export interface ToolUse {
  readonly conversation: Conversation;
  /** Pairs `before` with `after`. Without it, the use is never counted as still running. */
  readonly id: string | undefined;
  readonly calls: readonly Call[];
  /** Variables that the host sets for its shell, and not for the guard. */
  readonly shellVariables?: Environment;
}

export interface ToolResult {
  /** Undefined where the host does not say. */
  readonly exitCode: number | undefined;
  readonly output?: unknown;
  /** How long it really ran, where the host says. Until then it was waiting, perhaps for the person's approval. */
  readonly durationMs?: number;
  /** It was started in the background, and goes on after this report. */
  readonly isStillRunning?: boolean;
}

export interface Answer {
  readonly decision: "allow" | "block" | "ask";
  /** For the model. With `allow` it holds warnings and reports of lost work, and is usually empty. */
  readonly message: string;
  /** For the person: a rescue copy was made, a config is waiting for trust. */
  readonly notices: readonly string[];
  /** Set by `before` when `after` would have nothing to do, so that a host need not start a process for it. */
  readonly needsNoLook?: boolean;
}

/** No method rejects. A failure in `before` is a block that gives its cause. */
export interface Guard {
  /** Where the host cannot ask, an ask becomes a block that tells the agent to hand the command to the person. */
  before(use: ToolUse, host: { readonly canAsk: boolean }): Promise<Answer>;
  /** Also for a use that failed or was interrupted. It never blocks. */
  after(use: ToolUse, result: ToolResult): Promise<Answer>;
  /** A new prompt begins. */
  prompt(conversation: Conversation, cwd: string): Promise<Answer>;
  /** The conversation, or a subagent of it, begins or resumes. `message` is context for the model. */
  start(conversation: Conversation, cwd: string): Promise<Answer>;
  /**
   * Finishes the records that no answer had to wait for. Call it after each answer: once that has been sent, where the
   * process lives on, and otherwise before the process ends.
   */
  settle(): Promise<void>;
}
