import { errors } from "oidc-provider";
import { clip } from "../../core/text.js";

/** An entry is a whole host, or one document on it: on a host such as github.com, anyone can publish. */
export const USUAL_CLIENT_HOSTS = [
  "claude.ai",
  "claude.com",
  "chatgpt.com",
  "vscode.dev",
  "insiders.vscode.dev",
  "cursor.com",
  "github.com/copilot/cli/client-metadata.json",
  "zed.dev/oauth/client-metadata.json",
  "goose-docs.ai/oauth/client-metadata.json",
  "opencode.ai/oauth/opencode/client.json",
  "antigravity.google/oauth/client-metadata.json",
  "api.factory.ai/mcp/oauth-client",
  "toolhive.dev/oauth/client-metadata.json",
  "nousresearch.github.io/hermes-agent/docs/oauth/client-metadata.json",
];

export function isListed(clientHosts: readonly string[], address: string): boolean {
  const { protocol, host, pathname, search } = new URL(address);
  const names = [host, `${host}${pathname}${search}`.toLowerCase()];
  return protocol === "https:" && clientHosts.some((entry) => names.includes(entry.toLowerCase()));
}

/** The library's own refusal names neither the host nor the remedy. */
export function refuseUnlistedClient(clientHosts: readonly string[], clientId: string): void {
  if (!/^https:\/\//i.test(clientId) || !URL.canParse(clientId) || isListed(clientHosts, clientId)) return;
  const host = clip(new URL(clientId).host, 100);
  const refusal = new errors.InvalidClient(
    `This application describes itself at an address on ${host} that this server does not trust. ` +
      "An administrator can allow that host, or that one address, with --client-hosts.",
  );
  refusal.allow_redirect = false;
  throw refusal;
}
