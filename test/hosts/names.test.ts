import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { HOST_NAMES } from "../../src/hosts/index.ts";
import { PROJECT } from "../support/tools.ts";

/** Files outside src/hosts that may name a host, with the names and the reason. */
const EXCEPTIONS: Record<string, readonly string[]> = {
  // A bundle's entry is named after the host that loads it.
  "entries/opencode.ts": ["opencode"],
  "entries/pi.ts": ["pi"],
  // pi-steering's configs load from where they are, in every host.
  "config/projects.ts": ["pi"],
  "base/folders.ts": ["pi"],
  "testing/session.ts": ["pi"],
  "testing/types.ts": ["pi"],
  "config/compiler/bundle.ts": ["pi"],
  "config/check/index.ts": ["pi"],
  // It sits below the hosts, and must know the programs that can remove a plugin.
  "vcs/files/tampering.ts": HOST_NAMES,
  "config/project.ts": ["claude"],
  "plugins/defaults/rules.ts": ["claude"],
};

/** A text cursor is no host. */
function names(text: string, host: string) {
  return (host === "cursor" ? /\bCursor\b|["/.]cursor["/]/ : new RegExp(`\\b${host}\\b`, "i")).test(text);
}

test("a host is named only in its own folder and in the lists", () => {
  const paths = readdirSync(`${PROJECT}/src`, { recursive: true, encoding: "utf8" }).filter((path) => /ts$/.test(path));
  const leaks = paths
    .filter((path) => path.includes(".") && !["hosts/index.ts", "hosts/protocols.ts"].includes(path))
    .flatMap((path) => {
      const text = readFileSync(`${PROJECT}/src/${path}`, "utf8");
      const allowed = [path.startsWith("hosts/") && path.split("/")[1], ...(EXCEPTIONS[path] ?? [])];
      return HOST_NAMES.filter((host) => names(text, host) && !allowed.includes(host)).map(
        (host) => `${path}: ${host}`,
      );
    });
  assert.deepEqual(leaks, []);
});

test("every folder of a host is in the list", () => {
  const entries = readdirSync(`${PROJECT}/src/hosts`, { withFileTypes: true });
  const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  assert.deepEqual(folders.sort(), [...HOST_NAMES, "hooks", "setup"].sort());
});
