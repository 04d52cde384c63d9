import Big from "big.js";
import { sql } from "kysely";
import { z } from "zod";
import { priceText, quantityValue } from "../../../core/decimal.js";
import { moment, refuseBackwardRange } from "../../../core/inputs.js";
import { distinct, filled, keysOf } from "../../../core/lists.js";
import { offsetOf, pageOf, pagingInput, sliceOf } from "../../../core/paging.js";
import { sentences } from "../../../core/text.js";
import { isOneOf } from "../../../store/bulk.js";
import { engineOf } from "../../../store/database.js";
import { exactSum, exactSumOfProducts, readSum } from "../../../store/exact-sql.js";
import type { Movement } from "../../../store/inventory-tables.js";
import { changesById } from "../../kernel/history/changes.js";
import { PART_KINDS } from "../../kernel/kinds.js";
import type { Query, Reader } from "../../kernel/reader.js";
import { inOrderOfKey, largestFirst, rekeyed, type Tally, totalOf } from "../../kernel/tallies.js";
import { readTool } from "../../kernel/tool.js";
import { recordId } from "../../search/find.js";
import type { LastKnown } from "../../search/former.js";
import { findPastIds, findPastSiteIds, lastKnown, withReference } from "../../search/former.js";
import { twinFirmNotice } from "../suppliers/twins.js";
import { ledgerNotice, valueOfMovement } from "./ledger.js";

const KEYS = {
  item: sql`"ownerId"`,
  machine: sql`"machineId"`,
  site: sql`"siteId"`,
  constructeur: sql`"constructeurId"`,
  month: sql`substr(at, 1, 7)`,
};
const SUMS = ["value", "delta", "unpriced"] as const;
type MovementTally = Tally<(typeof SUMS)[number]>;

const input = z.strictObject({
  itemId: recordId.optional(),
  siteId: recordId.optional(),
  machineId: recordId.optional(),
  constructeurId: recordId.optional(),
  kind: z.enum(["withdrawal", "receipt", "return", "transfer", "count", "opening", "reversal"]).optional(),
  since: moment("start").optional(),
  until: moment("end").optional(),
  groupBy: z.enum(keysOf(KEYS)).optional(),
  ...pagingInput,
});
type Arguments = z.output<typeof input>;

/** Also gives the ids that the constructeur asked for has had. */
async function matching(reader: Reader, { itemId, siteId, machineId, constructeurId, kind, since, until }: Arguments) {
  refuseBackwardRange(since, until);
  let query = reader.from("movements");
  if (itemId) query = query.where("ownerId", "in", await findPastIds(reader, PART_KINDS, itemId, "itemId"));
  if (siteId) query = query.where(isOneOf(reader.db, "siteId", await findPastSiteIds(reader, siteId)));
  if (machineId) query = query.where("machineId", "in", await findPastIds(reader, ["machine"], machineId, "machineId"));
  const firmIds = constructeurId ? await findPastIds(reader, ["constructeur"], constructeurId, "constructeurId") : [];
  if (constructeurId) query = query.where("constructeurId", "in", firmIds);
  if (since) query = query.where("at", ">=", since);
  if (until) query = query.where("at", "<=", until);
  query = kind ? query.where("kind", "=", kind) : query.where("kind", "not in", ["merge", "order"]);
  return { query: kind === "reversal" ? query : query.where("isVoid", "=", 0), firmIds };
}

