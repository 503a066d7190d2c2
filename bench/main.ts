// npm run bench -- [PART...] [--commands FILE.jsonl]
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { benchCheckpoints } from "./checkpoints.ts";
import { commandMix } from "./commands.ts";
import { benchConfigs } from "./configs.ts";
import { benchEndurance } from "./endurance.ts";
import { benchHosts } from "./hosts.ts";
import { benchInProcess } from "./in-process.ts";
import { benchClaude, benchCodex } from "./real-hosts.ts";
import { benchSizes } from "./sizes.ts";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { commands: { type: "string" } } });
const parts = {
  claude: benchClaude,
  codex: benchCodex,
  hosts: benchHosts,
  endurance: benchEndurance,
  checkpoints: benchCheckpoints,
  configs: () => benchConfigs(commandMix(values.commands, 400)),
  "in-process": () => benchInProcess(commandMix(values.commands, 1000)),
  sizes: benchSizes,
};

const unknown = positionals.find((name) => !Object.hasOwn(parts, name));
if (unknown !== undefined) {
  console.error(`There is no part "${unknown}". Choose from: ${Object.keys(parts).join(", ")}.`);
  process.exit(2);
}
console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0]?.model}. Medians of interleaved runs.`);
for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) await parts[name]();
