// Marks the calls that await a look, so that hooks/after.sh can spare the others a start of Node. That script skips
// the hook only where this folder is usable and holds no file of the conversation.
import { readdirSync, readFileSync, rmSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { makePrivateFolder, uniqueName } from "../../base/files.ts";
import { stateFolder } from "../../base/folders.ts";
import type { Environment } from "../../base/machine.ts";
import { digest } from "../../state/digest.ts";
import { DAY_MS, ignoringFailure } from "../../state/layout.ts";

/** Some calls have no event afterwards, such as one that the person refuses. Their conversation then goes on. */
const LIFETIME_MS: number = 3_600_000;
const MESSAGE_KEY: string = "message";

export class Awaited {
  private readonly folder: string;
  /** The script looks for this in the payload. Empty, it is found in any. */
  private readonly conversation: string;

  constructor(env: Environment, conversation: string = "") {
    this.folder = `${stateFolder(env)}/awaited`;
    this.conversation = /^[\w-]{1,100}$/.test(conversation) ? conversation : "";
  }

  private prefix(key: string): string {
    return `${this.conversation}+${digest(key)}+`;
  }

  /** Each use has a file of its own, even where two have one id. Returns the way to take it back. */
  add(key: string, content: string = ""): () => void {
    const path = `${this.folder}/${this.prefix(key)}${uniqueName()}`;
    try {
      makePrivateFolder(this.folder);
      writeFileSync(path, content, { mode: 0o600 });
    } catch {
      ignoringFailure(() => rmSync(this.folder, { recursive: true }));
    }
    return () => ignoringFailure(() => unlinkSync(path));
  }

  /** Whether the folder can be used, and holds nothing that `finish` would take for this use. */
  isClearOf(key: string): boolean {
    try {
      makePrivateFolder(this.folder);
      return !readdirSync(this.folder).some((name) =>
        [key, MESSAGE_KEY].some((each) => name.startsWith(this.prefix(each))),
      );
    } catch {
      return false;
    }
  }

  /** Keeps a message for the model until the next call is over. */
  hold(message: string): void {
    this.add(MESSAGE_KEY, message);
  }

  /** Removes one file of this use, and those that have expired. Returns the messages that were held. */
  finish(key: string): string[] {
    const names = ignoringFailure(() => readdirSync(this.folder)) ?? [];
    const held = names.filter((name) => name.startsWith(this.prefix(MESSAGE_KEY)));
    const own = names.filter((name) => name.startsWith(this.prefix(key)));
    // The loser of a race for one file goes on to the next.
    own.find((name) => this.take(name) !== undefined);
    const messages = held.flatMap((name) => this.take(name) ?? []);
    for (const name of names) {
      // Another conversation may still be waiting for its call, or for the person.
      const lifetime = name.startsWith(`${this.conversation}+`) ? LIFETIME_MS : DAY_MS;
      if (ignoringFailure(() => Date.now() - statSync(`${this.folder}/${name}`).mtimeMs > lifetime)) this.take(name);
    }
    return messages;
  }

  private take(name: string): string | undefined {
    return ignoringFailure(() => {
      const content = readFileSync(`${this.folder}/${name}`, "utf8");
      unlinkSync(`${this.folder}/${name}`);
      return content;
    });
  }
}
