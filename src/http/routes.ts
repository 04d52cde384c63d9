import { tmpdir } from "node:os";
import { Hono } from "hono";
import { z } from "zod";
import type { Caller } from "../core/caller.js";
import { removeAbandonedDrafts } from "../core/drafts.js";
import { ERROR_CODES } from "../core/errors.js";
import type { Logger } from "../core/logger.js";
import { readToolsets } from "../gate/catalogue.js";
import type { Gate } from "../gate/gate.js";
import { type McpOverHttp, refusalResponse } from "../mcp/http.js";
import { LARGEST_MESSAGE_BYTES } from "../mcp/messages.js";
import { consoleRoutes } from "./console.js";
import { openToPages } from "./cors.js";
import { healthRoutes } from "./health.js";
import { hostGuard } from "./known-hosts.js";
import type { OAuth } from "./oauth/routes.js";
import { addressOf, bodyOf, credentialsOf, type Env, HttpRefusal, type Identify } from "./requests.js";
import { dataOf, restRoutes } from "./rest.js";
import { tellingLastChange } from "./safeguards.js";
import { type SessionParts, sessionRoutes, withSessions } from "./session.js";
import { tracing } from "./tracing.js";

export interface HttpOptions {
  publicUrl?: string;
  allowedHosts?: readonly string[];
  trustProxy?: boolean;
  /** False or absent when a host may have mounted the routes under a path. */
  isAtRoot?: boolean;
  logRequests?: boolean;
  /** The hosts, or `host/path` of single documents, that OAuth client metadata is fetched from. Replaces the usual ones. */
  clientHosts?: readonly string[];
}

export interface RouteParts extends SessionParts {
  gate: Gate;
  isReady(): Promise<boolean>;
  lastChangeOf(caller: Caller): Promise<string>;
  logger: Logger;
  mcp: McpOverHttp;
  /** Only with a public URL. */
  oauth?: OAuth;
}

const MCP_PATHS = ["/mcp", "/_mcp"];

const metricsReply = z.object({ text: z.string() });

export function createRoutes(parts: RouteParts, options: HttpOptions) {
  const { gate, isReady, lastChangeOf, logger, mcp, oauth, ...forSessions } = parts;
  const { publicUrl, allowedHosts = [], trustProxy = false } = options;
  const foreignHost = hostGuard([...allowedHosts, ...(publicUrl ? [publicUrl] : [])]);
  const routes = new Hono<Env>();
  const identify: Identify = (context) =>
    context.get("gate").identify(credentialsOf(context.req.raw, context.get("address"), oauth?.audience));

  // The uploads of a killed server. No request needs to wait for this.
  void removeAbandonedDrafts(tmpdir());

  routes.route("/", healthRoutes(isReady));
  routes.use(tracing(gate, logger, options.logRequests));

  routes.use(async (context, next) => {
    const { req, env } = context;
    const refusal = foreignHost(req.raw);
    if (refusal) throw refusal;
    context.set("address", addressOf(req.raw, env.clientAddress, trustProxy));
    // Behind a proxy, a request does not tell whether people reach the server over TLS.
    const origin = publicUrl ?? (options.isAtRoot && !trustProxy ? new URL(req.url).origin : undefined);
    if (origin) context.set("gate", context.get("gate").reachedAt(origin));
    await next();
    const { status, headers } = context.res;
    if (status === 401 && !headers.has("www-authenticate"))
      headers.set("www-authenticate", oauth?.challenge(req.raw) ?? 'Bearer realm="millwright"');
  });

  if (oauth) routes.route("/", oauth.routes);

  for (const path of MCP_PATHS) routes.use(path, openToPages);

  routes.on("POST", MCP_PATHS, async (context) => {
    const { req } = context;
    const toolsets = req.query("toolsets");
    const view = toolsets ? context.get("gate").narrowed(readToolsets(toolsets)) : context.get("gate");
    const body = await bodyOf(req.raw, LARGEST_MESSAGE_BYTES);
    const identity = await identify(context);
    return mcp.answer({
      request: req.raw,
      body,
      gate: view,
      identity,
      identifyAgain: () => identify(context),
      openDiscovery: req.path === "/mcp" && !publicUrl,
    });
  });

  routes.on("ALL", MCP_PATHS, (context) => {
    const response = refusalResponse(
      new HttpRefusal(405, `${context.req.method} is not served here: use POST.`),
      null,
      405,
    );
    response.headers.set("allow", "POST");
    return response;
  });

  const known = withSessions(identify);
  const rest = restRoutes(tellingLastChange(known, lastChangeOf));
  routes.route("/api", rest.route("/session", sessionRoutes(forSessions, known, publicUrl)));
  routes.get("/metrics", async (context) => {
    const outcome = await context.get("gate").callUnlisted(await identify(context), "admin:metrics", {});
    const { text } = metricsReply.parse(dataOf(outcome));
    return context.text(text, 200, { "content-type": "text/plain; version=0.0.4; charset=utf-8" });
  });
  routes.route("/", consoleRoutes());

  routes.notFound(() => {
    throw new HttpRefusal(404, "There is no such route. MCP is at POST /mcp.");
  });

  routes.onError((thrown, { req, get }) => {
    const error = get("gate").explain(thrown);
    const status = error instanceof HttpRefusal ? error.status : ERROR_CODES[error.code].http;
    if (MCP_PATHS.includes(req.path)) return refusalResponse(error, null, status);
    const headers = error.retryAfterSeconds ? { "retry-after": String(error.retryAfterSeconds) } : undefined;
    const { details, causes, code, message } = error;
    return Response.json({ ...details, code, message, ...(causes.length > 0 && { causes }) }, { status, headers });
  });

  return routes;
}
