import type { KoaContextWithOIDC, Provider } from "oidc-provider";
import { GRANT_SECONDS } from "../../access/grants.js";
import { OAuthEntries } from "../../access/oauth-entries.js";
import { isObject } from "../../core/lists.js";
import { fetchOutside } from "../../core/outbound.js";
import { VERSION } from "../../core/version.js";
import type { Access } from "../../store/store.js";
import { isListed } from "./client-hosts.js";
import { problemPage, showPage } from "./pages.js";

export const LARGEST_DOCUMENT_BYTES = 65_536;
const MOST_UNSAVED = 200;
const WITHDRAWN = [404, 410];

class HostOutage extends Error {
  constructor(address: string, cause: unknown) {
    super(`${new URL(address).host} does not serve this application's description now. Try again later.`, { cause });
  }
}

function outageBehind(error: unknown): HostOutage | undefined {
  if (error instanceof HostOutage) return error;
  return error instanceof Error ? outageBehind(error.cause) : undefined;
}

/** Throws for anything but a client's metadata, keys or return addresses: a maintenance page may come with a 200. */
async function documentIn({ status, body }: Response): Promise<string> {
  if (status !== 200 || !body) {
    await body?.cancel();
    throw new Error(`status ${status}`);
  }
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const part of body) {
    size += part.length;
    if (size > LARGEST_DOCUMENT_BYTES) throw new Error("too large");
    parts.push(part);
  }
  const text = Buffer.concat(parts).toString();
  const value: unknown = JSON.parse(text);
  if (Array.isArray(value) || (isObject(value) && ("client_id" in value || "keys" in value))) return text;
  throw new Error("no client's document");
}

/** Fetches what clients publish. While a host is down, its last good document stands in, on every replica. */
export class ClientDocuments {
  readonly #clientHosts: readonly string[];
  readonly #copies: OAuthEntries;
  /** A document is saved once it has earned a token. So it is known to be valid, and a stranger stores nothing. */
  readonly #unsaved = new Map<string, string>();

  constructor(access: Access, clientHosts: readonly string[]) {
    this.#clientHosts = clientHosts;
    this.#copies = new OAuthEntries(access, "ClientDocument");
  }

  async fetch(address: string, signal?: AbortSignal | null): Promise<Response> {
    if (!isListed(this.#clientHosts, address)) throw new Error("its host is not among --client-hosts");
    const key = new URL(address).href;
    try {
      return await this.#fromHost(key, signal);
    } catch (cause) {
      // A token that the copy earns says nothing of what was fetched before.
      this.#unsaved.delete(key);
      // If the database is down too, that is still an outage.
      const copy = await this.#copies.find(key).catch(() => undefined);
      if (typeof copy?.text !== "string") throw new HostOutage(address, cause);
      return new Response(copy.text);
    }
  }

  async #fromHost(address: string, signal?: AbortSignal | null): Promise<Response> {
    const headers = { accept: "application/json", "user-agent": `millwright/${VERSION}` };
    const response = await fetchOutside(address, { headers, signal, redirect: "manual" });
    if (WITHDRAWN.includes(response.status)) {
      this.#unsaved.delete(address);
      await response.body?.cancel();
      if (await this.#copies.find(address)) await this.#copies.destroy(address);
      return new Response(null, { status: response.status });
    }
    const text = await documentIn(response);
    this.#unsaved.delete(address);
    this.#unsaved.set(address, text);
    const [oldest = ""] = this.#unsaved.keys();
    if (this.#unsaved.size > MOST_UNSAVED) this.#unsaved.delete(oldest);
    return new Response(text, { headers: response.headers });
  }

  /** For a client that has just been given a token. */
  async save({ clientId, jwksUri, sectorIdentifierUri }: InstanceType<Provider["Client"]>): Promise<void> {
    for (const address of [clientId, jwksUri, sectorIdentifierUri]) {
      const key = address && URL.canParse(address) ? new URL(address).href : "";
      const text = this.#unsaved.get(key);
      if (text === undefined) continue;
      await this.#copies.upsert(key, { text }, GRANT_SECONDS);
      this.#unsaved.delete(key);
    }
  }
}

/** The library answers any failed fetch with `invalid_client`, on which a client erases its credentials. */
export function answerOutages(provider: Provider): void {
  const outages = new WeakMap<object, HostOutage | undefined>();
  const note = (context: KoaContextWithOIDC, error: unknown) => outages.set(context, outageBehind(error));
  provider.on("authorization.error", note).on("grant.error", note).on("revocation.error", note);
  provider.use(async (context, next) => {
    await next();
    const outage = outages.get(context);
    if (!outage) return;
    context.status = 503;
    context.set("retry-after", "30");
    context.remove("www-authenticate");
    if (context.response.is("html")) showPage(context, (words) => problemPage(words, outage.message));
    else context.body = { error: "temporarily_unavailable", error_description: outage.message };
  });
}
