import { MOMENT_FORMS, now, readMoment } from "../core/dates.js";
import { invalid, keyReused, ToolError } from "../core/errors.js";
import { newSecret, sha256 } from "../core/ids.js";
import { compareText, quote } from "../core/text.js";
import type { Access } from "../store/store.js";
import type { TokenRow } from "../store/tables.js";
import { type GivenHold, NO_HOLD, readHold } from "./holds.js";
import { outOfRange, readName, readRole, storedScopes } from "./rights.js";
import { type Attempt, checkSameAttempt, checkSeen, idOfAttempt, type Seen } from "./safeguards.js";

export const HIGHEST_RATE = 100_000_000;

export function readRate(rate: number): number {
  if (Number.isInteger(rate) && rate >= 1 && rate <= HIGHEST_RATE) return rate;
  throw invalid(
    `rate must be a whole number of calls a minute, from 1 to ${HIGHEST_RATE}`,
    outOfRange("rate", rate, 1, HIGHEST_RATE),
  );
}

export function tokenStatus({ revokedAt, expiresAt }: Pick<TokenRow, "revokedAt" | "expiresAt">) {
  if (revokedAt) return "revoked";
  return expiresAt && expiresAt <= now() ? "expired" : "active";
}

type Listed = Omit<TokenRow, "tokenHash" | "rate"> & { rate: number | null; profile?: string; returnsTo?: string };

const present = (row: Listed) => ({
  id: row.id,
  kind: row.profile === undefined ? "token" : "grant",
  ...(row.profile !== undefined && { profile: row.profile, returnsTo: row.returnsTo }),
  name: row.name,
  role: row.role,
  scopes: JSON.parse(row.scopes) as string[],
  readOnly: row.readOnly === 1,
  rate: row.rate,
  ownQuota: row.ownQuota === 1,
  approval: row.approval,
  maxRecords: row.maxRecords,
  status: tokenStatus(row),
  expiresAt: row.expiresAt,
  createdAt: row.createdAt,
});

export type ListedToken = ReturnType<typeof present>;

export interface NewToken extends GivenHold {
  name: string;
  role?: string;
  scopes?: string[];
  readOnly?: boolean;
  rate?: number;
  ownQuota?: boolean;
  expires?: string;
}

export function readExpiry(text: string): string | null {
  if (text === "never") return null;
  const expiry = readMoment(text, "ahead");
  if (!expiry)
    throw invalid(`expires must be never, ${MOMENT_FORMS}, not ${quote(text)}`, {
      code: "NOT_A_TIME",
      argument: "expires",
    });
  return expiry;
}

/** An expiry that is given as a span moves with each attempt, by no more than the time between them. */
function hasSameLife(first: TokenRow, second: TokenRow): boolean {
  if (first.expiresAt === null || second.expiresAt === null) return first.expiresAt === second.expiresAt;
  const drift = Date.parse(second.expiresAt) - Date.parse(first.expiresAt);
  return drift >= 0 && drift <= Date.parse(second.createdAt) - Date.parse(first.createdAt) + 1000;
}

/** The reply is the only place where the token itself ever stands, so a second attempt gives it a new secret. */
export async function createToken(access: Access, tenantId: string, given: NewToken, attempt?: Attempt) {
  const { role = "viewer", rate = 60, expires = "never" } = given;
  // The prefix keeps a token from starting with a dash, and lets secret scanners know it.
  const token = `mw_${newSecret()}`;
  const row: TokenRow = {
    id: idOfAttempt("tok", attempt),
    tenantId,
    name: readName(given.name),
    tokenHash: sha256(token),
    role: readRole(role),
    scopes: storedScopes(given.scopes),
    readOnly: given.readOnly ? 1 : 0,
    rate: readRate(rate),
    ownQuota: given.ownQuota ? 1 : 0,
    ...NO_HOLD,
    ...readHold(given),
    expiresAt: readExpiry(expires),
    revokedAt: null,
    createdAt: now(),
  };
  const stored = await access.write(
    async (db) => {
      const first = attempt && (await db.selectFrom("tokens").selectAll().where("id", "=", row.id).executeTakeFirst());
      if (!first)
        return db
          .insertInto("tokens")
          .values(row)
          .execute()
          .then(() => row);
      if (!hasSameLife(first, row)) throw keyReused(quote(attempt.key));
      checkSameAttempt(attempt, first, row, [
        "tenantId",
        "revokedAt",
        "name",
        "role",
        "scopes",
        "readOnly",
        "rate",
        "ownQuota",
        "approval",
        "maxRecords",
      ]);
      await db.updateTable("tokens").set({ tokenHash: row.tokenHash }).where("id", "=", row.id).execute();
      return first;
    },
    { lock: `tokens ${tenantId}` },
  );
  return { ...present(stored), token };
}

/** With the OAuth grants, which show their profile's rights. */
export async function listTokens(access: Access, tenantId: string) {
  const rows = await access.snapshot(async (db): Promise<Listed[]> => {
    const tokens = await db.selectFrom("tokens").selectAll().where("tenantId", "=", tenantId).execute();
    const grants = await db
      .selectFrom("grants")
      .innerJoin("profiles", "profiles.id", "grants.profileId")
      .selectAll("grants")
      .select(["profiles.name as profile", "role", "scopes", "rate", "approval", "maxRecords"])
      .where("grants.tenantId", "=", tenantId)
      .execute();
    return [...tokens, ...grants.map((grant) => ({ ...grant, ownQuota: 0 as const }))];
  });
  return rows.sort((a, b) => compareText(a.createdAt + a.id, b.createdAt + b.id)).map(present);
}

async function findToken(access: Access, tenantId: string, id: string): Promise<ListedToken> {
  const found = (await listTokens(access, tenantId)).find((token) => token.id === id);
  if (found) return found;
  // What was given is not repeated: it may be the token itself.
  throw new ToolError("NOT_FOUND", "Token not found. Give its id (tok_… or grt_…), as the list of tokens shows it.");
}

export async function editToken(
  access: Access,
  tenantId: string,
  given: string,
  edit: GivenHold & { rate?: number; seen?: Seen },
) {
  const patch = { ...readHold(edit), ...(edit.rate !== undefined && { rate: readRate(edit.rate) }) };
  if (Object.keys(patch).length === 0) throw invalid("give approval, maxRecords or rate");
  const { id, profile } = await findToken(access, tenantId, readName(given));
  if (profile !== undefined) throw invalid(`${id} is a grant, which follows its profile: change ${quote(profile)}`);
  await access.write(
    async (db) => {
      const before = await db.selectFrom("tokens").selectAll().where("id", "=", id).executeTakeFirstOrThrow();
      checkSeen(edit.seen, present(before), patch);
      await db.updateTable("tokens").set(patch).where("id", "=", id).execute();
    },
    { lock: `tokens ${tenantId}` },
  );
  return findToken(access, tenantId, id);
}

export async function revokeToken(access: Access, tenantId: string, given: string) {
  const id = readName(given);
  await access.write((db) =>
    db
      .updateTable(id.startsWith("grt_") ? "grants" : "tokens")
      .set({ revokedAt: now() })
      .where("tenantId", "=", tenantId)
      .where("id", "=", id)
      .where("revokedAt", "is", null)
      .execute(),
  );
  return findToken(access, tenantId, id);
}
