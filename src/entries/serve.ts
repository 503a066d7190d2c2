// `serve HOST`. It only passes events on to judges, and lives for hours, so it loads none of the guard.
import { serve } from "../cli/serve.ts";
import { protocolOrUsage } from "./usage.ts";

export async function serveHost(host: string, isCurrent: () => boolean): Promise<never> {
  await serve({ host, open: protocolOrUsage("serve", host), isCurrent });
  process.exit(0);
}
