import Big from "big.js";
import { LONGEST_LINE } from "../../../core/inputs.js";
import { distinct, groupBy, listed } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import type { StockLevel } from "../../../store/inventory-tables.js";
import { binsIn } from "../../search/words.js";
import type { SheetRow } from "../../sheets/rows.js";
import { isMaximumTooLow } from "../../subjects/stock/levels.js";
import { agreed, byFormerRecord, differencesLeftOut, type SomeRows } from "./agreeing.js";
import type { Planning } from "./planning.js";

export type PlannedLevel = Pick<StockLevel, "siteId"> &
  Partial<Record<"quantity" | "bin" | "minimum" | "maximum" | "onOrder", string>>;

const sumOf = (amounts: (string | undefined)[]) => {
  const given = amounts.filter((amount) => amount !== undefined);
  return given.length > 1 ? given.reduce((sum, each) => sum.plus(each), new Big(0)).toFixed() : given[0];
};

/** Rows of one part on one site are heaps to add up if they are in other bins or lots, and otherwise repeat each other. */
function heapsOf(planning: Planning, rows: SomeRows): SheetRow[][] {
  if (rows.length === 1) return [rows];
  const isPartsList = planning.to.as === "bom";
  const [lot] = isPartsList ? [] : differencesLeftOut(rows);
  const isInSeveralBins = new Set(rows.flatMap(({ bin }) => (bin ? fold(bin) : []))).size > 1;
  const keyOf = ({ bin, leftOut }: SheetRow) =>
    fold(`${isInSeveralBins ? bin : ""}\n${lot ? JSON.stringify(leftOut) : ""}`);
  const heaps = [...groupBy(rows, keyOf).values()];
  const numbers = (some: SheetRow[]) => listed(some.map(({ row }) => String(row)));
  const apart = isInSeveralBins ? "their bin" : quote(lot ?? "");
  if (heaps.length > 1)
    planning.warnings.push(
      `Rows ${numbers(rows)} are one part on one site, and differ in ${apart}: their stock adds up.`,
    );
  for (const heap of isPartsList ? [] : heaps.filter(({ length }) => length > 1))
    planning.warnings.push(`Rows ${numbers(heap)} are the same record, and count once.`);
  return heaps;
}

function levelOf(planning: Planning, siteId: string, rows: SheetRow[], stored: StockLevel | undefined): PlannedLevel {
  const records = byFormerRecord(planning, rows);
  const heaps = records.flatMap((own) => heapsOf(planning, own));
  const firstOf = (read: (own: SomeRows) => string | undefined) => records.map(read).find((said) => said !== undefined);
  const binsOf = (own: SomeRows) => {
    const bins = distinct(own.map(({ bin }) => bin));
    return bins.length > 1
      ? [...new Map(bins.flatMap(binsIn).map((bin) => [fold(bin), bin])).values()].join(", ")
      : bins[0];
  };
  const level: PlannedLevel = {
    siteId,
    quantity: sumOf(heaps.map((heap) => agreed(planning, heap, "stock"))),
    bin: firstOf(binsOf),
    minimum: firstOf((own) => agreed(planning, own, "minimum")),
    maximum: firstOf((own) => agreed(planning, own, "maximum")),
    onOrder: sumOf(records.map((own) => agreed(planning, own, "onOrder"))),
  };
  // Maintenance systems write 0 where there is no maximum.
  if (level.maximum === "0" && stored?.maximum !== "0") level.maximum = undefined;

  const [minimum, maximum] = [level.minimum ?? stored?.minimum ?? null, level.maximum ?? stored?.maximum ?? null];
  for (const row of isMaximumTooLow({ minimum, maximum }) ? rows : []) {
    const field = level.maximum === undefined ? "minimum" : "maximum";
    planning.refuse(
      row,
      field,
      row[field],
      "BAD_CELL",
      `leaves a maximum of ${maximum} under a minimum of ${minimum}. Change one of them`,
    );
  }
  for (const row of (level.bin?.length ?? 0) > LONGEST_LINE ? rows : [])
    planning.refuse(
      row,
      "bin",
      row.bin,
      "BAD_CELL",
      `makes, with this part's other bins, over ${LONGEST_LINE} characters. List fewer`,
    );
  return level;
}

const speaksOfStock = ({ stock, bin, minimum, maximum, onOrder }: SheetRow) =>
  (stock ?? bin ?? minimum ?? maximum ?? onOrder) !== undefined;

export function levelsOf(planning: Planning, rows: SheetRow[], present: StockLevel[]): PlannedLevel[] {
  const stocked = rows.filter(speaksOfStock);
  if (stocked.length === 0) return [];
  const usual = present.length === 1 ? present[0]?.siteId : undefined;
  // A row with no site is refused, so its level is never written.
  const bySite = groupBy(stocked, (row) => planning.siteIdFor(row, "stock", usual) ?? "");
  return [...bySite].map(([siteId, some]) =>
    levelOf(
      planning,
      siteId,
      some,
      present.find((level) => level.siteId === siteId),
    ),
  );
}
