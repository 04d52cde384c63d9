import * as oidc from "openid-client";
import { messageOf } from "../core/errors.js";
import { fetchOutside, whyUnreachable } from "../core/outbound.js";
import { clip, visibleText } from "../core/text.js";
import { type Groups, groupsIn } from "./company-groups.js";
import type { CompanySettings } from "./company-settings.js";

const WAIT_SECONDS = 10;

/** What ties the provider's answer to the browser that asked. */
export interface Checks {
  redirectUri: string;
  state: string;
  nonce: string;
  verifier: string;
}

export interface Person {
  issuer: string;
  subject: string;
  name: string;
  groups: Groups;
}

/** `declined` is the provider's own refusal of the person. The message is fit for the log. */
export class ProviderFailure extends Error {
  readonly declined: boolean;

  constructor(error: unknown, secret: string) {
    super(clip(reasonOf(error).replaceAll(secret, "…"), 300));
    this.declined = error instanceof oidc.AuthorizationResponseError && error.error === "access_denied";
  }
}

/** Words only: the library's errors also carry whole responses, tokens included. */
function reasonOf(error: unknown): string {
  if (error instanceof oidc.AuthorizationResponseError || error instanceof oidc.ResponseBodyError)
    return [error.error, error.error_description].filter(Boolean).join(": ");
  if (error instanceof oidc.WWWAuthenticateChallengeError) return "it refused this server's credentials";
  if (!(error instanceof oidc.ClientError)) return whyUnreachable(error);
  const { cause } = error;
  if (cause instanceof Error && cause.name !== "SyntaxError") return `${error.message}: ${cause.message}`;
  const { status } = Object(cause);
  return messageOf(error) + (typeof status === "number" ? ` (HTTP ${status})` : "");
}

const throughProxy: oidc.CustomFetch = (url, { method, headers, body, signal }) =>
  fetchOutside(url, { method, headers, body: body ? String(body) : undefined, signal, redirect: "manual" });

/** In the body where the provider takes it, since providers disagree on how a Basic header is escaped. */
const bySecret =
  (secret: string): oidc.ClientAuth =>
  (server, ...request) =>
    (server.token_endpoint_auth_methods_supported?.includes("client_secret_post")
      ? oidc.ClientSecretPost(secret)
      : oidc.ClientSecretBasic(secret))(server, ...request);

const nameIn = ({ name, preferred_username, email }: Record<string, unknown>) =>
  [name, preferred_username, email]
    .map((text) => (typeof text === "string" ? visibleText(text).replace(/\s+/g, " ").trim() : ""))
    .find(Boolean);

/** The company's OpenID Connect provider. Every method fails with a `ProviderFailure`. */
export class CompanyProvider {
  readonly #settings: CompanySettings;
  #discovery: Promise<oidc.Configuration> | undefined;

  constructor(settings: CompanySettings) {
    this.#settings = settings;
  }

  /**
   * Only callers of the same moment share an answer. Sign-ins are few, and so a new key counts at once, and nobody is
   * sent to a provider that is down.
   */
  async #using<Result>(work: (configuration: oidc.Configuration) => Result | Promise<Result>): Promise<Result> {
    const { issuer, clientId, clientSecret } = this.#settings;
    this.#discovery ??= oidc
      .discovery(issuer, clientId, undefined, bySecret(clientSecret), {
        [oidc.customFetch]: throughProxy,
        timeout: WAIT_SECONDS,
        execute: [
          oidc.enableNonRepudiationChecks,
          ...(issuer.protocol === "http:" ? [oidc.allowInsecureRequests] : []),
        ],
      })
      .finally(() => {
        this.#discovery = undefined;
      });
    try {
      const configuration = await this.#discovery;
      // Entra's `common` and `organizations`, under which any company could give its own people a role here.
      if (configuration.serverMetadata().issuer.includes("{tenantid}"))
        throw new Error("this issuer stands for every tenant: put your own tenant's id in it");
      return await work(configuration);
    } catch (error) {
      throw new ProviderFailure(error, clientSecret);
    }
  }

  issuer(): Promise<string> {
    return this.#using((configuration) => configuration.serverMetadata().issuer);
  }

  /** Where to send the browser. With `afresh`, a session that is open at the provider is not enough. */
  signInAddress({ redirectUri, state, nonce, verifier }: Checks, { afresh }: { afresh: boolean }): Promise<string> {
    return this.#using(async (configuration) => {
      // Some providers list groups only under a scope of that name, and others refuse a scope that they do not know.
      const offered = configuration.serverMetadata().scopes_supported ?? ["profile", "email"];
      return oidc.buildAuthorizationUrl(configuration, {
        redirect_uri: redirectUri,
        scope: ["openid", ...["profile", "email", "groups"].filter((scope) => offered.includes(scope))].join(" "),
        state,
        nonce,
        code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
        code_challenge_method: "S256",
        ...(afresh && { prompt: "login" }),
      }).href;
    });
  }

  /** `query` is that of the callback. */
  personBehind(query: string, { redirectUri, state, nonce, verifier }: Checks): Promise<Person> {
    const { groupsClaim } = this.#settings;
    return this.#using(async (configuration) => {
      const tokens = await oidc.authorizationCodeGrant(configuration, new URL(redirectUri + query), {
        expectedState: state,
        expectedNonce: nonce,
        pkceCodeVerifier: verifier,
      });
      const claims = tokens.claims();
      if (!claims?.sub) throw new Error("its ID token names nobody");
      let groups = groupsIn(claims, groupsClaim);
      let name = nameIn(claims);
      if (!(groups && name) && configuration.serverMetadata().userinfo_endpoint) {
        const more = await oidc.fetchUserInfo(configuration, tokens.access_token, claims.sub).catch((error) => {
          // An outage must not read as "no group", which ends the person's grants.
          if (!groups) throw error;
          return {};
        });
        groups ??= groupsIn(more, groupsClaim);
        name ??= nameIn(more);
      }
      name ??= nameIn({ name: claims.sub }) ?? "?";
      // Providers leave the claim out for a person who is in no group.
      return { issuer: claims.iss, subject: claims.sub, name: clip(name), groups: groups ?? [] };
    });
  }
}
