import { randomUUID } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { type Logger, withFields } from "../core/logger.js";
import type { Gate } from "../gate/gate.js";
import type { Env } from "./requests.js";

/** Hono's `requestId` refuses an id with a dot, and cannot be told otherwise. */
const PROXY_ID = /^[\w.=-]{1,100}$/;

/** Gives each request an id, its proxy's if it has one, which its reply and all its log lines carry. */
export const tracing =
  (gate: Gate, logger: Logger, logsRequests = false): MiddlewareHandler<Env> =>
  async (context, next) => {
    const { req } = context;
    const started = performance.now();
    const sent = req.header("x-request-id") ?? "";
    const requestId = PROXY_ID.test(sent) ? sent : randomUUID();
    const log = withFields(logger, { requestId });
    context.set("gate", gate.loggingTo(log));
    await next();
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
