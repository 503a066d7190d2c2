// Follows a call into a `.ps1` file.
import { parentOf } from "../../base/paths.ts";
import { unlessUnknowable } from "../../base/unknown.ts";
import { runProgram } from "../commands/invoke.ts";
import { type Frame, textualPathOf } from "../context.ts";
import { merge } from "../merging.ts";
import { withinScript } from "../origins.ts";
import { EITHER, type State, withStatus } from "../state.ts";
import { ANY_TEXT, textOf, wordOf } from "../text.ts";
import { wordsOf } from "./binding.ts";
import { blockOf, callBlock } from "./blocks.ts";
import type { Request } from "./commands.ts";
import { providerPath } from "./files.ts";
import { isRaised } from "./flow.ts";
import { variable } from "./syntax/tree.ts";
import { writeVariable } from "./variables.ts";

/** More ends than this would multiply the rest of the call. */
const MAX_ENDS: number = 4;

export function runScriptFile(
  { name, args, site }: Pick<Request, "name" | "args" | "site">,
  isDotted: boolean,
  state: State,
  frame: Frame,
): readonly State[] {
  const { walk } = frame;
  const path = textualPathOf(providerPath(textOf(name), state, walk), state, walk);
  const script = path && unlessUnknowable(() => walk.request.interpreter.read?.(path, state.world));
  // It is shown as a program too, since not all that it does is seen. Without its folder, it is not taken for sh.
  const program = textOf(name).replace(/^.*[\\/]/s, "");
  const words = args.flatMap(wordsOf).map((item) => wordOf(item));
  const unseen = runProgram({ program, name: wordOf(program, name.text), args: words, site }, state, frame);
  if (!script) return unseen;
  const start = writeVariable(variable("psscriptroot"), [parentOf(path) ?? ANY_TEXT], unseen[0] ?? state, walk);
  const follow = (inner: Frame): readonly State[] => {
    const exits: State[] = [];
    const ends = callBlock(blockOf(script.text, inner), args, isDotted, start, { ...inner, exits, loop: undefined });
    frame.exits.push(...exits.filter((end) => isRaised(end, frame)));
    return ends.concat(exits.filter((end) => !isRaised(end, frame)));
  };
  const followed = script.file ? withinScript(script.file.name, frame, follow) : follow(frame);
  const ends = merge(followed ?? [], walk);
  return (ends.length > 0 && ends.length <= MAX_ENDS ? ends : unseen).map((end) =>
    writeVariable(variable("lastexitcode"), [ANY_TEXT], withStatus(end, EITHER), walk),
  );
}
