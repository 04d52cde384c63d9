import { CommanderError } from "commander";
import { messageOf, systemCodeOf, ToolError } from "../core/errors.js";
import { note, print, wantsJson } from "./output.js";
import { program } from "./program.js";

const FAILURE = 1;
const WRONG_CALL = 2;

function fail(error: unknown): void {
  // Commander has already written its own message.
  const isUsage = error instanceof CommanderError;
  if (isUsage && error.exitCode === 0) return;
  const code = error instanceof ToolError ? error.code : isUsage ? "VALIDATION" : "INTERNAL";
  const message = messageOf(error)
    .replace(/^error: /, "")
    .replace("(outputHelp)", "A command is missing.");
  if (wantsJson) print(JSON.stringify({ ...(error instanceof ToolError && error.details), code, message }));
  else if (!isUsage) note(`${code}: ${message}`);
  process.exitCode = isUsage ? WRONG_CALL : FAILURE;
}

// A reader that leaves early, such as `head` or a client that quits, is no failure.
process.stdout.on("error", (error) => {
  if (systemCodeOf(error) === "EPIPE") return;
  note(`Cannot write the output: ${messageOf(error)}`);
  process.exitCode = FAILURE;
});
process.stderr.on("error", () => {});

await program.parseAsync().catch(fail);
