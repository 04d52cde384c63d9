import type { Role } from "../core/caller.js";
import { invalid, messageOf } from "../core/errors.js";
import { isLoopback } from "../core/loopback.js";
import { quote } from "../core/text.js";
import { readRole } from "./rights.js";

const REQUIRED = ["ISSUER", "CLIENT_ID", "CLIENT_SECRET", "ROLES"].map((name) => `MILLWRIGHT_OIDC_${name}`);
const OF_PROVIDER = [...REQUIRED, "MILLWRIGHT_OIDC_GROUPS_CLAIM"];

export const COMPANY_SETTINGS = [...OF_PROVIDER, "MILLWRIGHT_PASSWORDS"];

export interface GroupRole {
  group: string;
  role: Role;
}

export interface CompanySettings {
  issuer: URL;
  clientId: string;
  clientSecret: string;
  roles: GroupRole[];
  groupsClaim: string;
  passwords: boolean;
}

/** The ways in that a sign-in page offers. */
export const signInMethods = (settings: CompanySettings | undefined) => ({
  company: settings !== undefined,
  passwords: settings?.passwords ?? true,
});

export type SignInMethods = ReturnType<typeof signInMethods>;

export const arePasswordsOff = (env: NodeJS.ProcessEnv) => env.MILLWRIGHT_PASSWORDS?.trim().toLowerCase() === "off";

/** The value is never repeated, since it may hold a password. */
function readIssuer(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !(url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url.hostname))))
    throw invalid("MILLWRIGHT_OIDC_ISSUER must be an https address. Plain http is taken only on loopback");
  // Given the document's own address, the library would not check whose document it is.
  if (url.username || url.password || url.search || url.hash || url.pathname.includes("/.well-known/"))
    throw invalid("MILLWRIGHT_OIDC_ISSUER must be the issuer alone, with no /.well-known/ part, query or credentials");
  return url;
}

function readGroupRole(entry: string): GroupRole {
  const split = entry.lastIndexOf("=");
  const group = entry.slice(0, Math.max(split, 0)).trim();
  if (!group) throw invalid(`MILLWRIGHT_OIDC_ROLES must be group=role,group=role, and ${quote(entry)} is not`);
  try {
    return { group, role: readRole(entry.slice(split + 1).trim()) };
  } catch (error) {
    throw invalid(`in MILLWRIGHT_OIDC_ROLES, ${messageOf(error).replace("Validation failed: ", "")}`);
  }
}

const isDirectoryPart = (piece = "") => /^(cn|ou|dc|o|uid)=/i.test(piece.trim());

/** Commas part the entries, but for those inside a directory's name such as `CN=Planners,OU=Groups`. */
function readGroupRoles(text: string): GroupRole[] {
  const pieces = text.split(",").filter((piece) => piece.trim());
  const roles: GroupRole[] = [];
  let start = "";
  for (const [index, piece] of pieces.entries()) {
    if (isDirectoryPart(piece) && piece.split("=").length === 2 && isDirectoryPart(pieces[index + 1])) {
      start += `${piece},`;
    } else {
      roles.push(readGroupRole(start + piece));
      start = "";
    }
  }
  if (roles.length === 0) throw invalid("MILLWRIGHT_OIDC_ROLES must name at least one group=role");
  return roles;
}

/** Undefined without a provider. An empty setting counts as absent, since Compose passes them all. */
export function readCompanySettings(env: NodeJS.ProcessEnv): CompanySettings | undefined {
  const setting = (name: string) => env[name]?.trim() ?? "";
  if (!/^(on|off|)$/i.test(setting("MILLWRIGHT_PASSWORDS")))
    throw invalid(`MILLWRIGHT_PASSWORDS must be on or off, not ${quote(setting("MILLWRIGHT_PASSWORDS"))}`);
  const passwords = !arePasswordsOff(env);
  if (!OF_PROVIDER.some(setting)) {
    if (passwords) return undefined;
    throw invalid("MILLWRIGHT_PASSWORDS=off needs a provider, or nobody could sign in: set MILLWRIGHT_OIDC_ISSUER");
  }
  const missing = REQUIRED.filter((name) => !setting(name));
  if (missing.length > 0) throw invalid(`the company sign-in also needs ${missing.join(", ")}`);
  return {
    issuer: readIssuer(setting("MILLWRIGHT_OIDC_ISSUER")),
    clientId: setting("MILLWRIGHT_OIDC_CLIENT_ID"),
    clientSecret: setting("MILLWRIGHT_OIDC_CLIENT_SECRET"),
    roles: readGroupRoles(setting("MILLWRIGHT_OIDC_ROLES")),
    groupsClaim: setting("MILLWRIGHT_OIDC_GROUPS_CLAIM") || "groups",
    passwords,
  };
}