async function talliesOf(
  reader: Reader,
  query: Query<"movements">,
  groupBy: Arguments["groupBy"],
): Promise<MovementTally[]> {
  const engine = engineOf(reader.db);
  const summing = query
    .clearSelect()
    .select([
      sql<string | null>`${groupBy ? KEYS[groupBy] : sql`null`}`.as("key"),
      sql<number>`count(*)`.as("count"),
      sql<number>`count("unitPrice")`.as("priced"),
      sql<string | null>`${exactSumOfProducts(engine, sql`delta`, sql`"unitPrice"`)}`.as("value"),
      sql<string | null>`${exactSum(engine, sql`delta`)}`.as("sum"),
    ]);
  const rows = await (groupBy ? summing.groupBy(sql`1`) : summing).execute();
  const tallies = rows.map(({ key, count, priced, value, sum }) => ({
    key,
    count,
    sums: { value: readSum(value), delta: readSum(sum), unpriced: new Big(count - priced) },
  }));
  if (groupBy !== "item" && groupBy !== "constructeur") return tallies;
  const keptIds = new Map((await reader.from("aliases").execute()).map(({ formerId, ownerId }) => [formerId, ownerId]));
  return keptIds.size === 0 ? tallies : rekeyed(tallies, SUMS, (id) => keptIds.get(id) ?? id);
}

const sumsView = ({ count, sums }: MovementTally) => ({
  count,
  value: priceText(sums.value),
  delta: quantityValue(sums.delta),
  ...(sums.unpriced.gt(0) && { unpriced: sums.unpriced.toNumber() }),
});

type GroupView = { group: string | LastKnown | null } & ReturnType<typeof sumsView>;

async function groupViews(reader: Reader, tallies: MovementTally[], args: Arguments): Promise<GroupView[]> {
  if (args.groupBy === "month")
    return sliceOf(inOrderOfKey(tallies), args).map((tally) => ({ group: tally.key, ...sumsView(tally) }));
  const shown = sliceOf(largestFirst(tallies, "value"), args);
  const known = await lastKnown(
    reader,
    shown.map(({ key }) => key),
  );
  return shown.map((tally) => ({
    group: tally.key === null ? null : withReference(known, tally.key),
    ...sumsView(tally),
  }));
}

async function movementViews(reader: Reader, movements: Movement[]) {
  const ids = movements.flatMap(({ ownerId, siteId, machineId, constructeurId }) => [
    ownerId,
    siteId,
    machineId,
    constructeurId,
  ]);
  const known = await lastKnown(reader, ids);
  const changes = await changesById(reader, distinct(movements.map(({ changeId }) => changeId)));
  return movements.map((movement) => {
    const { id, at, kind, ownerId, machineId, unitPrice, note, changeId, counted, reversesId, offsetsId } = movement;
    return {
      id,
      at,
      kind,
      item: withReference(known, ownerId),
      site: known.brief(movement.siteId),
      delta: quantityValue(movement.delta),
      unitPrice,
      value: valueOfMovement(movement),
      machine: machineId === null ? null : withReference(known, machineId),
      interventionId: movement.interventionId,
      constructeur: known.brief(movement.constructeurId),
      note,
      actor: changes.get(changeId ?? "")?.actorName ?? null,
      changeId,
      ...filled({ counted: counted && quantityValue(counted), reversesId, offsetsId }),
    };
  });
}

export const listMovements = readTool({
  name: "list_movements",
  description:
    "The stock ledger, newest first, with signed totals: what a machine or a site used, what a supplier delivered, the gaps of counts. groupBy gives sums in place of rows. What was undone is left out.",
  input,
  async run(args, reader) {
    const { query, firmIds } = await matching(reader, args);
    const tallies = await talliesOf(reader, query, args.groupBy);
    const totals = sumsView(totalOf(tallies, SUMS));
    // The ledger also names constructeurs that are gone.
    const [firm] = await reader.rows("entities", "id", firmIds);
    const notice = sentences(await ledgerNotice(reader, args.since), await twinFirmNotice(reader, firm?.id));
    const head = { totals, ...filled({ notice }) };
    if (args.groupBy) return { ...head, ...pageOf(await groupViews(reader, tallies, args), tallies.length, args) };
    const rows = await query
      .orderBy("at", "desc")
      .orderBy("seq", "desc")
      .limit(args.limit)
      .offset(offsetOf(args))
      .execute();
    return { ...head, ...pageOf(await movementViews(reader, rows), totals.count, args) };
  },
});
