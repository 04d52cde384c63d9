import type { Kysely } from "kysely";
import { localOperator, type Role } from "../core/caller.js";
import { inSeconds, now } from "../core/dates.js";
import { looksLikeId } from "../core/ids.js";
import { fold } from "../core/text.js";
import type { Access } from "../store/store.js";
import type { AccessTables } from "../store/tables.js";
import type { Person } from "./company-provider.js";
import { prolongGrants } from "./grants.js";
import { hasLapsed, insertProfile, newProfileRow, signOutEverywhere } from "./profiles.js";

/** The provider does not say when someone leaves, so what it said at a sign-in counts only for so long. */
const LAPSE_SECONDS = 30 * 86_400;

const profileOf = (db: Kysely<AccessTables>, tenantId: string, { issuer, subject }: Person) =>
  db
    .selectFrom("profiles")
    .selectAll()
    .where((where) => where.and({ tenantId, issuer, subject }))
    .executeTakeFirst();

export const findCompanyProfile = (access: Access, tenantId: string, person: Person) =>
  access.read((db) => profileOf(db, tenantId, person));

async function addCompanyProfile(db: Kysely<AccessTables>, tenantId: string, person: Person, role: Role) {
  const { issuer, subject } = person;
  // People may choose their name at the provider, and must not pass for the operator or for another profile's id.
  const isReserved = looksLikeId(fold(person.name)) || fold(person.name) === localOperator(tenantId).name;
  for (let count = isReserved ? 2 : 1; ; count++) {
    const name = count === 1 ? person.name : `${person.name} (${count})`;
    const row = { ...newProfileRow(tenantId, name, role), issuer, subject, lapsesAt: inSeconds(LAPSE_SECONDS) };
    if (await insertProfile(db, row)) return row.id;
  }
}

/** Finds or makes the person's profile, and gives it `role`. There is no `formerRole` at a first sign-in. */
export function admitPerson(access: Access, tenantId: string, person: Person, role: Role) {
  return access.write(
    async (db): Promise<{ profileId: string; formerRole?: Role }> => {
      const known = await profileOf(db, tenantId, person);
      if (!known) return { profileId: await addCompanyProfile(db, tenantId, person, role) };
      const lapsesAt = inSeconds(LAPSE_SECONDS);
      await (hasLapsed(known) ? signOutEverywhere(db, known.id) : prolongGrants(db, known.id, lapsesAt));
      await db.updateTable("profiles").set({ role, lapsesAt }).where("id", "=", known.id).execute();
      return { profileId: known.id, formerRole: known.role };
    },
    { lock: `profiles ${tenantId}` },
  );
}

/** Ends the sessions and grants of a person whom no group admits. Gives their profile, if they have one. */
export function shutOutPerson(access: Access, tenantId: string, person: Person) {
  return access.write(
    async (db) => {
      const known = await profileOf(db, tenantId, person);
      if (!known) return undefined;
      await db.updateTable("profiles").set({ lapsesAt: now() }).where("id", "=", known.id).execute();
      await signOutEverywhere(db, known.id);
      return known;
    },
    { lock: `profiles ${tenantId}` },
  );
}
