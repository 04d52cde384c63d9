import type { Command } from "commander";
import { listProjects } from "../access/projects.js";
import type { App } from "../app.js";
import type { Toolset } from "../core/tool.js";
import { boundNames, publicOrigin } from "../http/known-hosts.js";
import {
  type CommonOptions,
  dataCommand,
  parsedBy,
  pluginOption,
  portOption,
  repeated,
  toolsetsOption,
  withApp,
} from "./options.js";
import { report } from "./output.js";
import { untilStopped } from "./signals.js";

interface ServeOptions {
  host: string;
  port: number;
  publicUrl?: string;
  allowedHost?: string[];
  trustProxy?: boolean;
  logRequests?: boolean;
  clientHosts?: string[];
}

const hostList = (text: string) => (text === "none" ? [] : text.split(",").map((host) => host.trim().toLowerCase()));

/** Serves until the process is told to stop, then lets the calls in flight finish. */
export async function serveHttp(app: App, options: ServeOptions, onReady: (url: string) => void): Promise<void> {
  const { listen } = await import("../http/listen.js");
  const { removeAbandonedDrafts } = await import("../core/drafts.js");
  await removeAbandonedDrafts(app.home);
  const fetch = await app.http({
    ...options,
    isAtRoot: true,
    allowedHosts: [...boundNames(options.host), ...(options.allowedHost ?? [])],
  });
  const server = await listen(fetch, options.host, options.port);
  const stopped = untilStopped();
  onReady(server.url);
  void app.workers.keepReaderReady();
  await app.warmUp((await listProjects(app.store.access, app.tenant.id)).filter(({ status }) => status === "active"));
  await stopped;
  await server.close();
}

export function serveCommand(program: Command): void {
  dataCommand(program, "serve", "Serve MCP over HTTP, at /mcp and /_mcp")
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .addOption(portOption())
    .option(
      "--public-url <url>",
      "the address that clients use, behind a tunnel or proxy; turns OAuth on",
      parsedBy(publicOrigin),
    )
    .option(
      "--client-hosts <a,b>",
      "the only hosts, or host/path, whose OAuth client documents are fetched, or none",
      hostList,
    )
    .option("--allowed-host <name>", "another name that this server is reached by (repeatable)", repeated(String))
    .option("--trust-proxy", "take the client's address from the proxy's X-Forwarded-For")
    .option("--log-requests", "log a line for every request, and not only for faults")
    .addOption(toolsetsOption())
    .addOption(pluginOption())
    .action((options: CommonOptions & ServeOptions & { toolsets?: Toolset[] }) =>
      withApp(options, (app) => serveHttp(app, options, (url) => report({ url }, url))),
    );
}
