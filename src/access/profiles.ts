import type { Kysely } from "kysely";
import { isConfined, type Role } from "../core/caller.js";
import type { Caution } from "../core/cautions.js";
import { now } from "../core/dates.js";
import { conflict, invalid, keyReused } from "../core/errors.js";
import { newId, newSecret } from "../core/ids.js";
import { sortedByName } from "../core/natural-order.js";
import { fold, quote } from "../core/text.js";
import type { Access } from "../store/store.js";
import type { AccessTables, ProfileRow } from "../store/tables.js";
import { type GivenHold, NO_HOLD, readHold } from "./holds.js";
import { hashPassword, PasswordChecker } from "./passwords.js";
import { readName, readRole, storedScopes, unknown } from "./rights.js";
import { type Attempt, checkSameAttempt, checkSeen, idOfAttempt, type Seen } from "./safeguards.js";
import { readRate } from "./tokens.js";

const present = ({ id, name, role, scopes, disabled, approval, maxRecords, rate, issuer, createdAt }: ProfileRow) => ({
  id,
  name,
  role,
  scopes: JSON.parse(scopes) as string[],
  disabled: disabled === 1,
  approval,
  maxRecords,
  rate,
  ...(issuer !== null && { issuer }),
  createdAt,
});

export type Profile = ReturnType<typeof present>;

export const newPassword = () => newSecret(15);

export async function listProfiles(access: Access, tenantId: string): Promise<Profile[]> {
  const rows = await access.read((db) =>
    db.selectFrom("profiles").selectAll().where("tenantId", "=", tenantId).execute(),
  );
  return sortedByName(rows).map(present);
}

/** What holds a profile's programs. A null `rate` is no quota. */
interface Limits extends GivenHold {
  rate?: number | null;
}

const readLimits = ({ rate, ...hold }: Limits) => ({
  ...readHold(hold),
  ...(rate !== undefined && { rate: rate === null ? null : readRate(rate) }),
});

export interface NewProfile extends Limits {
  name: string;
  role: string;
  password?: string;
  scopes?: string[];
}

export const newProfileRow = (tenantId: string, name: string, role: Role): ProfileRow => ({
  id: newId("pro"),
  tenantId,
  name,
  nameKey: fold(name),
  role,
  scopes: storedScopes(),
  passwordHash: "",
  issuer: null,
  subject: null,
  lapsesAt: null,
  disabled: 0,
  ...NO_HOLD,
  rate: null,
  createdAt: now(),
});

/** False if its name is taken. */
export async function insertProfile(db: Kysely<AccessTables>, row: ProfileRow): Promise<boolean> {
  const added = await db
    .insertInto("profiles")
    .values(row)
    .onConflict((duplicate) => duplicate.doNothing())
    .returning("id")
    .executeTakeFirst();
  return added !== undefined;
}

/** A made-up password is stored nowhere, so a second attempt gives the profile of the first a new one. */
async function isSecondAttempt(db: Kysely<AccessTables>, row: ProfileRow, attempt: Attempt, chosenPassword?: string) {
  const first = await db.selectFrom("profiles").selectAll().where("id", "=", row.id).executeTakeFirst();
  if (!first) return false;
  checkSameAttempt(attempt, first, row, [
    "tenantId",
    "name",
    "role",
    "scopes",
    "disabled",
    "rate",
    "approval",
    "maxRecords",
  ]);
  if (chosenPassword !== undefined) {
    if (await new PasswordChecker().check(first.passwordHash, chosenPassword)) return true;
    throw keyReused(quote(attempt.key));
  }
  await db.updateTable("profiles").set({ passwordHash: row.passwordHash }).where("id", "=", row.id).execute();
  await signOutEverywhere(db, row.id);
  return true;
}

