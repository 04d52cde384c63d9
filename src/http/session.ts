import { type Context, Hono } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { CookieOptions } from "hono/utils/cookie";
import { closeSession, openSession, SESSION_SECONDS } from "../access/sessions.js";
import { type Caller, isConfined } from "../core/caller.js";
import { ToolError } from "../core/errors.js";
import { sha256 } from "../core/ids.js";
import type { AnsweredCall } from "../core/tool.js";
import type { Identity } from "../gate/authenticator.js";
import { accepted, noCredentials } from "../gate/authenticator.js";
import type { Gate } from "../gate/gate.js";
import type { Access } from "../store/store.js";
import { type CompanyParts, companyRoutes } from "./company-routes.js";
import { type Env, type Identify, jsonBody } from "./requests.js";

const COOKIE = "millwright_session";
export const CONSOLE_HEADER = "x-millwright-console";
const PERSON_HEADER = "x-millwright-person";

/**
 * SameSite lets the cookie through from another port or subdomain. Such a page cannot add a header without a CORS
 * preflight, which is never granted.
 */
function refuseForged({ req }: Context<Env>): void {
  if (req.method === "GET" || req.header(CONSOLE_HEADER)) return;
  throw new ToolError("FORBIDDEN_ROLE", `Permission denied: a browser's session needs the header ${CONSOLE_HEADER}.`);
}

/** Also knows a browser by its cookie, and refuses a request with no credentials at all. */
export const withSessions =
  (identify: Identify): Identify =>
  async (context) => {
    const identity = await identify(context);
    if (identity.caller || identity.refusal) return identity;
    const secret = getCookie(context, COOKIE);
    if (!secret) return { refusal: noCredentials() };
    refuseForged(context);
    const known = await context.get("gate").identify({ kind: "session", secret });
    // Tabs share the cookie. What one person typed must not be saved as another, who has since signed in beside it.
    const typist = context.req.header(PERSON_HEADER);
    return typist && known.caller && known.caller.id !== typist ? { refusal: noCredentials() } : known;
  };

/** With no path, the cookie goes to this API alone, wherever a host has mounted it. */
const cookieOptions = ({ req }: Context<Env>): CookieOptions => ({
  httpOnly: true,
  sameSite: "Strict",
  path: "",
  secure: req.header("origin")?.startsWith("https:"),
});

export interface SessionParts extends CompanyParts {
  access: Access;
  /** What the console keeps in view. It asks often, so this is no audited call. */
  statusOf(caller: Caller): Promise<object>;
}

/** Changes with who is signed in and what they may do, which tells the console to read its session again. */
const rightsOf = ({ id, role, scopes }: Caller) => sha256(JSON.stringify([id, role, scopes])).slice(0, 16);

const ownProfile = ({ caller }: AnsweredCall) => caller.profileId;

export function sessionRoutes({ access, statusOf, ...parts }: SessionParts, identify: Identify, publicUrl?: string) {
  async function signIn(context: Context<Env>, identity: Identity, cookie?: CookieOptions): Promise<string> {
    const { secret } = await context
      .get("gate")
      .record(identity, "session:sign_in", async ({ id }) => ({ secret: await openSession(access, id) }), ownProfile);
    setCookie(context, COOKIE, secret, { ...cookieOptions(context), ...cookie, maxAge: SESSION_SECONDS });
    return secret;
  }
  const describe = async (gate: Gate, caller: Caller) => {
    const { id, name, role } = caller;
    const administers = role === "ROLE_ADMIN" && !isConfined(caller);
    return { id, name, role, administers, rights: rightsOf(caller), publicUrl, tools: await gate.list(caller) };
  };
  return new Hono<Env>()
    .get("/", async (context) => context.json(await describe(context.get("gate"), accepted(await identify(context)))))
    .get("/status", async (context) => {
      const caller = accepted(await identify(context));
      return context.json({ ...(await statusOf(caller)), rights: rightsOf(caller) });
    })
    .route("/", companyRoutes(parts, signIn, publicUrl))
    .post("/", async (context) => {
      refuseForged(context);
      const { profile = "", password = "" } = await jsonBody(context, 4096);
      const given = { profile: String(profile), password: String(password), address: context.get("address") };
      const gate = context.get("gate");
      const secret = await signIn(context, await gate.identify({ kind: "profile", ...given }));
      const caller = accepted(await gate.identify({ kind: "session", secret }));
      return context.json(await describe(gate, caller), 201);
    })
    .delete("/", async (context) => {
      refuseForged(context);
      const secret = deleteCookie(context, COOKIE, cookieOptions(context));
      if (!secret) return context.json({});
      const gate = context.get("gate");
      const { caller } = await gate.identify({ kind: "session", secret });
      await closeSession(access, secret);
      if (caller) await gate.record({ caller }, "session:sign_out", async () => ({}), ownProfile);
      return context.json({});
    });
}
