// Compiles a config, runs it once, and checks what it exports.

import { printable } from "../../api/text.ts";
import { messageOf } from "../../base/limits.ts";
import { checkConfig } from "../check/index.ts";
import type { CompileRequest, Report } from "../compile.ts";
import { evaluateConfig } from "../evaluate.ts";
import { bundleConfig } from "./bundle.ts";
import { isInert } from "./inert.ts";
import { locateComplaint, placeOfError } from "./places.ts";

/** `beforeRunning` gets what is known so far, in case the config never returns. */
export async function examineConfig(
  request: CompileRequest,
  beforeRunning: (report: Report) => Promise<unknown>,
): Promise<Report> {
  const bundle = await bundleConfig(request);
  const { sources } = bundle;
  if ("problems" in bundle) return { sources, problems: bundle.problems.map(printable) };
  const below = request.below.map(({ name, code }) => ({ name, config: evaluateConfig({ code }) }));
  await beforeRunning({ sources, code: bundle.code });
  // First, so that nothing which the config puts off can run before the report is made.
  const inert = await isInert(bundle.code);
  const inputs = { ...request, sources };
  try {
    const config = evaluateConfig(bundle);
    const complaints = checkConfig(config, below);
    const lines = (areWarnings: boolean): string[] =>
      complaints
        .filter(({ isWarning = false }) => isWarning === areWarnings)
        .map((complaint) => printable(locateComplaint(complaint, config, inputs)));
    return { problems: lines(false), warnings: lines(true), isInert: inert };
  } catch (error) {
    return { problems: [printable(`${placeOfError(error, bundle.sourceMap, inputs)}: ${messageOf(error)}`)] };
  }
}
