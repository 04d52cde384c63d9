import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { messageOf, systemCodeOf, ToolError } from "../core/errors.js";
import { isObject } from "../core/lists.js";
import { bracketed } from "./known-hosts.js";

export type Fetch = (request: Request, connection: { clientAddress?: string }) => Response | Promise<Response>;

const LONGEST_DRAIN_MS = 35_000;

const PROBLEMS: Record<string, string> = {
  EADDRINUSE: "the port is in use. Choose another with --port, or --port 0 for a free one",
  EACCES: "this user may not open that port. Choose one above 1023 with --port",
  EADDRNOTAVAIL: "this machine has no such address. Check --host",
  ENOTFOUND: "the host name is unknown. Check --host",
};

export async function listen(fetch: Fetch, host: string, port: number) {
  const listener = getRequestListener((request, { incoming }) =>
    fetch(request, { clientAddress: incoming.socket.remoteAddress }),
  );
  // Keep-alive outlasts the 60 seconds of most proxies, which would otherwise reuse a connection as it closes.
  const server = createServer({ headersTimeout: 20_000, keepAliveTimeout: 65_000 }, listener);
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const problem = PROBLEMS[systemCodeOf(error)] ?? messageOf(error);
    throw new ToolError("UNAVAILABLE", `Cannot listen on ${bracketed(host)}:${port}: ${problem}.`);
  }
  const address = server.address();
  const boundPort = isObject(address) ? address.port : port;
  return {
    url: `http://${bracketed(host)}:${boundPort}`,
    /** Stops taking connections, and lets the calls in flight finish. */
    async close() {
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      const deadline = setTimeout(() => server.closeAllConnections(), LONGEST_DRAIN_MS);
      await once(server.close(), "close");
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}
