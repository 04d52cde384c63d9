import { generateKeyPairSync, randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";
import { Provider } from "oidc-provider";
import { listening } from "./loopback.js";
import { oauthApplication } from "./oauth.js";

const SECRET = "the-client~secret_of.millwright";
const CLAIMS = ["groups", "hasgroups", "realm_access", "https://plant.example/groups"];

const newKey = () => ({
  ...generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ format: "jwk" }),
  kid: randomUUID(),
});

const LOGIN_PAGE = `<!doctype html><title>Company</title><h1>Company</h1><form method="post">
<input name="login" aria-label="Login"><button>Continue</button><button name="cancel" value="1">Cancel</button></form>`;

/**
 * A real OpenID Connect provider on loopback. `people` gives each subject's claims, and can be changed. Its page takes
 * a subject and no password. With `host: "localhost"` it is another site than a server on 127.0.0.1.
 * Any address that ends in /api/session/callback is a registered one.
 */
export async function companyProvider({
  people = {},
  roles = "staff=viewer,planners=gestionnaire,it=admin",
  host,
} = {}) {
  let provider, handle;
  const { url } = await listening(async (request, response) => {
    const { pathname } = new URL(request.url, url);
    if (company.hangsAt === pathname) return;
    if (company.failsAt === pathname) return response.writeHead(503).end();
    if (company.foreignKeys && pathname === "/jwks") {
      const { d, ...key } = { ...newKey(), kid: company.keyId };
      return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ keys: [key] }));
    }
    if (!pathname.startsWith("/interaction/")) return handle(request, response);
    if (request.method === "GET") return response.writeHead(200, { "content-type": "text/html" }).end(LOGIN_PAGE);
    const form = new URLSearchParams(await text(request));
    const result = form.has("cancel") ? { error: "access_denied" } : { login: { accountId: form.get("login") } };
    await provider.interactionFinished(request, response, result);
  });
  const issuer = host ? url.replace("127.0.0.1", host) : url;

  const company = {
    issuer,
    people,
    /** A path of the provider that never answers, and one that answers 503: `/token`, `/me`, `/jwks`… */
    hangsAt: undefined,
    failsAt: undefined,
    /** Publishes keys that are not the ones it signs with. */
    foreignKeys: false,
    /** False keeps all but the subject out of the ID token. */
    claimsInToken: true,
    env: {
      MILLWRIGHT_OIDC_ISSUER: issuer,
      MILLWRIGHT_OIDC_CLIENT_ID: "millwright",
      MILLWRIGHT_OIDC_CLIENT_SECRET: SECRET,
      MILLWRIGHT_OIDC_ROLES: roles,
    },
    /** Starts again with a new key, and without the old one. */
    rotateKeys() {
      const key = newKey();
      company.keyId = key.kid;
      provider = new Provider(issuer, {
        jwks: { keys: [key] },
        clients: [
          {
            client_id: "millwright",
            client_secret: SECRET,
            redirect_uris: ["http://localhost/api/session/callback"],
            id_token_signed_response_alg: "ES256",
          },
        ],
        claims: { openid: ["sub"], profile: ["name", "preferred_username"], email: ["email"], groups: CLAIMS },
        conformIdTokenClaims: false,
        pkce: { required: () => true },
        cookies: { keys: ["company"], names: { session: "company", interaction: "asking", resume: "resume" } },
        features: { devInteractions: { enabled: false } },
        ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
        findAccount: (_context, sub) => ({
          accountId: sub,
          claims: (use) => ({ sub, ...((use !== "id_token" || company.claimsInToken) && people[sub]) }),
        }),
        async loadExistingGrant({ oidc: { client, session, params } }) {
          const grant = new provider.Grant({ clientId: client.clientId, accountId: session.accountId });
          grant.addOIDCScope(params.scope);
          await grant.save();
          return grant;
        },
      });
      provider.Client.prototype.redirectUriAllowed = (address) => address.endsWith("/api/session/callback");
      handle = provider.callback();
    },
  };
  company.rotateKeys();
  return company;
}

