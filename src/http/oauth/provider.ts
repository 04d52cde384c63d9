import { generateKeyPair } from "node:crypto";
import { promisify } from "node:util";
import { type Adapter, type ClientMetadata, errors, Provider } from "oidc-provider";
import { GRANT_SECONDS } from "../../access/grants.js";
import { OAuthEntries } from "../../access/oauth-entries.js";
import { isFault } from "../../core/errors.js";
import { sha256 } from "../../core/ids.js";
import { isObject } from "../../core/lists.js";
import type { RateLimiter } from "../../core/rate-limiter.js";
import type { Gate } from "../../gate/gate.js";
import { type Access, readSetting } from "../../store/store.js";
import { answerOutages, ClientDocuments, LARGEST_DOCUMENT_BYTES } from "./client-documents.js";
import { refuseUnlistedClient, USUAL_CLIENT_HOSTS } from "./client-hosts.js";
import { problemPage, showPage } from "./pages.js";

export interface OAuthParts {
  gate: Gate;
  access: Access;
  limiter: RateLimiter;
  publicUrl: string;
  clientHosts?: readonly string[];
}

/** The only one. What a grant may do is its profile's to say, and the person's. */
export const SCOPE = "mcp";
export const SIGN_IN_PATH = "/oauth/sign-in/";
export const ROUTES = {
  authorization: "/oauth/authorize",
  token: "/oauth/token",
  registration: "/oauth/register",
  revocation: "/oauth/revoke",
  jwks: "/oauth/jwks",
  end_session: "/oauth/end",
};

const GRANT_TYPES = ["authorization_code", "refresh_token"];

export const audienceOf = (publicUrl: string) => `${publicUrl}/mcp`;

const nothing = async () => undefined;

function adapterFor(access: Access, model: string, clientHosts: readonly string[]): Adapter {
  const entries = new OAuthEntries(access, model);
  // No browser stays signed in: each grant takes the password, on a plant's shared terminals too.
  const isKept = model !== "Session";
  return {
    upsert: isKept ? (id, payload, seconds) => entries.upsert(id, payload, seconds) : nothing,
    async find(id) {
      // The library looks here first, even where it fetches no document at all.
      if (model === "Client") refuseUnlistedClient(clientHosts, id);
      return isKept ? entries.find(id) : undefined;
    },
    findByUid: nothing,
    findByUserCode: nothing,
    async consume(id) {
      const isTaken = await (model === "RefreshToken" ? entries.rotate(id) : entries.consume(id));
      if (!isTaken) throw new errors.InvalidGrant("it was already used");
    },
    destroy: (id) => entries.destroy(id),
    revokeByGrantId: (grantId) => entries.revokeByGrantId(grantId),
  };
}

async function newSigningKey(): Promise<string> {
  const { privateKey } = await promisify(generateKeyPair)("rsa", { modulusLength: 2048 });
  return JSON.stringify(privateKey.export({ format: "jwk" }));
}

/** Takes clients as they really register. */
function normalise(metadata: ClientMetadata): void {
  // Few say that they are native, and its rules suit all: HTTPS, a scheme of their own, or loopback on any port.
  metadata.application_type = "native";
  metadata.scope = undefined;
  if (Array.isArray(metadata.grant_types))
    metadata.grant_types = metadata.grant_types.filter((type) => GRANT_TYPES.includes(type));
}

export async function createProvider({ gate, access, publicUrl, clientHosts = USUAL_CLIENT_HOSTS }: OAuthParts) {
  const documents = new ClientDocuments(access, clientHosts);
  const provider = new Provider(publicUrl, {
    adapter: (model) => adapterFor(access, model, clientHosts),
    jwks: { keys: [JSON.parse(await readSetting(access, "oauthKey", newSigningKey))] },
    cookies: { keys: [sha256(`cookies ${await readSetting(access, "signingKey")}`)] },
    routes: ROUTES,
    scopes: [],
    responseTypes: ["code"],
    pkce: { required: () => true },
    clientAuthMethods: ["none", "client_secret_basic", "client_secret_post", "private_key_jwt"],
    clientDefaults: { grant_types: GRANT_TYPES },
    clientBasedCORS: () => false,
    extraClientMetadata: {
      properties: ["software_id"],
      validator: (_context, _key, _value, metadata) => normalise(metadata),
    },
    features: {
      devInteractions: { enabled: false },
      dPoP: { enabled: false },
      pushedAuthorizationRequests: { enabled: false },
      rpInitiatedLogout: { enabled: false },
      userinfo: { enabled: false },
      registration: { enabled: true, issueRegistrationAccessToken: false },
      revocation: { enabled: true, allowedPolicy: (_context, client, token) => token.clientId === client.clientId },
      clientIdMetadataDocument: {
        enabled: clientHosts.length > 0,
        ack: "draft-03",
      },
      resourceIndicators: {
        defaultResource: () => audienceOf(publicUrl),
        useGrantedResource: () => true,
        getResourceServerInfo(_context, resource) {
          if (resource !== audienceOf(publicUrl))
            throw new errors.InvalidTarget(`this server is ${audienceOf(publicUrl)}`);
          return { scope: SCOPE, accessTokenFormat: "opaque" };
        },
      },
    },
    // Keys and sector documents that a client names come through here too.
    fetch: (address, options) => documents.fetch(String(address), options?.signal),
    fetchResponseBodyLimits: { jwks_uri: LARGEST_DOCUMENT_BYTES, sector_identifier_uri: LARGEST_DOCUMENT_BYTES },
    interactions: { url: (_context, { uid }) => SIGN_IN_PATH + uid },
    async findAccount(_context, accountId, token) {
      const grantId = token && "grantId" in token ? token.grantId : undefined;
      const { refusal } = grantId ? await gate.identify({ kind: "grant", grantId }) : {};
      // An outage must not read as a dead grant, which a client would throw away.
      if (refusal && isFault(refusal)) throw refusal;
      return refusal ? undefined : { accountId, claims: () => ({ sub: accountId }) };
    },
    issueRefreshToken: (_context, client) => client.grantTypeAllowed("refresh_token"),
    rotateRefreshToken: true,
    expiresWithSession: () => false,
    ttl: {
      AccessToken: 3600,
      RefreshToken: 90 * 86_400,
      Grant: GRANT_SECONDS,
      Interaction: 1800,
      Session: 1,
      IdToken: 3600,
    },
    renderError: (context, { error, error_description }) =>
      showPage(context, (words) => problemPage(words, error_description ?? error)),
  });

  provider.proxy = true;
  provider.Client.prototype.compareClientSecret = function (given) {
    return sha256(given) === this.clientSecret;
  };
  provider.on("server_error", (_context, error) => gate.explain(error));
  answerOutages(provider);
  provider.use(async (context, next) => {
    await next();
    const client = context.oidc?.route === "token" && context.status === 200 && context.oidc.client;
    // The tokens are issued, and must reach the client whatever becomes of the copy.
    if (client) await documents.save(client).catch((error) => gate.explain(error));
    if (context.oidc?.route === "discovery" && isObject(context.body)) context.body.scopes_supported = [SCOPE];
  });
  return provider;
}
