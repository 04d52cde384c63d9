import type { Command } from "commander";
import type { Toolset } from "../core/tool.js";
import { credentialsFrom } from "../gate/authenticator.js";
import type { Session } from "../mcp/server.js";
import { type CommonOptions, dataCommand, pluginOption, toolsetsOption, withApp } from "./options.js";
import { note } from "./output.js";
import { untilStopped } from "./signals.js";

/** Sends whatever else writes to stdout to stderr, and gives the only way left to the real one. */
export function reserveStdout(): (line: string) => Promise<void> {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return (line) => new Promise((resolve) => write(line, () => resolve()));
}

export async function serveOnStdio(session: Session, write: (line: string) => Promise<void>): Promise<void> {
  const { serveLines } = await import("../mcp/stdio.js");
  if (process.stdin.isTTY) note("Millwright is waiting for an MCP client on standard input. Press Ctrl-C to stop.");
  void untilStopped().then(() => process.stdin.destroy());
  await serveLines(session, process.stdin, write);
}

export function stdioCommand(program: Command): void {
  dataCommand(program, "stdio", "Serve MCP on standard input and output")
    .addOption(toolsetsOption())
    .addOption(pluginOption())
    .addHelpText("after", "\nCredentials come from MILLWRIGHT_TOKEN, or from MCP_PROFILE_ID and MCP_PROFILE_PASSWORD.")
    .action((options: CommonOptions & { toolsets?: Toolset[] }) => {
      const write = reserveStdout();
      const credentials = credentialsFrom(process.env);
      return withApp(options, (app) => {
        const { gate } = app;
        app.startServing();
        return serveOnStdio({ gate, identify: () => gate.identify(credentials) }, write);
      });
    });
}
