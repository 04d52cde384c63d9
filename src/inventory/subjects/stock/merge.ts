import Big from "big.js";
import type { StockLevel } from "../../../store/inventory-tables.js";
import { reconciled } from "../../kernel/merging.js";
import type { Merge } from "../../kernel/table.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { type NewMovement, orderMovement, recordMovements } from "./ledger.js";
import { emptyLevel, isMaximumTooLow, SETTINGS, shownSetting } from "./levels.js";

function settingsAfter(merge: Merge, kept: StockLevel, old: StockLevel, site: string): Partial<StockLevel> {
  const taken = reconciled<"stock">(merge, [kept, old], SETTINGS, site, shownSetting);
  if (!isMaximumTooLow({ ...kept, ...taken })) return taken;
  // One's minimum does not go with the other's maximum.
  const column = taken.maximum ? "maximum" : "minimum";
  merge.overrule(column, site, null, shownSetting(column, old[column]));
  return { ...taken, [column]: null };
}

/** Quantities add up, site by site. */
export async function mergeStock(work: UnitOfWork, merge: Merge): Promise<void> {
  const [ownLevels, levels] = [await work.owned("stock", [merge.kept.id]), await work.owned("stock", [merge.old.id])];
  const sites = await work.entities(levels.map(({ siteId }) => siteId));
  for (const old of levels) {
    const { siteId } = old;
    const place = { ownerId: merge.kept.id, siteId };
    const stored = ownLevels.find((level) => level.siteId === siteId);
    const kept = stored ?? emptyLevel(place);
    const onOrder = old.onOrder === null ? kept.onOrder : new Big(old.onOrder).plus(kept.onOrder ?? 0).toFixed();
    const passing: NewMovement[] = [
      { ownerId: old.ownerId, siteId, kind: "merge", delta: new Big(old.quantity).neg().toFixed() },
      { ...place, kind: "merge", delta: old.quantity },
    ];
    await recordMovements(work, old.onOrder === null ? passing : [...passing, orderMovement(place, onOrder)]);
    const quantity = new Big(kept.quantity).plus(old.quantity).toFixed();
    const patch = { ...settingsAfter(merge, kept, old, sites.pathOf(siteId)), quantity, onOrder };
    await (stored ? work.update("stock", stored, patch) : work.insert("stock", { ...kept, ...patch }));
  }
  await work.remove("stock", levels);
}
