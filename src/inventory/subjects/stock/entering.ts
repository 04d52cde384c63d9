import Big from "big.js";
import { sql } from "kysely";
import { causeOfNumber, readDecimal } from "../../../core/decimal.js";
import { conflict, invalid, type ToolError } from "../../../core/errors.js";
import { listed, SHOWN } from "../../../core/lists.js";
import type { Entity, StockLevel } from "../../../store/inventory-tables.js";
import { editsOf } from "../../kernel/edits.js";
import { changesOf } from "../../kernel/history/changes.js";
import { historyOf, readEntry } from "../../kernel/history/entries.js";
import { mention } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { availabilityOf } from "./availability.js";
import { enterInThePast } from "./backdating.js";
import { gapTo, type NewMovement, type Place, recordMovements } from "./ledger.js";
import { onOrderAfter } from "./replay.js";

/** A movement as a call gives it. A count's `delta` is worked out here. */
export type StockEntry = Omit<NewMovement, keyof Place>;

interface Entered extends Pick<StockLevel, "quantity" | "onOrder"> {
  movement: NewMovement;
  warning?: string;
}

/** An item's price at a past time. If it had none then, today's is the best there is. */
export async function priceAt(reader: Reader, item: Entity, at: string): Promise<string | null> {
  const changeOfEntry = changesOf(reader).select("at").where("id", "=", sql.ref<string>("history.changeId"));
  const entries = await historyOf(reader)
    .select("edits")
    .where("entityId", "=", item.id)
    .where("edits", "like", '%"entities"%')
    .where(changeOfEntry, ">", at)
    .orderBy("seq")
    .limit(1)
    .execute();
  const [next] = entries.flatMap((entry) => editsOf(readEntry(reader.schema, entry).edits, "entities"));
  return next?.before?.prix ?? item.prix;
}

async function enterNow(work: UnitOfWork, level: StockLevel, given: NewMovement): Promise<Entered> {
  const movement = given.counted ? { ...given, delta: gapTo(given.counted, level.quantity) } : given;
  await recordMovements(work, [movement]);
  const quantity = new Big(level.quantity).plus(movement.delta).toFixed();
  return { movement, quantity, onOrder: onOrderAfter(level.onOrder, movement) };
}

async function tooLittle(
  reader: Reader,
  item: Entity,
  level: StockLevel,
  { movement, quantity }: Entered,
): Promise<ToolError> {
  const { stock, alternatives = [] } = (await availabilityOf(reader, [item], { withAlternatives: () => true }))(
    item.id,
  );
  const shelvesOf = (levels: typeof stock) =>
    levels.flatMap(({ site, quantity }) => (quantity === 0 ? [] : { site: site.path ?? site.name, quantity }));
  const held = (levels: typeof stock) => shelvesOf(levels).map(({ site, quantity }) => `${quantity} at ${site}`);
  const others = stock.filter(({ site }) => site.id !== level.siteId);
  const elsewhere = held(others);
  const instead = alternatives.flatMap((other) =>
    held(other.stock).map((there) => `${mention({ ...other, kind: other.type })}, ${there}`),
  );
  const site = (await reader.entities([level.siteId])).pathOf(level.siteId);
  const problem = movement.counted
    ? `A count of ${movement.counted} then would leave ${quantity} of ${mention(item)} at ${site} now. Check at and count.`
    : `${site} has ${level.quantity} of ${mention(item)}, so ${movement.delta.slice(1)} cannot be ${movement.kind === "transfer" ? "transferred" : "withdrawn"}.`;
  const advice = [
    elsewhere.length > 0 && `Elsewhere: ${listed(elsewhere)}.`,
    instead.length > 0 && `In its place: ${listed(instead, instead.length, "; ")}.`,
  ];
  return conflict([problem, ...advice].filter(Boolean).join(" "), {
    code: "TOO_LITTLE_STOCK",
    item: item.name,
    unit: item.unit,
    here: { site, quantity: level.quantity },
    elsewhere: shelvesOf(others).slice(0, SHOWN),
    argument: movement.counted ? "count" : "delta",
  });
}

/** Writes a movement in the ledger, and gives what its level must become. */
export async function enter(work: UnitOfWork, item: Entity, level: StockLevel, entry: StockEntry): Promise<Entered> {
  const movement = { ...entry, ownerId: level.ownerId, siteId: level.siteId };
  const entered = await (entry.at ? enterInThePast(work, level, movement, entry.at) : enterNow(work, level, movement));
  if (entered.quantity.startsWith("-")) throw await tooLittle(work, item, level, entered);
  const checked = readDecimal(entered.quantity);
  if (typeof checked === "string") throw invalid(`the stock ${checked}`, causeOfNumber(checked));
  return entered;
}
