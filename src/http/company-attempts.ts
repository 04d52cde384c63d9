import { parseSigned, serialize, serializeSigned } from "hono/utils/cookie";
import type { Checks } from "../access/company-provider.js";
import { inSeconds, now } from "../core/dates.js";

const ATTEMPT_SECONDS = 1800;

/** What a person chose on the OAuth page, before leaving for the provider. */
export interface Consent {
  uid: string;
  readOnly: boolean;
}

export interface Purpose {
  /** Where the person came from, relative to the server's root. */
  page: string;
  consent?: Consent;
}

/** A sign-in under way. The browser keeps it in a signed cookie, so any replica can finish it, and no other browser. */
export type Attempt = Checks & Purpose;

/** Each has its own, since two tabs may sign in at once. */
const cookieName = (state: string) => `millwright_attempt_${state.slice(0, 12)}`;

/** Lax, since the return from the provider is a cross-site navigation. */
function cookieOptions({ redirectUri }: Attempt, maxAge: number) {
  const { pathname, protocol } = new URL(redirectUri);
  return { httpOnly: true, sameSite: "Lax", path: pathname, secure: protocol === "https:", maxAge } as const;
}

export function attemptCookie(attempt: Attempt, key: string): Promise<string> {
  const value = Buffer.from(JSON.stringify({ ...attempt, expiresAt: inSeconds(ATTEMPT_SECONDS) })).toString(
    "base64url",
  );
  return serializeSigned(cookieName(attempt.state), value, key, cookieOptions(attempt, ATTEMPT_SECONDS));
}

export const spentCookie = (attempt: Attempt) => serialize(cookieName(attempt.state), "", cookieOptions(attempt, 0));

export async function attemptIn(cookies: string, state: string, key: string): Promise<Attempt | undefined> {
  const name = cookieName(state);
  const value = (await parseSigned(cookies, key, name))[name];
  if (!value) return undefined;
  const { expiresAt, ...attempt } = JSON.parse(Buffer.from(value, "base64url").toString());
  return attempt.state === state && expiresAt > now() ? attempt : undefined;
}
