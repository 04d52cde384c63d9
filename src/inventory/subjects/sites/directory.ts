import { historyOf } from "../../kernel/history/entries.js";
import type { Kernel } from "../../kernel/pipeline.js";
import { readPlant } from "../../kernel/tool.js";
import { findExactly } from "../../search/find.js";

/** For those who hand out scopes, which know nothing else of the inventory. */
export const siteDirectory = (kernel: Kernel) => ({
  /** A deleted site's id passes, so that the other scopes of whoever has it can be changed. */
  idOf: (tenantId: string, site: string) =>
    readPlant(kernel, { caller: { tenantId } }, async (reader) => {
      const past = historyOf(reader).select("entityId").where("entityId", "=", site).where("entityType", "=", "site");
      return (
        (await past.limit(1).executeTakeFirst())?.entityId ?? (await findExactly(reader, ["site"], site, "site")).id
      );
    }),

  pathsOf: (tenantId: string, siteIds: string[]) =>
    readPlant(kernel, { caller: { tenantId } }, async (reader) => {
      const sites = await reader.entities(siteIds);
      return new Map([...sites.keys()].map((id) => [id, sites.pathOf(id)]));
    }),
});
