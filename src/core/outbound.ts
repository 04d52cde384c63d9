import type { EnvHttpProxyAgent } from "undici";
import { messageOf, systemCodeOf } from "./errors.js";

export const PROXY_SETTINGS = ["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]);

export interface OutboundRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal | null;
  redirect?: "manual";
}

const hasProxy = () => PROXY_SETTINGS.some((name) => !/^no_/i.test(name) && process.env[name]);

let proxyAgent: EnvHttpProxyAgent | undefined;

/** Every request that the server itself makes. Node's own `fetch` does not read the proxy settings. */
export async function fetchOutside(url: string | URL, request: OutboundRequest = {}): Promise<Response> {
  if (!hasProxy()) return fetch(url, request);
  const undici = await import("undici");
  // Most proxies open a tunnel only to port 443, so a plain HTTP request is forwarded instead.
  proxyAgent ??= new undici.EnvHttpProxyAgent({ proxyTunnel: false });
  // It is the same class as Node's, in another version.
  return undici.fetch(url, { ...request, dispatcher: proxyAgent }) as unknown as Promise<Response>;
}

/** `fetch` says only "fetch failed", and keeps the reason in its causes. */
export function whyUnreachable(error: unknown): string {
  let cause = error;
  while (cause instanceof Error && cause.cause) cause = cause.cause;
  const code = systemCodeOf(cause);
  const reason = /^[A-Z_]+$/.test(code) && !code.startsWith("UND_") ? code : messageOf(cause);
  return hasProxy() && cause !== error ? `${reason} (a proxy is set: see HTTPS_PROXY and NO_PROXY)` : reason;
}
