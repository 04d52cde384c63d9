import { because } from "../../../core/errors.js";
import { listed } from "../../../core/lists.js";
import { forKeys } from "../../../store/bulk.js";
import { changesAny, createdIn, editsOf, survivors } from "../../kernel/edits.js";
import { mention } from "../../kernel/kinds.js";
import { MOST_SITE_LEVELS, type Reader } from "../../kernel/reader.js";
import { BrokenRule } from "../../kernel/rules.js";
import type { Rule } from "../../kernel/table.js";

async function levelsBeneath(reader: Reader, siteId: string): Promise<number> {
  const ids = reader.from("entities").clearSelect().select("id");
  let level = [siteId];
  for (let depth = 0; depth < MOST_SITE_LEVELS; depth++) {
    level = (await forKeys(level, (some) => ids.where("parentId", "in", some).execute())).map(({ id }) => id);
    if (level.length === 0) return depth;
  }
  return MOST_SITE_LEVELS;
}

export const sitesMakeATree: Rule = async (work, edits) => {
  const moved = editsOf(edits, "entities").filter((edit) => edit.after?.parentId && changesAny(edit, ["parentId"]));
  const sites = survivors(moved, "entities");
  const known = await work.withPaths(sites);
  const created = createdIn(edits);
  for (const site of sites) {
    const lineage = known.lineage(site.id);
    const again = lineage.findIndex(({ id }, index) => index > 0 && id === site.id);
    if (again > 0) {
      const cycle = lineage.slice(0, again + 1);
      const path = cycle.map(({ name }) => name);
      const message = `No site may lie in itself, and this makes a cycle: ${listed(path, path.length, " in ")}. Move the inner one out first.`;
      throw because(new BrokenRule(message, cycle, ["parentId"]), { code: "CYCLE", path, argument: "parentId" });
    }
    const beneath = created.has(site.id) ? 0 : await levelsBeneath(work, site.id);
    if (lineage.length + beneath > MOST_SITE_LEVELS)
      throw because(
        new BrokenRule(`Sites nest ${MOST_SITE_LEVELS} deep at most. Put ${mention(site)} higher up.`, lineage, [
          "parentId",
        ]),
        { code: "TOO_DEEP", limit: MOST_SITE_LEVELS, argument: "parentId" },
      );
  }
};
