import { now } from "../core/dates.js";
import type { Access } from "../store/store.js";

// The freeze is kept with the credentials, so that setting it never waits for a write to the inventory.

export async function freezeOf(access: Access, tenantId: string) {
  const state = await access.read((db) =>
    db.selectFrom("tenants").select(["frozenAt", "frozenBy"]).where("id", "=", tenantId).executeTakeFirstOrThrow(),
  );
  return { frozen: state.frozenAt !== null, ...state };
}

export type Freeze = Awaited<ReturnType<typeof freezeOf>>;

/** A tenant that is frozen already keeps the time and the name of who froze it. */
export async function freeze(access: Access, tenantId: string, frozenBy: string): Promise<Freeze> {
  await access.write((db) =>
    db
      .updateTable("tenants")
      .set({ frozenAt: now(), frozenBy })
      .where("id", "=", tenantId)
      .where("frozenAt", "is", null)
      .execute(),
  );
  return freezeOf(access, tenantId);
}

export async function unfreeze(access: Access, tenantId: string): Promise<Freeze> {
  await access.write((db) =>
    db.updateTable("tenants").set({ frozenAt: null, frozenBy: null }).where("id", "=", tenantId).execute(),
  );
  return freezeOf(access, tenantId);
}
