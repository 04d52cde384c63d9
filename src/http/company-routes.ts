import { type Context, Hono } from "hono";
import type { CookieOptions } from "hono/utils/cookie";
import { signInMethods } from "../access/company-settings.js";
import type { Identity } from "../gate/authenticator.js";
import { type Attempt, type Consent, spentCookie } from "./company-attempts.js";
import { showProblem } from "./company-pages.js";
import type { CompanySignIn } from "./company-sign-in.js";
import type { Env } from "./requests.js";

/** Audits the consent, and gives where the browser goes next: nowhere if the application's request has expired. */
export type FinishConsent = (consent: Consent, identity: Identity) => Promise<string | undefined>;

export interface CompanyParts {
  /** Only with a provider. */
  company?: CompanySignIn;
  /** Only with a public URL. */
  finishConsent?: FinishConsent;
}

type OpenSession = (context: Context<Env>, identity: Identity, cookie: CookieOptions) => Promise<unknown>;

/** The server's root, seen from these routes. The way back always starts with it, so it cannot lead elsewhere. */
const ROOT = "../../";
/** It must fit in a cookie. */
const LONGEST_PAGE = 1500;

/** Only the console knows whether it is behind TLS or mounted under a path. It is believed of this host alone. */
function rootOf({ req }: Context<Env>, from: URL | undefined): string {
  const own = new URL(req.url);
  const isOwn = from && /^https?:$/.test(from.protocol) && from.host === (req.header("host") ?? own.host);
  if (!isOwn || !/^[\w/.~%-]{1,200}$/.test(from.pathname)) return `${own.origin}/`;
  return from.origin + from.pathname.slice(0, from.pathname.lastIndexOf("/") + 1);
}

/** The path that a password's sign-in gets by default. From the callback, the default would be one level too deep. */
function sessionCookie({ redirectUri }: Attempt): CookieOptions {
  const { pathname, protocol } = new URL(`${ROOT}api`, redirectUri);
  return { path: pathname, secure: protocol === "https:" };
}

export function companyRoutes({ company, finishConsent }: CompanyParts, openSession: OpenSession, publicUrl?: string) {
  const routes = new Hono<Env>().get("/methods", (context) => context.json(signInMethods(company?.settings)));
  if (!company) return routes;

  async function enter(context: Context<Env>, attempt: Attempt, identity: Identity): Promise<string | undefined> {
    if (attempt.consent) return finishConsent?.(attempt.consent, identity);
    await openSession(context, identity, sessionCookie(attempt));
    return ROOT + attempt.page;
  }

  return routes
    .get("/company", async (context) => {
      context.header("cache-control", "no-store");
      const given = context.req.query("from") ?? "";
      const from = URL.canParse(given) ? new URL(given) : undefined;
      const page = from && from.hash.length <= LONGEST_PAGE ? from.hash : "";
      // The provider sends people back to the public address, so that is where the cookie must be set.
      if (publicUrl && from && from.origin !== publicUrl)
        return context.redirect(
          `${publicUrl}/api/session/company?${new URLSearchParams({ from: `${publicUrl}/${page}` })}`,
          303,
        );
      const departure = await company.begin(publicUrl ? `${publicUrl}/` : rootOf(context, from), { page });
      if (!departure) return showProblem(context, "failed", ROOT + page);
      context.header("set-cookie", departure.cookie);
      return context.redirect(departure.address, 303);
    })
    .get("/callback", async (context) => {
      context.header("cache-control", "no-store");
      const attempt = await company.attemptOf(context.req.raw);
      if (!attempt) return showProblem(context, "expired", ROOT);
      context.header("set-cookie", spentCookie(attempt));
      const { search } = new URL(context.req.url);
      const { identity, problem } = await company.identify(context.get("gate"), attempt, search);
      const next =
        identity &&
        (await enter(context, attempt, identity).catch((error) => {
          if (!problem || error !== identity.refusal) throw error;
        }));
      return next ? context.redirect(next, 303) : showProblem(context, problem ?? "expired", ROOT + attempt.page);
    });
}
