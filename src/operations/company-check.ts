import { readCompanySettings } from "../access/company-settings.js";
import { messageOf } from "../core/errors.js";
import { plural } from "../core/text.js";

/** For the doctor. Settings that would stop a server are a failure. A provider that is down stops none. */
export async function checkCompanySignIn(env = process.env): Promise<["ok" | "warning" | "failure", string]> {
  try {
    const settings = readCompanySettings(env);
    if (!settings) return ["ok", "No company provider is set: people sign in with a password."];
    const { CompanyProvider } = await import("../access/company-provider.js");
    const state = `${plural(settings.roles.length, "group")} may sign in, and passwords are ${settings.passwords ? "on" : "off"}.`;
    return await new CompanyProvider(settings).issuer().then(
      (issuer) => ["ok", `${issuer} answers. ${state} Only a sign-in tries the client's id and secret.`],
      (error) => ["warning", `Nobody can sign in through ${settings.issuer.href} for now: ${messageOf(error)}.`],
    );
  } catch (error) {
    return ["failure", `A server would not start. ${messageOf(error)}`];
  }
}
