import { highestRole } from "../access/company-groups.js";
import { admitPerson, findCompanyProfile, shutOutPerson } from "../access/company-profiles.js";
import { CompanyProvider, type Person, ProviderFailure } from "../access/company-provider.js";
import type { CompanySettings } from "../access/company-settings.js";
import type { Caller, Role } from "../core/caller.js";
import { ToolError } from "../core/errors.js";
import { newSecret, sha256 } from "../core/ids.js";
import type { Logger } from "../core/logger.js";
import { clip } from "../core/text.js";
import type { Identity } from "../gate/authenticator.js";
import type { Gate } from "../gate/gate.js";
import type { Access } from "../store/store.js";
import { type Attempt, attemptCookie, attemptIn, type Purpose } from "./company-attempts.js";
import type { Problem } from "./company-pages.js";

interface Parts {
  settings: CompanySettings;
  access: Access;
  tenantId: string;
  signingKey: string;
  logger: Logger;
}

const LOGGED_GROUPS = 20;

const REFUSALS = {
  noGroup: ["FORBIDDEN_ROLE", "none of this person's groups is in MILLWRIGHT_OIDC_ROLES"],
  overage: ["AUTH_REQUIRED", "groups overage: the provider left this person's groups out, since they are too many"],
} as const;

/** Takes a person to the company's provider, and turns its answer into an identity. */
export class CompanySignIn {
  readonly settings: CompanySettings;
  readonly #parts: Parts;
  readonly #provider: CompanyProvider;
  readonly #key: string;

  constructor(parts: Parts) {
    this.settings = parts.settings;
    this.#parts = parts;
    this.#provider = new CompanyProvider(parts.settings);
    this.#key = sha256(`company sign-in ${parts.signingKey}`);
  }

  /** `root` is this server's address in the browser, with its last slash. Undefined if the provider fails. */
  async begin(root: string, purpose: Purpose): Promise<{ address: string; cookie: string } | undefined> {
    const attempt: Attempt = {
      ...purpose,
      redirectUri: `${root}api/session/callback`,
      state: newSecret(),
      nonce: newSecret(),
      verifier: newSecret(),
    };
    try {
      // A grant lasts, and a plant's terminal may still be signed in at the provider as someone else.
      const address = await this.#provider.signInAddress(attempt, { afresh: purpose.consent !== undefined });
      return { address, cookie: await attemptCookie(attempt, this.#key) };
    } catch (error) {
      this.#problemOf(error);
      return undefined;
    }
  }

  attemptOf({ url, headers }: Request): Promise<Attempt | undefined> {
    return attemptIn(headers.get("cookie") ?? "", new URL(url).searchParams.get("state") ?? "", this.#key);
  }

  /** An identity that comes with a problem holds a refusal, which is still to be audited. */
  async identify(gate: Gate, attempt: Attempt, query: string): Promise<{ identity?: Identity; problem?: Problem }> {
    const { access, tenantId, settings } = this.#parts;
    const person = await this.#provider.personBehind(query, attempt).catch((error) => this.#problemOf(error));
    if (typeof person === "string") return { problem: person };
    if (person.groups === "overage")
      return this.#refused("overage", person, await findCompanyProfile(access, tenantId, person));
    const role = highestRole(person.groups, settings.roles);
    if (!role) return this.#refused("noGroup", person, await shutOutPerson(access, tenantId, person));
    const identity = await this.#admitted(gate, person, role);
    return { identity, problem: identity.refusal?.code === "TOKEN_REVOKED" ? "disabled" : undefined };
  }

  async #admitted(gate: Gate, person: Person, role: Role): Promise<Identity> {
    const { profileId, formerRole } = await admitPerson(this.#parts.access, this.#parts.tenantId, person, role);
    const identity = await gate.identify({ kind: "company", profileId });
    if (identity.caller && formerRole !== role)
      await gate.record(
        { caller: identity.caller },
        formerRole ? "session:change_role" : "session:add_profile",
        async () => ({}),
        () => `${profileId} ${formerRole ? `${formerRole} to ${role}` : role}`,
      );
    return identity;
  }

  #refused(problem: keyof typeof REFUSALS, person: Person, profile: { id: string; name: string } | undefined) {
    const { tenantId, logger, settings } = this.#parts;
    const [code, reason] = REFUSALS[problem];
    const groups =
      person.groups === "overage" ? undefined : person.groups.slice(0, LOGGED_GROUPS).map((group) => clip(group, 200));
    const name = profile?.name ?? person.name;
    logger.warn({ person: name, claim: settings.groupsClaim, groups }, `Company sign-in refused: ${reason}`);
    // The audit needs someone to name, and a stranger gets no profile.
    const claimed: Caller = {
      kind: "profile",
      id: profile?.id ?? "",
      profileId: profile?.id,
      name,
      tenantId,
      role: "ROLE_VIEWER",
      scopes: [],
      readOnly: true,
      rate: null,
    };
    return { problem, identity: { claimed, refusal: new ToolError(code, reason) } };
  }

  #problemOf(error: unknown): Problem {
    if (!(error instanceof ProviderFailure)) throw error;
    this.#parts.logger.warn({ reason: error.message }, "Company sign-in failed at the provider");
    return error.declined ? "declined" : "failed";
  }
}
