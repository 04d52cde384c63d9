import type { MiddlewareHandler } from "hono";
import { cors } from "hono/cors";

// With no list of request headers, any is allowed: MCP names some after a tool's arguments.
const share = cors({
  origin: (origin) => origin,
  allowMethods: ["GET", "POST", "DELETE"],
  exposeHeaders: ["mcp-session-id", "mcp-protocol-version", "www-authenticate", "retry-after", "x-request-id", "allow"],
  maxAge: 600,
});

/**
 * Lets a page read a route's replies. It trusts every origin, so it must come after the host guard. It never allows
 * credentials, and is not for a route that reads a cookie.
 */
export const openToPages: MiddlewareHandler = (context, next) =>
  context.req.raw.headers.has("origin") ? share(context, next) : next();
