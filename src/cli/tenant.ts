import type { Command } from "commander";
import { addTenant, findTenant, listTenants, setTenantStatus } from "../access/tenants.js";
import { administer, type CommonOptions, dataCommand, withApp } from "./options.js";
import { report, table } from "./output.js";

export function tenantCommand(program: Command): void {
  const tenant = program.command("tenant").description("Manage tenants: organisations that see nothing of each other");

  dataCommand(tenant, "add <name>", "Add a tenant").action((name: string, options: CommonOptions) =>
    withApp(options, async ({ store, gate }) => {
      const added = await addTenant(store.access, name);
      // The first entry of its own audit, which it must exist to have.
      await administer({ gate, tenant: added }, "add_tenant", async () => added);
      report(added, `Added tenant ${added.name} (${added.id}).`);
    }),
  );

  dataCommand(tenant, "list", "List the tenants").action((options: CommonOptions) =>
    withApp(options, async ({ store }) => {
      const tenants = await listTenants(store.access);
      report(tenants, table(tenants, ["id", "name", "status", "createdAt"], ""));
    }),
  );

  for (const [verb, status, description] of [
    ["suspend", "suspended", "Refuse all of a tenant's callers, from their next call"],
    ["resume", "active", "Let a suspended tenant's callers in again"],
  ] as const) {
    dataCommand(tenant, `${verb} <name>`, description).action((name: string, options: CommonOptions) =>
      withApp(options, async ({ store, gate }) => {
        const named = await findTenant(store.access, name);
        const changed = await administer({ gate, tenant: named }, `${verb}_tenant`, () =>
          setTenantStatus(store.access, named.id, status),
        );
        report(changed, `Tenant ${changed.name} is ${status}.`);
      }),
    );
  }
}
