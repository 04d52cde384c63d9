import { text } from "node:stream/consumers";
import { errors, type Interaction, type InteractionResults, type Provider } from "oidc-provider";
import { signInMethods } from "../../access/company-settings.js";
import { addGrant, withdrawGrant } from "../../access/grants.js";
import type { Caller } from "../../core/caller.js";
import { ERROR_CODES, type ErrorCode, ToolError } from "../../core/errors.js";
import { isLoopback } from "../../core/loopback.js";
import { clip, visibleText } from "../../core/text.js";
import type { AnsweredCall } from "../../core/tool.js";
import type { Identity } from "../../gate/authenticator.js";
import type { FinishConsent } from "../company-routes.js";
import type { CompanySignIn } from "../company-sign-in.js";
import { type Asking, problemPage, showPage, signInPage, type Words } from "./pages.js";
import { audienceOf, type OAuthParts, SCOPE, SIGN_IN_PATH } from "./provider.js";

export interface ConsentParts extends OAuthParts {
  company?: CompanySignIn;
}

/** How long a request that was answered can be answered again. */
const SECOND_CLICK_SECONDS = 30;

const PROBLEMS: Partial<Record<ErrorCode, keyof Words>> = {
  AUTH_REQUIRED: "wrong",
  TOKEN_REVOKED: "disabled",
  RATE_LIMIT: "tooMany",
};

type Context = Parameters<Parameters<Provider["use"]>[0]>[0];

const grantOrProfile = ({ caller, reply }: AnsweredCall) => Object(reply).consent?.grantId ?? caller.profileId;

const secondsLeft = ({ exp }: Interaction) => Math.max(1, exp - Math.floor(Date.now() / 1000));

async function askingOf(provider: Provider, { params }: Interaction, form = new URLSearchParams()): Promise<Asking> {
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

/** Adds the one page on which a person signs in and consents. Gives what ends a consent given by company account. */
export function serveConsent(provider: Provider, { gate, access, publicUrl, company }: ConsentParts): FinishConsent {
  const methods = signInMethods(company?.settings);

  // The library forgets a request as it sends the browser back. A double click drops that answer and posts again.
  provider.Interaction.prototype.destroy = async function () {
    await this.save(Math.min(secondsLeft(this), SECOND_CLICK_SECONDS));
  };

  async function granted(
    { id: profileId, tenantId }: Caller,
    { uid, params }: Interaction,
    { application, returnsTo, readOnly }: Asking,
  ) {
    const clientId = String(params.client_id);
    const grant = new provider.Grant({ accountId: profileId, clientId });
    grant.jti = await addGrant(access, uid, {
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

  const consented = (identity: Identity, interaction: Interaction, asking: Asking) =>
    gate.record(identity, "oauth:consent", (caller) => granted(caller, interaction, asking), grantOrProfile);

  /** Gives the address from which the library sends the browser back to the application. */
  async function settle(interaction: Interaction, result: InteractionResults): Promise<string> {
    interaction.result = result;
    await interaction.save(secondsLeft(interaction));
    return interaction.returnTo;
  }

  async function answer(context: Context): Promise<void> {
    const { req, res, method, ip } = context;
    // It takes the cookie of the browser that began, so another site cannot post this form or pass the page on.
    const interaction = await provider.interactionDetails(req, res);
    const form = new URLSearchParams(method === "POST" ? await text(req) : "");
    const asking = await askingOf(provider, interaction, form);
    const show = (problem?: keyof Words) =>
      showPage(context, (words) => signInPage(words, { ...asking, problem }, methods));
    const refuse = (status: number, problem: keyof Words) => {
      context.status = status;
      show(problem);
    };
    const leaveFor = (address: string) => {
      // The answer to a first click may have cleared this cookie.
      context.cookies.set(provider.cookieName("resume"), interaction.uid, {
        path: new URL(interaction.returnTo).pathname,
        sameSite: "lax",
        maxAge: secondsLeft(interaction) * 1000,
      });
      context.status = 303;
      context.redirect(address);
    };
    if (method !== "POST") return show();

    if (form.has("deny")) {
      await withdrawGrant(access, interaction.uid);
      return leaveFor(await settle(interaction, { error: "access_denied", error_description: "the person refused" }));
    }

    if (company && form.has("company")) {
      const consent = { uid: interaction.uid, readOnly: asking.readOnly };
      const departure = await company.begin(`${publicUrl}/`, { page: SIGN_IN_PATH.slice(1) + consent.uid, consent });
      if (!departure) return refuse(503, "unreachable");
      context.append("set-cookie", departure.cookie);
      return leaveFor(departure.address);
    }

    const identity = await gate.identify({
      kind: "profile",
      profile: asking.profile,
      password: form.get("password") ?? "",
      address: ip,
    });
    const outcome = await consented(identity, interaction, asking).catch((error) => gate.explain(error));
    if (!(outcome instanceof ToolError)) return leaveFor(await settle(interaction, outcome));
    const problem = methods.passwords ? PROBLEMS[outcome.code] : "passwordsOff";
    if (!problem) throw outcome;
    if (outcome.retryAfterSeconds) context.set("retry-after", String(outcome.retryAfterSeconds));
    refuse(outcome.code === "RATE_LIMIT" ? 429 : 401, problem);
  }

  provider.use(async (context, next) => {
    if (!context.path.startsWith(SIGN_IN_PATH)) return next();
    await answer(context).catch((error) => {
      const fault = error instanceof errors.OIDCProviderError ? undefined : gate.explain(error);
      context.status = fault ? ERROR_CODES[fault.code].http : 400;
      showPage(context, (words) => problemPage(words, fault?.message ?? error.error_description));
    });
  });

  return async ({ uid, readOnly }, identity) => {
    const interaction = await provider.Interaction.find(uid);
    if (!interaction) return undefined;
    const asking = { ...(await askingOf(provider, interaction)), readOnly };
    return settle(interaction, await consented(identity, interaction, asking));
  };
}
