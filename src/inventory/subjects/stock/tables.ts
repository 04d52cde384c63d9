import Big from "big.js";
import { quantityValue, readDecimal } from "../../../core/decimal.js";
import type { Entity, StockLevel } from "../../../store/inventory-tables.js";
import { editsOf, rowOf, survivors } from "../../kernel/edits.js";
import { isPart, mention, PART_KINDS } from "../../kernel/kinds.js";
import { BrokenRule } from "../../kernel/rules.js";
import type { Rule, TableDescription } from "../../kernel/table.js";
import { PLAIN_UNDO } from "../../kernel/table.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import type { Place } from "./ledger.js";
import { countMovement, placeKey, recordMovements } from "./ledger.js";
import { settleStock, withoutQuantity } from "./undo.js";

export const isBelowMinimum = ({ quantity, minimum }: StockLevel) => minimum !== null && new Big(quantity).lt(minimum);

const levelsAreInRange: Rule = async (work, edits) => {
  for (const { before, after } of editsOf(edits, "stock")) {
    if (!after || after.quantity === before?.quantity) continue;
    if (after.quantity.startsWith("-")) {
      const message = `Only ${before?.quantity ?? 0} are left in stock, and taking the movement back would leave ${after.quantity}.`;
      throw new BrokenRule(message, [after], ["quantity"]);
    }
    const problem = after.quantity.length > 9 && readDecimal(after.quantity);
    if (typeof problem !== "string") continue;
    const item = (await work.entities([after.ownerId])).at(after.ownerId);
    throw new BrokenRule(`The stock of ${mention(item)} ${problem}.`, [after], ["quantity"]);
  }
};

/** No call can bring this about, so it is a fault of ours and not a conflict. */
const levelsFollowTheLedger: Rule = async (_work, edits) => {
  const gaps = new Map<string, Big>();
  const add = (place: Place, amount: Big) => gaps.set(placeKey(place), amount.plus(gaps.get(placeKey(place)) ?? 0));
  for (const edit of editsOf(edits, "stock"))
    add(rowOf(edit), new Big(edit.before?.quantity ?? 0).minus(edit.after?.quantity ?? 0));
  for (const movement of survivors(edits, "movements")) add(movement, new Big(movement.delta));
  for (const [place, gap] of gaps)
    if (!gap.eq(0)) throw new Error(`The level of ${place} is ${gap} off its movements.`);
};

async function closeLevels(work: UnitOfWork, entity: Entity): Promise<void> {
  // An empty shelf is no use of a site.
  if (entity.kind === "site")
    await work.remove(
      "stock",
      await work.from("stock").where("siteId", "=", entity.id).where("quantity", "=", "0").execute(),
    );
  if (!isPart(entity.kind)) return;
  const held = (await work.owned("stock", [entity.id])).filter(({ quantity }) => quantity !== "0");
  await recordMovements(
    work,
    held.map((level) => countMovement(level, "0", entity.prix)),
  );
}

const shown = (column: string, value: unknown) =>
  column !== "bin" && typeof value === "string" ? quantityValue(value) : value;

export const STOCK: TableDescription<"stock"> = {
  noun: "stock level",
  columns: { siteId: { pointsAt: ["site"], follows: false }, quantity: "sum", bin: "data", minimum: "data" },
  derive: (level) => ({ belowMinimum: isBelowMinimum(level) ? 1 : 0 }),
  owners: PART_KINDS,
  isLedger: false,
  role: "annotating",
  siteOf: ({ siteId }) => siteId,
  rules: {
    faultOf: () => undefined,
    onePerOwner: { what: "stock level on one site", keyOf: ({ siteId }) => siteId },
    across: [levelsAreInRange, levelsFollowTheLedger],
  },
  diff: (edit, words) => words.line("stock", words.nameOf(rowOf(edit).siteId), ["quantity", "bin", "minimum"], shown),
  undo: { ...PLAIN_UNDO, adapt: withoutQuantity, settle: settleStock },
  toolFor: () => "adjust_stock",
  search: null,
  clone: null,
  export: {
    as: "lines",
    cellsOf: ([level], known) =>
      level ? { site: known.at(level.siteId).name, stock: level.quantity, bin: level.bin, minimum: level.minimum } : {},
  },
  beforeDelete: closeLevels,
};

export const MOVEMENTS: TableDescription<"movements"> = {
  noun: "stock movement",
  columns: {
    siteId: { pointsAt: ["site"], follows: false },
    seq: "stamp",
    changeId: "stamp",
    at: "time",
    kind: "data",
    origin: "data",
    delta: "data",
    counted: "data",
    unitPrice: "data",
    machineId: { pointsAt: ["machine"], follows: false },
    note: "data",
    reversesId: "data",
  },
  derive: () => ({}),
  owners: PART_KINDS,
  isLedger: true,
  role: "annotating",
  siteOf: ({ siteId }) => siteId,
  rules: { faultOf: () => undefined, onePerOwner: null, across: [] },
  // History shows a movement by what it did to its level, and undo settles it with that level.
  diff: () => [],
  undo: PLAIN_UNDO,
  toolFor: () => "adjust_stock",
  search: null,
  clone: null,
  export: null,
  beforeDelete: null,
};
