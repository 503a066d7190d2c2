import { printable } from "../api/text.ts";
import { messageOf } from "../base/limits.ts";
import type { Answer } from "./types.ts";

/** Blocks a call that `part` could not judge. At any other moment there is nothing to stop, so it tells the person. */
export function answerToFailure(part: string, moment: string | undefined, error: unknown): Answer {
  const cause = printable(messageOf(error));
  if (moment !== "before") return { decision: "allow", message: "", notices: [`vcs-steering: ${cause}.`] };
  const message =
    `[steering:cannot-judge@${part}] Blocked because the call could not be judged: ${cause}.\n` +
    "If this repeats, ask the user to run `vcs-steering doctor`.";
  return { decision: "block", message, notices: [] };
}
