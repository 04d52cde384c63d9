import { type Context, Hono } from "hono";
import { fetchNodeHandler } from "srvx/node";
import { openToPages } from "../cors.js";
import { bodyOf, type Env } from "../requests.js";
import { type ConsentParts, serveConsent } from "./consent.js";
import { audienceOf, createProvider, ROUTES, SCOPE, SIGN_IN_PATH } from "./provider.js";

const LARGEST_BODY_BYTES = 32 * 1024;
const METADATA = "/.well-known/oauth-protected-resource";
const PASSED_HEADERS = ["accept", "accept-language", "authorization", "content-type", "cookie"];

/** Requests a minute from one address, to the routes where a stranger makes the server store something. */
const RATES: Record<string, number> = { [ROUTES.registration]: 10, [ROUTES.authorization]: 60 };

export type OAuth = Awaited<ReturnType<typeof createOAuth>>;

export async function createOAuth(parts: ConsentParts) {
  const { publicUrl, limiter } = parts;
  const { host, protocol } = new URL(publicUrl);
  const audience = audienceOf(publicUrl);
  const provider = await createProvider(parts);
  const finishConsent = serveConsent(provider, parts);
  const listener = provider.callback();

  /** Clients spell this server in several ways, and ask for scopes of their own habit. */
  function canonical(params: URLSearchParams, scope?: string): string {
    if (
      params
        .get("resource")
        ?.split("?")[0]
        ?.replace(/(\/_?mcp)?\/?$/, "") === publicUrl
    )
      params.set("resource", audience);
    if (scope) params.set("scope", scope);
    else params.delete("scope");
    return params.toString();
  }

  /** The request as the provider should see it: at the public address, whatever it came by. */
  async function publicRequest(context: Context<Env>): Promise<Request> {
    const { method, url, raw } = context.req;
    const { pathname, searchParams } = new URL(url);
    const address = new URL(pathname, publicUrl);
    if (pathname === ROUTES.authorization) address.search = canonical(searchParams, SCOPE);

    const headers = new Headers([...raw.headers].filter(([name]) => PASSED_HEADERS.includes(name)));
    headers.set("host", host);
    headers.set("x-forwarded-proto", protocol.slice(0, -1));
    headers.set("x-forwarded-for", context.get("address"));
    if (method !== "POST") return new Request(address, { method, headers });

    let body = Buffer.from(await bodyOf(raw, LARGEST_BODY_BYTES));
    if (pathname === ROUTES.token) body = Buffer.from(canonical(new URLSearchParams(body.toString())));
    headers.set("content-length", String(body.length));
    return new Request(address, { method, headers, body });
  }

  async function refusalOverRate(context: Context<Env>): Promise<Response | undefined> {
    const { pathname } = new URL(context.req.url);
    const rate = RATES[pathname];
    if (!rate) return undefined;
    const { allowed, retryAfterSeconds } = await limiter.consume(`${pathname} ${context.get("address")}`, rate);
    if (allowed) return undefined;
    const refusal = { error: "too_many_requests", error_description: `Try again in ${retryAfterSeconds} seconds.` };
    return context.json(refusal, 429, { "retry-after": String(retryAfterSeconds) });
  }

  /** The provider speaks node:http, while these routes may be mounted in any host that speaks Fetch. */
  async function passOn(context: Context<Env>): Promise<Response> {
    const refusal = await refusalOverRate(context);
    return refusal ?? fetchNodeHandler(listener, await publicRequest(context));
  }

  const { authorization, token, registration, revocation, jwks } = ROUTES;
  const discovery = ["/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"];
  const routes = new Hono<Env>();
  // Not the sign-in pages, which a browser visits itself, with cookies.
  for (const path of [...discovery, jwks, token, registration, revocation]) routes.use(path, openToPages);
  for (const path of ["", "/mcp", "/_mcp"]) {
    routes.use(METADATA + path, openToPages);
    routes.get(METADATA + path, (context) =>
      context.json({
        resource: publicUrl + path,
        resource_name: "Millwright",
        authorization_servers: [publicUrl],
        scopes_supported: [SCOPE],
        bearer_methods_supported: ["header"],
      }),
    );
  }
  routes.on("GET", [...discovery, jwks, authorization, `${authorization}/:uid`, `${SIGN_IN_PATH}:uid`], passOn);
  routes.on("POST", [token, registration, revocation, `${SIGN_IN_PATH}:uid`], passOn);

  return {
    routes,
    audience,
    finishConsent,
    /** The `WWW-Authenticate` of a 401, from which a client finds all the rest. */
    challenge({ url, headers }: Request): string {
      const path = new URL(url).pathname === "/_mcp" ? "/_mcp" : "/mcp";
      const error = headers.has("authorization") ? 'error="invalid_token", ' : "";
      return `Bearer ${error}resource_metadata="${publicUrl}${METADATA}${path}", scope="${SCOPE}"`;
    },
  };
}
