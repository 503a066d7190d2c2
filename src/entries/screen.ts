// What a one-shot hook loads first. It is a small part of the guard, and enough for a call that only reads.
import { printed } from "../hosts/hooks/exchange.ts";
import { screenedReply } from "../hosts/hooks/screened.ts";
import { readInput, send } from "../hosts/hooks/stdio.ts";
import { answerSamples, READING_SAMPLES } from "./warm-up.ts";

/** Ends the process if the call passes. Otherwise it returns a stand-in for `readInput`, whose input it has used up. */
export function screen(host: string): () => string {
  try {
    const input = readInput();
    const reply = screenedReply(host, input, process.env);
    return reply ? process.exit(send(reply)) : () => input;
  } catch (error) {
    return () => {
      throw error;
    };
  }
}

export function warmUp(): Promise<void> {
  return answerSamples(READING_SAMPLES, (host, input, env) => printed(screenedReply(host, input, env) ?? {}));
}
