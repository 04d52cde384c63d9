import type { Command } from "commander";
import { addTenant, listTenants, setTenantStatus } from "../access/tenants.js";
import { type CommonOptions, dataCommand, withApp } from "./options.js";
import { report, table } from "./output.js";

export function tenantCommand(program: Command): void {
  const tenant = program.command("tenant").description("Manage tenants: organisations that see nothing of each other");

  dataCommand(tenant, "add <name>", "Add a tenant").action((name: string, options: CommonOptions) =>
    withApp(options, async ({ store }) => {
      const added = await addTenant(store.access, name);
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
      withApp(options, async ({ store }) => {
        const changed = await setTenantStatus(store.access, name, status);
        report(changed, `Tenant ${changed.name} is ${status}.`);
      }),
    );
  }
}
