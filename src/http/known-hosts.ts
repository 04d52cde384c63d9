import { isIP } from "node:net";
import { networkInterfaces } from "node:os";
import { invalid, ToolError } from "../core/errors.js";
import { isLoopback } from "../core/loopback.js";
import { quote } from "../core/text.js";

const hostnameOf = (url: string) => (URL.canParse(url) ? new URL(url).hostname : undefined);

export const bracketed = (host: string) => (isIP(host) === 6 ? `[${host}]` : host);

export { isLoopback };

/** The origin in an address that people give for the server, with or without the path of MCP. */
export function publicOrigin(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && /^\/(_?mcp\/?)?$/.test(url.pathname)) return url.origin;
  throw invalid("the server's URL must be an address with no path, such as https://plant.example.com");
}

/** The names that a server bound to `host` is reached by. */
export function boundNames(host: string): string[] {
  if (host !== "0.0.0.0" && host !== "::") return [host];
  return [host, ...Object.values(networkInterfaces()).flatMap((all = []) => all.map(({ address }) => address))];
}

/** Stops a web page from reaching the server, from its own origin or through a DNS name rebound to this address. */
export function hostGuard(hosts: readonly string[]): (request: Request) => ToolError | undefined {
  const known = new Set(
    hosts.map((host) => {
      const name = hostnameOf(host.includes("://") ? host : `http://${bracketed(host)}`);
      if (!name) throw invalid(`${quote(host)} is not a host name`);
      return name;
    }),
  );
  const check = (header: string, value: string, url: string) => {
    const name = hostnameOf(url);
    if (name && (isLoopback(name) || known.has(name))) return undefined;
    const remedy = "If it is yours, start the server with --allowed-host or --public-url.";
    return new ToolError("FORBIDDEN_ROLE", `Permission denied: unknown ${header} ${quote(value)}. ${remedy}`);
  };
  // Nearly every request names the same host as the one before.
  let lastKnownHost: string | undefined;
  return ({ headers, url }) => {
    const host = headers.get("host") ?? new URL(url).host;
    const refusal = host === lastKnownHost ? undefined : check("Host", host, `http://${host}`);
    if (refusal) return refusal;
    lastKnownHost = host;
    const origin = headers.get("origin");
    return origin === null ? undefined : check("Origin", origin, origin);
  };
}
