import type { Machine } from "../base/machine.ts";
import { unlessUnknowable } from "../base/unknown.ts";
import { World } from "../shell/world.ts";
import { locate } from "../vcs/recognition.ts";
import { systemOf } from "../vcs/systems.ts";

/** What an agent is told as a conversation starts. Empty where the repository's system has nothing to say. */
export function orientation(cwd: string, machine: Machine): string {
  const owner = unlessUnknowable(() => locate(cwd, World.initial, machine));
  return (owner && systemOf(owner).orientation?.(owner, machine)) ?? "";
}
