import type { Kysely } from "kysely";
import { hasLapsed } from "../access/profiles.js";
import { tokenStatus } from "../access/tokens.js";
import { type Caller, type Hold, isInPerson } from "../core/caller.js";
import { now } from "../core/dates.js";
import { ToolError } from "../core/errors.js";
import { sha256 } from "../core/ids.js";
import { fold } from "../core/text.js";
import { prepared } from "../store/prepared.js";
import type { Access } from "../store/store.js";
import type { AccessTables, ProfileRow, Status } from "../store/tables.js";
import type { SignInLimit } from "./sign-in-limit.js";

export type Credentials =
  /** `audience` is this server's name in OAuth, where it takes such tokens. */
  | { kind: "token"; token: string; audience?: string }
  | { kind: "profile"; profile: string; password: string; address?: string }
  | { kind: "session"; secret: string }
  /** For the OAuth server, which has checked the client's proof itself. */
  | { kind: "grant"; grantId: string }
  /** For the company sign-in, which has checked the provider's proof itself. */
  | { kind: "company"; profileId: string };

/** Those of `stdio`. */
export function credentialsFrom({
  MILLWRIGHT_TOKEN,
  MCP_PROFILE_ID,
  MCP_PROFILE_PASSWORD,
}: NodeJS.ProcessEnv): Credentials | undefined {
  if (MILLWRIGHT_TOKEN) return { kind: "token", token: MILLWRIGHT_TOKEN.trim() };
  if (!MCP_PROFILE_ID && !MCP_PROFILE_PASSWORD) return undefined;
  return { kind: "profile", profile: MCP_PROFILE_ID ?? "", password: MCP_PROFILE_PASSWORD ?? "" };
}

/** Who is calling. A known caller may be refused all the same, and is then audited. Empty without credentials. */
export interface Identity {
  caller?: Caller;
  refusal?: ToolError;
  /** The profile that a wrong password was tried on. */
  claimed?: Caller;
}

export const noCredentials = () =>
  new ToolError(
    "AUTH_REQUIRED",
    "Authentication failed: no credentials. Over HTTP, send Authorization: Bearer, or X-Profile-Id and " +
      "X-Profile-Password. On stdio, set MILLWRIGHT_TOKEN, or MCP_PROFILE_ID and MCP_PROFILE_PASSWORD.",
  );

const notRecognised = (problem: string): Identity => ({
  refusal: new ToolError("AUTH_REQUIRED", `Authentication failed: ${problem}`),
});

function recognised(caller: Caller, tenantStatus: Status, ownProblem: string | undefined): Identity {
  const problem = ownProblem ?? (tenantStatus === "suspended" ? "the tenant is suspended" : undefined);
  if (!problem) return { caller };
  return {
    caller,
    refusal: new ToolError("TOKEN_REVOKED", `Authentication failed: ${problem}. Ask an administrator.`),
  };
}

/** What holds a program: a token, a grant, or whatever sends a person's password with each call. */
const restraintsOf = ({ approval, maxRecords, frozenAt }: Hold & { frozenAt: string | null }) => ({
  hold: { approval, maxRecords },
  isFrozen: frozenAt !== null,
});

export function accepted({ caller, refusal }: Identity): Caller {
  if (refusal || !caller) throw refusal ?? noCredentials();
  return caller;
}

type KnownProfile = ProfileRow & { status: Status };

const LAPSED = "this person must sign in again through the company's provider";

const profileIdentity = (
  { id, name, tenantId, role, scopes, disabled, lapsesAt, status }: KnownProfile,
  acting: Partial<Caller> = {},
  ownProblem?: string,
) =>
  recognised(
    {
      kind: "profile",
      id,
      profileId: id,
      name,
      tenantId,
      role,
      scopes: JSON.parse(scopes),
      readOnly: false,
      rate: null,
      ...acting,
    },
    status,
    disabled ? "this profile is disabled" : (ownProblem ?? (hasLapsed({ lapsesAt }) ? LAPSED : undefined)),
  );

const profilesIn = (db: Kysely<AccessTables>) =>
  db
    .selectFrom("profiles")
    .innerJoin("tenants", "tenants.id", "profiles.tenantId")
    .selectAll("profiles")
    .select(["tenants.status", "tenants.frozenAt"]);

/** Reads the database at every call, so that a revocation holds at once in every process. */
export class Authenticator {
  readonly #access: Access;
  readonly #signInLimit: SignInLimit;
  readonly #homeTenantId: string;
  readonly #passwordsOverHttp: boolean;

  /** A profile of `homeTenantId` may give its name for its id. */
  constructor(access: Access, signInLimit: SignInLimit, homeTenantId: string, { passwordsOverHttp = true } = {}) {
    this.#access = access;
    this.#signInLimit = signInLimit;
    this.#homeTenantId = homeTenantId;
    this.#passwordsOverHttp = passwordsOverHttp;
  }

