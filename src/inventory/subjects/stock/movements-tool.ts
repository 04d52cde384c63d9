import Big from "big.js";
import { sql } from "kysely";
import { z } from "zod";
import { priceText, quantityValue } from "../../../core/decimal.js";
import { filled, keysOf } from "../../../core/lists.js";
import { offsetOf, pageOf, pagingInput, sliceOf } from "../../../core/paging.js";
import { sentences } from "../../../core/text.js";
import { engineOf } from "../../../store/database.js";
import { exactSum, exactSumOfProducts, readSum } from "../../../store/exact-sql.js";
import type { Query, Reader } from "../../kernel/reader.js";
import { inOrderOfKey, largestFirst, rekeyed, type Tally, totalOf } from "../../kernel/tallies.js";
import { readTool } from "../../kernel/tool.js";
import type { LastKnown } from "../../search/former.js";
import { lastKnown, withReference } from "../../search/former.js";
import { twinFirmNotice } from "../suppliers/twins.js";
import { ledgerNotice } from "./ledger.js";
import { matchingMovements, movementFilters, newestFirst } from "./movement-query.js";
import { movementViews } from "./movement-views.js";

const KEYS = {
  item: sql`"ownerId"`,
  machine: sql`"machineId"`,
  site: sql`"siteId"`,
  constructeur: sql`"constructeurId"`,
  month: sql`substr(at, 1, 7)`,
};
const SUMS = ["value", "delta", "unpriced"] as const;
type MovementTally = Tally<(typeof SUMS)[number]>;

const input = movementFilters.extend({
  groupBy: z.enum(keysOf(KEYS)).optional(),
  ...pagingInput,
});
type Arguments = z.output<typeof input>;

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

export const listMovements = readTool({
  name: "list_movements",
  description:
    "The stock ledger, newest first, with signed totals: what a machine or a site used, what a supplier delivered, the gaps of counts. groupBy gives sums in place of rows. What was undone is left out.",
  input,
  async run(args, reader) {
    const { query, firmIds } = await matchingMovements(reader, args);
    const tallies = await talliesOf(reader, query, args.groupBy);
    const totals = sumsView(totalOf(tallies, SUMS));
    // The ledger also names constructeurs that are gone.
    const [firm] = await reader.rows("entities", "id", firmIds);
    const notice = sentences(await ledgerNotice(reader, args.since), await twinFirmNotice(reader, firm?.id));
    const head = { totals, ...filled({ notice }) };
    if (args.groupBy) return { ...head, ...pageOf(await groupViews(reader, tallies, args), tallies.length, args) };
    const rows = await newestFirst(query).limit(args.limit).offset(offsetOf(args)).execute();
    return { ...head, ...pageOf(await movementViews(reader, rows), totals.count, args) };
  },
});
