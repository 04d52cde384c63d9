import { quantityValue } from "../../../core/decimal.js";
import { invalid } from "../../../core/errors.js";
import type { Entity, StockLevel } from "../../../store/inventory-tables.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { enter, type StockEntry } from "./entering.js";
import { orderMovement, recordMovements, valueOfMovement } from "./ledger.js";
import { emptyLevel, isMaximumTooLow } from "./levels.js";
import { levelView, orderingView } from "./views.js";

export type Settings = Partial<Pick<StockLevel, "bin" | "minimum" | "maximum" | "onOrder">>;

/** Moves one level, if there is an entry, and stores it with its settings. */
export async function adjustLevel(
  work: UnitOfWork,
  item: Entity,
  siteId: string,
  entry: StockEntry | undefined,
  settings: Settings,
) {
  const stored = (await work.owned("stock", [item.id])).find((level) => level.siteId === siteId);
  const before = stored ?? emptyLevel({ ownerId: item.id, siteId });
  const entered = entry && (await enter(work, item, before, entry));
  const { quantity, onOrder } = entered ?? before;
  if (settings.onOrder !== undefined) await recordMovements(work, [orderMovement(before, settings.onOrder)]);

  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  const after: StockLevel = { ...before, quantity, onOrder, ...Object.fromEntries(given) };
  if (isMaximumTooLow(after))
    throw invalid(
      `maximum ${after.maximum} would be under minimum ${after.minimum}: raise the one, or lower the other`,
      { code: "MAXIMUM_UNDER_MINIMUM", argument: "maximum" },
    );
  const level = await (stored ? work.update("stock", stored, after) : work.insert("stock", after));
  const known = await work.entities([siteId]);
  const moved = { delta: entered?.movement.delta ?? "0", unitPrice: entry?.unitPrice ?? item.prix };
  return {
    view: {
      ...levelView(level, known),
      ...orderingView(level),
      delta: quantityValue(moved.delta),
      value: valueOfMovement(moved),
    },
    warnings: entered?.warning ? [entered.warning] : [],
  };
}
