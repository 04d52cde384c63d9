import type { Command } from "commander";
import { plural, visibleText } from "../core/text.js";
import { checkpointOf, type Verdict, verifyChains } from "../operations/verify.js";
import { type CommonOptions, dataCommand, withApp } from "./options.js";
import { note, print, report } from "./output.js";

function* problemLines({ problems, problemCount }: Verdict): Generator<string> {
  for (const { chain, kind, message } of problems) yield `${chain}, ${kind}: ${message}`;
  if (problemCount > problems.length) yield `And ${problemCount - problems.length} more.`;
}

function* verdictLines(verdict: Verdict): Generator<string> {
  const { ok, pruned, covered, problemCount, warnings } = verdict;
  for (const chain of ["audit", "changes"] as const)
    yield `${chain}: ${verdict[chain].size} sealed${covered ? `, ${covered[chain]} compared with the checkpoint` : ""}.`;
  if (pruned) {
    const { size, before, at, by, oldestLeft } = pruned;
    yield `Pruned: entries 1 to ${size}, older than ${before}, last by ${by} at ${at}. The first left is of ${oldestLeft}.`;
  }
  yield* problemLines(verdict);
  for (const warning of warnings) yield `Warning: ${warning}`;
  yield ok ? "Both chains are whole." : `Verification failed: ${plural(problemCount, "problem")}.`;
}

/** Stored text must not move the cursor, or start a line of its own. */
const shown = (lines: Iterable<string>) => [...lines].map((line) => visibleText(line).replace(/\s/g, " ")).join("\n");

export function chainCommands(audit: Command): void {
  dataCommand(audit, "checkpoint", "Print the size and hash of both chains as JSON, to keep elsewhere").action(
    (options: CommonOptions) =>
      withApp(options, async ({ store, tenant }) => {
        const verdict = await verifyChains(store, tenant.id);
        print(JSON.stringify(checkpointOf(verdict)));
        if (verdict.ok) return;
        note(shown(["This checkpoint is of chains that are already broken.", ...problemLines(verdict)]));
        process.exitCode = 1;
      }),
  );

  dataCommand(audit, "verify", "Check that the audit and the history of changes were not tampered with")
    .option("--checkpoint <file>", "what audit checkpoint printed earlier")
    .action(async (options: CommonOptions & { checkpoint?: string }) => {
      const { readCheckpoint } = await import("../operations/checkpoint.js");
      const checkpoint = options.checkpoint === undefined ? undefined : await readCheckpoint(options.checkpoint);
      const verdict = await withApp(options, ({ store, tenant }) => verifyChains(store, tenant.id, checkpoint));
      report(verdict, shown(verdictLines(verdict)));
      if (!verdict.ok) process.exitCode = 1;
    });
}