/** The reply holds the password only when it was made up here. */
export async function addProfile(access: Access, tenantId: string, given: NewProfile, attempt?: Attempt) {
  const name = readName(given.name);
  const password = given.password ?? newPassword();
  const row: ProfileRow = {
    ...newProfileRow(tenantId, name, readRole(given.role)),
    id: idOfAttempt("pro", attempt),
    scopes: storedScopes(given.scopes),
    passwordHash: await hashPassword(password),
    ...readLimits(given),
  };
  const added = await access.write(
    async (db) => (await insertProfile(db, row)) || (attempt && isSecondAttempt(db, row, attempt, given.password)),
  );
  if (!added)
    throw conflict(`A profile named ${quote(name)} already exists.`, { code: "TAKEN", holder: name, argument: "name" });
  return { ...present(row), ...(given.password === undefined && { password }) };
}

export interface ProfileEdit extends Limits {
  role?: string;
  password?: string;
  scopes?: string[];
  disabled?: boolean;
  seen?: Seen;
}

export const hasLapsed = ({ lapsesAt }: Pick<ProfileRow, "lapsesAt">) => lapsesAt !== null && lapsesAt <= now();

export async function signOutEverywhere(db: Kysely<AccessTables>, profileId: string): Promise<void> {
  await db.deleteFrom("sessions").where("profileId", "=", profileId).execute();
  await db
    .updateTable("grants")
    .set({ revokedAt: now() })
    .where("profileId", "=", profileId)
    .where("revokedAt", "is", null)
    .execute();
}

const NO_LONGER_CONFINED = "Its scopes no longer name a site, so it may write at every site.";

/** What one of `editProfile`'s warnings says. */
export const cautionOfEdit = (warning: string): Caution | null =>
  warning === NO_LONGER_CONFINED ? { code: "NO_LONGER_CONFINED" } : null;

const isActiveAdmin = ({ role, disabled, scopes }: ProfileRow) =>
  role === "ROLE_ADMIN" && disabled === 0 && !isConfined({ scopes: JSON.parse(scopes) });

/** `keepAnAdmin` is for remote callers, who could lock everyone out; the local operator can always get back in. */
export async function editProfile(
  access: Access,
  tenantId: string,
  nameOrId: string,
  edit: ProfileEdit,
  { keepAnAdmin = false } = {},
): Promise<Profile & { warnings?: string[] }> {
  const patch: Partial<ProfileRow> = {
    ...(edit.role !== undefined && { role: readRole(edit.role) }),
    ...(edit.password !== undefined && { passwordHash: await hashPassword(edit.password) }),
    ...(edit.disabled !== undefined && { disabled: edit.disabled ? 1 : 0 }),
    ...readLimits(edit),
  };
  return access.write(
    async (db) => {
      const all = await db.selectFrom("profiles").selectAll().where("tenantId", "=", tenantId).execute();
      const before = all.find(({ id }) => id === nameOrId) ?? all.find(({ nameKey }) => nameKey === fold(nameOrId));
      if (!before)
        throw unknown(
          "Profile",
          nameOrId,
          all.map(({ name }) => name),
        );
      if (patch.passwordHash && before.issuer !== null)
        throw invalid(`${quote(before.name)} signs in through the company's provider, and cannot have a password`);
      const scopes = edit.scopes ? storedScopes(edit.scopes, present(before).scopes) : before.scopes;
      const after = { ...before, ...patch, scopes };
      checkSeen(edit.seen, present(before), present(after));
      if (keepAnAdmin && isActiveAdmin(before) && !isActiveAdmin(after) && all.filter(isActiveAdmin).length === 1) {
        throw conflict(`${before.name} is the last admin. Make another profile an admin first.`, {
          code: "LAST_ADMIN",
        });
      }
      await db.updateTable("profiles").set(after).where("id", "=", before.id).execute();
      // Whoever knew the old password may have signed in with it. Enabling counts too: a sign-in that was under way
      // may have finished after the disabling.
      if (patch.passwordHash || before.disabled || after.disabled) await signOutEverywhere(db, before.id);
      const isSetFree = isConfined(present(before)) && !isConfined(present(after));
      return { ...present(after), ...(isSetFree && { warnings: [NO_LONGER_CONFINED] }) };
    },
    { lock: `profiles ${tenantId}` },
  );
}
