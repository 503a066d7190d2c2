// A bundle answers some sample calls as it is built, so that V8's cache holds the code that most hooks run.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import type { Environment } from "../base/machine.ts";
import { resolvePath } from "../base/paths.ts";
import { HOOK_HOSTS } from "../hosts/protocols.ts";

export const READING_SAMPLES: readonly string[] = [
  'cd src && grep -rn "name" . 2>/dev/null | head -20; ls -la',
  "git status --short && git diff HEAD; git log --oneline -5",
  "echo \"in $(pwd)\"; sed -n '1,80p' src/a.txt",
];

export const WRITING_SAMPLES: readonly string[] = [
  'cd src && npm test 2>&1 | grep -v "ok" | tail -5',
  "sh build.sh",
  "git add -A && git commit -m 'Fix it'",
];

type Answerer = (host: string, input: string, env: Environment) => unknown;

function makeRepository(root: string): void {
  for (const folder of ["src", ".git/objects", ".git/refs"]) mkdirSync(`${root}/${folder}`, { recursive: true });
  writeFileSync(`${root}/.git/HEAD`, "ref: refs/heads/topic\n");
  writeFileSync(`${root}/src/a.txt`, "a\n");
  writeFileSync(`${root}/build.sh`, "echo built >>out.txt\n");
}

/** It runs none of the commands, and touches nothing outside a scratch folder. */
export async function answerSamples(commands: readonly string[], answer: Answerer): Promise<void> {
  const home = resolvePath(mkdtempSync(`${tmpdir()}/vcs-steering-`));
  try {
    const cwd = `${home}/project`;
    makeRepository(cwd);
    const env = { HOME: home, PATH: process.env.PATH, SHELL: process.env.SHELL };
    for (const command of commands) {
      const use = { cwd, session_id: "s", tool_use_id: "t", tool_name: "Bash", tool_input: { command } };
      // The first two hosts take the same payload.
      for (const host of HOOK_HOSTS.slice(0, 2)) {
        for (const hook_event_name of ["PreToolUse", "PostToolUse"])
          await answer(host, JSON.stringify({ hook_event_name, ...use }), env);
      }
    }
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
