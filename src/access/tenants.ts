import { now } from "../core/dates.js";
import { conflict } from "../core/errors.js";
import { newId } from "../core/ids.js";
import { sortedByName } from "../core/natural-order.js";
import { fold, quote } from "../core/text.js";
import type { Access } from "../store/store.js";
import type { Status, TenantRow } from "../store/tables.js";
import { readName, unknown } from "./rights.js";

export type Tenant = Pick<TenantRow, "id" | "name" | "status" | "createdAt">;

export async function listTenants(access: Access): Promise<Tenant[]> {
  const tenants = await access.read((db) =>
    db.selectFrom("tenants").select(["id", "name", "status", "createdAt"]).execute(),
  );
  return sortedByName(tenants);
}

export async function findTenant(access: Access, nameOrId: string): Promise<Tenant> {
  const tenants = await listTenants(access);
  const tenant = tenants.find(({ id, name }) => id === nameOrId || fold(name) === fold(nameOrId));
  if (tenant) return tenant;
  throw unknown(
    "Tenant",
    nameOrId,
    tenants.map(({ name }) => name),
  );
}

export async function addTenant(access: Access, name: string): Promise<Tenant> {
  const tenant: Tenant = { id: newId("ten"), name: readName(name), status: "active", createdAt: now() };
  const added = await access.write((db) =>
    db
      .insertInto("tenants")
      .values({ ...tenant, nameKey: fold(tenant.name), frozenAt: null, frozenBy: null })
      .onConflict((duplicate) => duplicate.doNothing())
      .returning("id")
      .executeTakeFirst(),
  );
  if (!added) throw conflict(`A tenant named ${quote(name)} already exists.`);
  return tenant;
}

export async function setTenantStatus(access: Access, nameOrId: string, status: Status): Promise<Tenant> {
  const tenant = await findTenant(access, nameOrId);
  await access.write((db) => db.updateTable("tenants").set({ status }).where("id", "=", tenant.id).execute());
  return { ...tenant, status };
}
