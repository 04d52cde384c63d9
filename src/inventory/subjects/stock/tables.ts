import Big from "big.js";
import { quantityValue, readDecimal } from "../../../core/decimal.js";
import { because } from "../../../core/errors.js";
import { listed } from "../../../core/lists.js";
import type { Entity, Movement } from "../../../store/inventory-tables.js";
import { type Edit, editsOf, rowOf } from "../../kernel/edits.js";
import { type DiffWords, difference } from "../../kernel/history/diff.js";
import { isPart, mention, PART_KINDS } from "../../kernel/kinds.js";
import { BrokenRule } from "../../kernel/rules.js";
import type { Rule, TableDescription } from "../../kernel/table.js";
import { PLAIN_UNDO } from "../../kernel/table.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import type { Place } from "./ledger.js";
import { countMovement, placeKey, recordMovements } from "./ledger.js";
import { binKeyOf, isBelowMinimum, isMaximumTooLow, SETTINGS, shortfallOf, shownSetting } from "./levels.js";
import { mergeStock } from "./merge.js";
import { settingsOnly, settleStock } from "./undo.js";

const levelsAreInRange: Rule = async (work, edits) => {
  for (const { before, after } of editsOf(edits, "stock")) {
    if (!after || after.quantity === before?.quantity) continue;
    if (after.quantity.startsWith("-")) {
      const message = `Only ${before?.quantity ?? 0} are left in stock, and this would leave ${after.quantity}. Undo what was withdrawn too, or count the stock.`;
      throw because(new BrokenRule(message, [after], ["quantity"]), { code: "STOCK_WOULD_BE_NEGATIVE" });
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
  for (const { before, after } of editsOf(edits, "movements")) if (after && !before) add(after, new Big(after.delta));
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
  if (held.length === 0) return;
  const sites = await work.entities(held.map(({ siteId }) => siteId));
  const lost = listed(held.map(({ quantity, siteId }) => `${quantity} at ${sites.pathOf(siteId)}`));
  work.warnings.push(
    work.warning(
      `The stock of ${mention(entity)} is written off: ${lost}. If it is a duplicate, undo this and use merge_records.`,
      { code: "WRITTEN_OFF", item: entity.name },
    ),
  );
}

export const STOCK: TableDescription<"stock"> = {
  noun: "stock level",
  columns: {
    siteId: { pointsAt: ["site"], follows: false },
    quantity: "sum",
    onOrder: "sum",
    bin: "data",
    minimum: "data",
    maximum: "data",
  },
  derive: (level) => ({
    belowMinimum: isBelowMinimum(level) ? 1 : 0,
    shortfall: shortfallOf(level),
    binKey: level.bin && binKeyOf(level.bin),
  }),
  owners: PART_KINDS,
  isLedger: false,
  role: "annotating",
  siteOf: ({ siteId }) => siteId,
  rules: {
    faultOf: (level, known) =>
      isMaximumTooLow(level)
        ? `The ${mention(known.at(level.ownerId))} would have a maximum of ${level.maximum}, under its minimum of ${level.minimum}. Change both.`
        : undefined,
    onePerOwner: { what: "stock level on one site", keyOf: ({ siteId }) => siteId },
    across: [levelsAreInRange, levelsFollowTheLedger],
  },
  diff: (edit, words) =>
    words.line("stock", words.nameOf(rowOf(edit).siteId), ["quantity", ...SETTINGS, "onOrder"], shownSetting),
  undo: { ...PLAIN_UNDO, adapt: settingsOnly, settle: settleStock },
  toolFor: () => "adjust_stock",
  search: { bins: ["bin"], stockedAt: ["siteId"] },
  clone: null,
  merge: mergeStock,
  export: {
    as: "lines",
    cellsOf: ([level], known) =>
      level
        ? {
            site: known.pathOf(level.siteId),
            stock: level.quantity,
            bin: level.bin,
            minimum: level.minimum,
            maximum: level.maximum,
            onOrder: level.onOrder,
          }
        : {},
  },
  beforeDelete: closeLevels,
};

const AMOUNTS = ["delta", "counted", "ordered"];
const SHOWN_OF_A_MOVEMENT = ["kind", ...AMOUNTS, "at", "unitPrice", "machineId", "constructeurId", "note"];

const shownAmount = (column: string, value: unknown) =>
  AMOUNTS.includes(column) && typeof value === "string" ? quantityValue(value) : value;

/** A movement never changes, but for being undone or brought back. */
function movementLine(edit: Edit<"movements">, words: DiffWords) {
  const { before, after } = edit;
  const site = words.nameOf(rowOf(edit).siteId);
  if (!before || !after || before.isVoid === after.isVoid)
    return words.line("movement", site, SHOWN_OF_A_MOVEMENT, shownAmount);
  const side = ({ kind, delta, isVoid }: Movement) => ({ kind, delta: quantityValue(delta), isUndone: isVoid === 1 });
  return difference("movement", site, side(before), side(after));
}

export const MOVEMENTS: TableDescription<"movements"> = {
  noun: "stock movement",
  columns: {
    siteId: { pointsAt: ["site"], follows: false },
    seq: "stamp",
    changeId: "stamp",
    at: "time",
    kind: "data",
    origin: "initial",
    isVoid: "data",
    delta: "data",
    counted: "data",
    ordered: "data",
    unitPrice: "data",
    constructeurId: { pointsAt: ["constructeur"], follows: false },
    machineId: { pointsAt: ["machine"], follows: false },
    interventionId: "data",
    note: "data",
    reversesId: "data",
    offsetsId: "data",
  },
  derive: () => ({}),
  owners: PART_KINDS,
  isLedger: true,
  role: "annotating",
  siteOf: ({ siteId }) => siteId,
  rules: { faultOf: () => undefined, onePerOwner: null, across: [] },
  // Only a proposal shows this. History has a movement by what it did to its level, and undo settles it with that level.
  diff: movementLine,
  undo: PLAIN_UNDO,
  toolFor: () => "adjust_stock",
  search: null,
  clone: null,
  // They stay as they are, and lists show them under the kept record.
  merge: null,
  export: null,
  beforeDelete: null,
};