/**
 * Follows redirects between the server at `origin`, which `serverFetch` reaches, and the provider. It keeps cookies by
 * origin and path, as a browser does. `stopAt` ends a journey before an address that holds it.
 */
export function companyBrowser(company, origin, serverFetch = fetch, headers = {}) {
  const jar = new Map();
  const cookiesFor = (url) =>
    [...jar.values()]
      .filter(({ from, path }) => from === url.origin && `${url.pathname}/`.startsWith(path.replace(/\/?$/, "/")))
      .map(({ pair }) => pair)
      .join("; ");

  async function request(address, init = {}) {
    const url = new URL(address, origin);
    const response = await (url.origin === company.issuer ? fetch : serverFetch)(url.href, {
      ...init,
      redirect: "manual",
      headers: { ...headers, ...init.headers, cookie: cookiesFor(url) },
    });
    for (const line of response.headers.getSetCookie()) {
      const [pair] = line.split(";");
      const path = /; path=([^;]+)/i.exec(line)?.[1] ?? url.pathname.slice(0, url.pathname.lastIndexOf("/"));
      const key = `${url.origin} ${path} ${pair.split("=")[0]}`;
      if (/max-age=0|expires=Thu, 01 Jan 1970/i.test(line)) jar.delete(key);
      else jar.set(key, { from: url.origin, path, pair });
    }
    return response;
  }

  async function open(address, { stopAt, ...init } = {}) {
    const url = new URL(address, origin);
    const response = await request(url, init);
    const { status, headers } = response;
    const text = await response.text();
    if (!headers.has("location")) return { url: url.href, status, headers, text };
    const next = new URL(headers.get("location"), url);
    const isConsole = next.origin === origin && next.pathname === "/";
    const stops = isConsole || ![origin, company.issuer].includes(next.origin) || next.href.includes(stopAt ?? "\0");
    return stops ? { returned: next, headers } : open(next, { stopAt });
  }

  const submit = ({ url }, fields, more) =>
    open(url, { method: "POST", body: new URLSearchParams(fields), headers: { origin: new URL(url).origin }, ...more });

  /** Fills the provider's page, if `page` is that. Without a subject, it cancels. */
  const logIn = (page, subject, more) =>
    page.url?.startsWith(company.issuer) ? submit(page, subject ? { login: subject } : { cancel: "1" }, more) : page;

  return { request, open, submit, logIn };
}

/**
 * Signs `subject` in to the console, in a new browser. Gives `returned`, the console's address, or the `status` and
 * `text` of a refusal. `api("GET", "session")` and `api("POST", "tools/list_sites", {})` then act in that browser.
 */
export async function signInByCompany(company, subject, { origin, fetch, page = "", headers }) {
  const browser = companyBrowser(company, origin, fetch, headers);
  const start = `/api/session/company?${new URLSearchParams({ from: `${origin}/${page}` })}`;
  const outcome = await browser.logIn(await browser.open(start), subject);
  async function api(method, path, body) {
    const init = { method, headers: { "x-millwright-console": "1" }, body: body && JSON.stringify(body) };
    const response = await browser.request(`/api/${path}`, init);
    return { status: response.status, body: await response.json() };
  }
  return { ...outcome, browser, api };
}

/**
 * Connects the official MCP client as `subject`, to a server whose public URL is `origin`. Gives `client` and the
 * tokens that it `kept`, or the `status` and `text` of a refusal.
 */
export async function connectByCompany(company, subject, { origin, fetch = globalThis.fetch, readOnly = false }) {
  const browser = companyBrowser(company, origin, fetch);
  const application = oauthApplication(`${origin}/mcp`, fetch);
  const consentPage = await browser.open(await application.begin());
  const login = await browser.submit(consentPage, { company: "1", ...(readOnly && { readOnly: "on" }) });
  const outcome = await browser.logIn(login, subject);
  return {
    ...outcome,
    kept: application.kept,
    client: outcome.returned && (await application.finish(outcome.returned)),
  };
}
