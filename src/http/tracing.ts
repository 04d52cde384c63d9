import { randomUUID } from "node:crypto";
import { type Tracer, context as traceContext } from "@opentelemetry/api";
import type { Context, MiddlewareHandler, Next } from "hono";
import { ToolError } from "../core/errors.js";
import { type Logger, withFields } from "../core/logger.js";
import type { Gate } from "../gate/gate.js";
import { markFailed, registeredTracer, startServerSpan } from "../mcp/tracer.js";
import type { Env } from "./requests.js";

/** Hono's `requestId` refuses an id with a dot, and cannot be told otherwise. */
const PROXY_ID = /^[\w.=-]{1,100}$/;

const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

/** As OpenTelemetry's conventions for HTTP say, but with no path or query: the caller writes those. */
async function inRestSpan(tracer: Tracer, context: Context<Env>, next: Next): Promise<void> {
  const { req } = context;
  const method = METHODS.find((known) => known === req.method);
  const name = method ?? "HTTP";
  const attributes = {
    "http.request.method": method ?? "_OTHER",
    "url.scheme": req.url.startsWith("https:") ? "https" : "http",
  };
  const { span, inside } = startServerSpan(tracer, name, attributes, { headers: req.raw.headers });
  try {
    await traceContext.with(inside, next);
    const { error, res } = context;
    const route = req.routePath;
    // A request that no route took ends in a middleware.
    if (!route.endsWith("*")) span.updateName(`${name} ${route}`).setAttribute("http.route", route);
    const tool = route === "/api/tools/:name" && context.get("gate").catalogue.peek(req.param("name") ?? "");
    if (tool) span.setAttribute("gen_ai.tool.name", tool.name);
    if (error instanceof ToolError) span.setAttribute("millwright.error.code", error.code);
    span.setAttribute("http.response.status_code", res.status);
    if (res.status >= 500) markFailed(span, String(res.status));
  } catch (error) {
    markFailed(span, "_OTHER");
    throw error;
  } finally {
    span.end();
  }
}

/** Gives each request an id, its proxy's if it has one, which its reply and all its log lines carry. REST gets a span. */
export const tracing =
  (gate: Gate, logger: Logger, logsRequests = false): MiddlewareHandler<Env> =>
  async (context, next) => {
    const { req } = context;
    const started = performance.now();
    const sent = req.header("x-request-id") ?? "";
    const requestId = PROXY_ID.test(sent) ? sent : randomUUID();
    const log = withFields(logger, { requestId });
    context.set("gate", gate.loggingTo(log));
    const tracer = req.path.startsWith("/api/") && registeredTracer();
    await (tracer ? inRestSpan(tracer, context, next) : next());
    const { headers, status } = context.res;
    headers.set("x-request-id", requestId);
    if (!logsRequests) return;
    const durationMs = Math.round(performance.now() - started);
    // The route and not the address, whose path or query may hold a secret.
    log.info(
      { method: req.method, route: req.routePath, status, durationMs, address: context.get("address") },
      "Request",
    );
  };
