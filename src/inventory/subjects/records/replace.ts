import { z } from "zod";
import { invalid } from "../../../core/errors.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { mention, PART_KINDS } from "../../kernel/kinds.js";
import { machinesAffected } from "../../kernel/summary.js";
import { writeTool } from "../../kernel/tool.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { findAmong, recordId } from "../../search/find.js";
import { supplyKey } from "../suppliers/supplies.js";

async function replaceItem(work: UnitOfWork, old: Entity, next: Entity): Promise<number> {
  const lines = await work.rows("lines", "itemId", [old.id]);
  for (const line of lines) await work.update("lines", line, { itemId: next.id });
  return lines.length;
}

async function replaceConstructeur(work: UnitOfWork, old: Entity, next: Entity): Promise<number> {
  const supplies = await work.rows("supplies", "constructeurId", [old.id]);
  const existing = new Set(
    (await work.rows("supplies", "constructeurId", [next.id])).map((row) => row.ownerId + supplyKey(row)),
  );
  for (const supply of supplies) {
    if (existing.has(supply.ownerId + supplyKey({ ...supply, constructeurId: next.id })))
      await work.remove("supplies", [supply]);
    else await work.update("supplies", supply, { constructeurId: next.id });
  }
  for (const item of (await work.entities(supplies.map(({ ownerId }) => ownerId))).values()) await work.touch(item);
  return supplies.length;
}

export const replaceRecord = writeTool({
  name: "replace_record",
  description:
    "Points every use of a composant, piece, product or constructeur at another: an obsolete part, a duplicate maker. The old record and its stock stay.",
  idempotent: true,
  input: z.strictObject({ recordId, replacementId: recordId, dryRun: z.boolean().optional() }),
  isDryRun: ({ dryRun = false }) => dryRun,
  async run(args, work) {
    const old = await findAmong(work, [...PART_KINDS, "constructeur"], args.recordId, "recordId");
    const next = await findAmong(work, [old.kind], args.replacementId, "replacementId");
    if (next.id === old.id) throw invalid(`recordId and replacementId are both ${mention(old)}`);
    const replaced = await (old.kind === "constructeur" ? replaceConstructeur : replaceItem)(work, old, next);
    return { id: next.id, replaced, machines: await machinesAffected(work) };
  },
});
