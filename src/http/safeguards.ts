import type { Context, MiddlewareHandler } from "hono";
import type { Caller } from "../core/caller.js";
import { invalid } from "../core/errors.js";
import type { Env, Identify } from "./requests.js";
import { CONSOLE_HEADER } from "./session.js";

const LONGEST_KEY = 200;

/** Hands a request's `Idempotency-Key`, `Millwright-Seen` and `Millwright-Digest` to the write that it makes. */
export const safeguards: MiddlewareHandler<Env> = async (context, next) => {
  const key = context.req.header("idempotency-key");
  const seen = context.req
    .header("millwright-seen")
    ?.split(",")
    .map((id) => id.trim());
  const digest = context.req.header("millwright-digest");
  if (key !== undefined && (key === "" || key.length > LONGEST_KEY))
    throw invalid(`Idempotency-Key must have 1 to ${LONGEST_KEY} characters`);
  if (key ?? seen ?? digest) context.set("gate", context.get("gate").safeguarded({ key, seen, digest }));
  await next();
};

/**
 * Also tells the console the plant's last change, for it to send back as `Millwright-Seen`. That is read before the
 * call, so the reply holds at least all that came up to it.
 */
export const tellingLastChange =
  (identify: Identify, lastChangeOf: (caller: Caller) => Promise<string>): Identify =>
  async (context: Context<Env>) => {
    const identity = await identify(context);
    if (identity.caller && !identity.refusal && context.req.header(CONSOLE_HEADER))
      context.header("millwright-last-change", await lastChangeOf(identity.caller));
    return identity;
  };