  async identify(credentials: Credentials | undefined): Promise<Identity> {
    if (!credentials) return {};
    if (credentials.kind === "grant") return this.#byGrant(credentials.grantId);
    if (credentials.kind === "session") return this.#bySession(credentials.secret);
    if (credentials.kind === "company") return this.#byProfileId(credentials.profileId, { inConsole: true });
    if (credentials.kind === "profile") return this.#byPassword(credentials);
    const { token, audience } = credentials;
    return (
      (await this.#byToken("tokenHash", sha256(token))) ??
      (audience ? await this.#byAccessToken(token, audience) : undefined) ??
      notRecognised("unknown token")
    );
  }

  /** A caller whose call is under way, with its rights as they are now. Throws if it has none any more. */
  async present(caller: Caller): Promise<Caller> {
    if (caller.kind === "operator") return caller;
    return isInPerson(caller)
      ? accepted(await this.#byProfileId(caller.id, { inConsole: true }))
      : this.programOf(caller);
  }

  /** The same for a program that is known only by its id, as in a proposal. */
  async programOf({ kind, id }: Pick<Caller, "kind" | "id">): Promise<Caller> {
    if (kind === "grant") return accepted(await this.#byGrant(id));
    if (kind === "token") return accepted((await this.#byToken("id", id)) ?? notRecognised("unknown token"));
    return accepted(await this.#byProfileId(id, { inConsole: false }));
  }

  /** The ids that a caller's own changes may bear: a person's are those of their profile and of all their grants. */
  async idsOf({ id, profileId }: Caller): Promise<string[]> {
    if (!profileId) return [id];
    const grants = await this.#access.read((db) =>
      db.selectFrom("grants").select("id").where("profileId", "=", profileId).execute(),
    );
    return [profileId, ...grants.map((grant) => grant.id)];
  }

  async #byProfileId(id: string, { inConsole }: { inConsole: boolean }): Promise<Identity> {
    const row = await this.#access.read((db) => profilesIn(db).where("profiles.id", "=", id).executeTakeFirst());
    return row ? profileIdentity(row, inConsole ? {} : restraintsOf(row)) : notRecognised("unknown profile");
  }

  /** A grant has its profile's rights as they are now, and at most those. */
  async #byGrant(grantId: string): Promise<Identity> {
    const row = await this.#access.read((db) =>
      profilesIn(db)
        .innerJoin("grants", "grants.profileId", "profiles.id")
        .select(["grants.name as application", "readOnly", "expiresAt", "revokedAt"])
        .where("grants.id", "=", grantId)
        .executeTakeFirst(),
    );
    if (!row) return notRecognised("unknown grant");
    const status = tokenStatus(row);
    return profileIdentity(
      row,
      {
        kind: "grant",
        id: grantId,
        name: `${row.name} (${row.application})`,
        readOnly: row.readOnly === 1,
        rate: row.rate,
        ownQuota: true,
        ...restraintsOf(row),
      },
      status === "active" ? undefined : `this grant is ${status}`,
    );
  }

  async #byAccessToken(token: string, audience: string): Promise<Identity | undefined> {
    const entry = await this.#access.read((db) =>
      db
        .selectFrom("oauthEntries")
        .select(["grantId", "audience", "expiresAt"])
        .where("idHash", "=", sha256(token))
        .where("model", "=", "AccessToken")
        .executeTakeFirst(),
    );
    if (!entry?.grantId) return undefined;
    if (entry.audience !== audience) return notRecognised("this token was issued for another resource");
    return entry.expiresAt > now() ? this.#byGrant(entry.grantId) : notRecognised("this token is expired: refresh it");
  }

  async #bySession(secret: string): Promise<Identity> {
    const row = await this.#access.read((db) =>
      profilesIn(db)
        .innerJoin("sessions", "sessions.profileId", "profiles.id")
        .where("secretHash", "=", sha256(secret))
        .where("expiresAt", ">", now())
        .executeTakeFirst(),
    );
    return row ? profileIdentity(row) : notRecognised("the session has ended. Sign in again");
  }

  async #byToken(column: "tokenHash" | "id", value: string): Promise<Identity | undefined> {
    const [row] = await this.#access.read((db) =>
      prepared(db, `token by ${column}`, [value], () =>
        db
          .selectFrom("tokens")
          .innerJoin("tenants", "tenants.id", "tokens.tenantId")
          .selectAll("tokens")
          .select(["tenants.status", "tenants.frozenAt"])
          .where(`tokens.${column}`, "=", value),
      ),
    );
    if (!row) return undefined;
    const { id, name, tenantId, role, rate } = row;
    const status = tokenStatus(row);
    return recognised(
      {
        kind: "token",
        id,
        name,
        tenantId,
        role,
        rate,
        scopes: JSON.parse(row.scopes),
        readOnly: row.readOnly === 1,
        ownQuota: row.ownQuota === 1,
        ...restraintsOf(row),
      },
      row.status,
      status === "active" ? undefined : `this token is ${status}`,
    );
  }

  async #byPassword({ profile, password, address }: Credentials & { kind: "profile" }): Promise<Identity> {
    // Only stdio has no address.
    if (address !== undefined && !this.#passwordsOverHttp)
      return notRecognised("passwords are off on this server. Sign in through the company's provider, or use a token");
    if (!profile || !password) return notRecognised("a profile's id and its password are both needed");
    const key = fold(profile).replaceAll("\0", " ");
    const [row] = await this.#access.read((db) =>
      prepared(db, "profile by id or name", [key, this.#homeTenantId, key], () =>
        profilesIn(db).where((where) =>
          where.or([
            where("profiles.id", "=", key),
            where("tenantId", "=", this.#homeTenantId).and("profiles.nameKey", "=", key),
          ]),
        ),
      ),
    );
    const isRight = await this.#signInLimit.accepts(row?.passwordHash || undefined, password, address);
    const identity = row && profileIdentity(row, restraintsOf(row));
    if (identity && isRight) return identity;
    return { ...notRecognised("unknown profile or invalid password"), claimed: identity?.caller };
  }
}
