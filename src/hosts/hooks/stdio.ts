// Synchronous input and output: the streams of `process` take milliseconds to create.
import { readSync, writeSync } from "node:fs";
import { pause } from "../../base/pause.ts";
import { printed, type Reply } from "./exchange.ts";

const CHUNK_BYTES: number = 64 * 1024;
const MAX_PAYLOAD_MB: number = 32;
const DRAIN_MS: number = 500;

/** Repeats `attempt` while a non-blocking pipe is not ready. */
function patiently(attempt: () => number): number {
  for (;;) {
    try {
      return attempt();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows reports the end of a pipe as an error.
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      pause(1);
    }
  }
}

export function readInput(): string {
  let buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  let length = 0;
  const readAt = (offset: number): number => patiently(() => readSync(0, buffer, offset, buffer.length - offset, null));
  for (let count = readAt(0); count > 0; count = readAt(length)) {
    length += count;
    if (length < buffer.length) continue;
    if (length >= MAX_PAYLOAD_MB * 1024 * 1024) {
      // A host that cannot finish writing takes the hook for broken, and may run the call.
      const deadline = Date.now() + DRAIN_MS;
      while (readAt(0) > 0 && Date.now() < deadline);
      throw new Error(`the host's payload is over the limit of ${MAX_PAYLOAD_MB} MB`);
    }
    buffer = Buffer.concat([buffer], length * 2);
  }
  return buffer.toString("utf8", 0, length);
}

function writeOutput(descriptor: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) done += patiently(() => writeSync(descriptor, bytes, done));
}

/** Returns the exit status. */
export function send(reply: Reply): number {
  const { refusal } = reply;
  writeOutput(1, printed(reply));
  if (refusal) writeOutput(2, `${refusal}\n`);
  return refusal ? 2 : 0;
}
