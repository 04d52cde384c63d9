import { text } from "node:stream/consumers";
import { errors, type Interaction, type Provider } from "oidc-provider";
import { addGrant } from "../../access/grants.js";
import type { Caller } from "../../core/caller.js";
import { ERROR_CODES, type ErrorCode, ToolError } from "../../core/errors.js";
import { clip, visibleText } from "../../core/text.js";
import type { AnsweredCall } from "../../core/tool.js";
import { isLoopback } from "../known-hosts.js";
import { type Asking, problemPage, showPage, signInPage, type Words } from "./pages.js";
import { audienceOf, type OAuthParts, SCOPE, SIGN_IN_PATH } from "./provider.js";

const PROBLEMS: Partial<Record<ErrorCode, keyof Words>> = {
  AUTH_REQUIRED: "wrong",
  TOKEN_REVOKED: "disabled",
  RATE_LIMIT: "tooMany",
};

type Context = Parameters<Parameters<Provider["use"]>[0]>[0];

const grantOrProfile = ({ caller, reply }: AnsweredCall): string => Object(reply).consent?.grantId ?? caller.id;

async function askingOf(provider: Provider, { params }: Interaction, form: URLSearchParams): Promise<Asking> {
  const client = await provider.Client.find(String(params.client_id));
  const { protocol, host, hostname } = new URL(String(params.redirect_uri));
  const isWeb = protocol === "https:" || protocol === "http:";
  const returnsTo = isWeb ? host : `${protocol}//${host}`;
  return {
    application:
      clip(
        visibleText(client?.clientName ?? "")
          .replace(/\s+/g, " ")
          .trim(),
        60,
      ) || returnsTo,
    returnsTo,
    isLocal: !isWeb || isLoopback(hostname),
    profile: form.get("profile") ?? "",
    readOnly: form.has("readOnly"),
  };
}

/** Adds the one page on which a person signs in and consents. */
export function serveConsent(provider: Provider, { gate, access, publicUrl }: OAuthParts): void {
  async function granted(
    { id: profileId, tenantId }: Caller,
    clientId: string,
    { application, returnsTo, readOnly }: Asking,
  ) {
    const grant = new provider.Grant({ accountId: profileId, clientId });
    grant.jti = await addGrant(access, {
      tenantId,
      profileId,
      clientId,
      name: application,
      returnsTo,
      readOnly: readOnly ? 1 : 0,
    });
    grant.addResourceScope(audienceOf(publicUrl), SCOPE);
    return { login: { accountId: profileId, remember: false }, consent: { grantId: await grant.save() } };
  }

  async function answer(context: Context): Promise<void> {
    const { req, res, method, ip } = context;
    const finish = async (result: Parameters<Provider["interactionResult"]>[2]) => {
      context.status = 303;
      context.redirect(await provider.interactionResult(req, res, result));
    };
    // It takes the cookie of the browser that began, so another site cannot post this form or pass the page on.
    const interaction = await provider.interactionDetails(req, res);
    const form = new URLSearchParams(method === "POST" ? await text(req) : "");
    const asking = await askingOf(provider, interaction, form);
    if (method !== "POST") return showPage(context, (words) => signInPage(words, asking));
    if (form.has("deny")) return finish({ error: "access_denied", error_description: "the person refused" });

    const identity = await gate.identify({
      kind: "profile",
      profile: asking.profile,
      password: form.get("password") ?? "",
      address: ip,
    });
    const clientId = String(interaction.params.client_id);
    const outcome = await gate
      .record(identity, "oauth:consent", (caller) => granted(caller, clientId, asking), grantOrProfile)
      .catch((error) => gate.explain(error));
    if (!(outcome instanceof ToolError)) return finish(outcome);
    const problem = PROBLEMS[outcome.code];
    if (!problem) throw outcome;
    context.status = outcome.code === "RATE_LIMIT" ? 429 : 401;
    if (outcome.retryAfterSeconds) context.set("retry-after", String(outcome.retryAfterSeconds));
    showPage(context, (words) => signInPage(words, { ...asking, problem }));
  }

  provider.use(async (context, next) => {
    if (!context.path.startsWith(SIGN_IN_PATH)) return next();
    await answer(context).catch((error) => {
      const fault = error instanceof errors.OIDCProviderError ? undefined : gate.explain(error);
      context.status = fault ? ERROR_CODES[fault.code].http : 400;
      showPage(context, (words) => problemPage(words, fault?.message ?? error.error_description));
    });
  });
}
