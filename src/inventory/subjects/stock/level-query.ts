// The SQL behind list_stock. Its rows are `level`, each with its `part`.

import Big from "big.js";
import { type Expression, type RawBuilder, type SqlBool, sql } from "kysely";
import { z } from "zod";
import { invalid } from "../../../core/errors.js";
import { line, moment } from "../../../core/inputs.js";
import { distinct } from "../../../core/lists.js";
import { isOneOf } from "../../../store/bulk.js";
import { engineOf } from "../../../store/database.js";
import { exactSumOfProducts, readSum, roundedUpTo, sumAsDecimal } from "../../../store/exact-sql.js";
import { PART_KINDS } from "../../kernel/kinds.js";
import { contains, type Reader } from "../../kernel/reader.js";
import type { Tally } from "../../kernel/tallies.js";
import { find, findAmong, findSites, recordId } from "../../search/find.js";
import { findPastSiteIds, withFormerIds } from "../../search/former.js";
import { allMatching } from "../../search/search.js";
import { binsIn } from "../../search/words.js";
import { linesBelow } from "../structure/graph.js";
import { isUsualSupply } from "../suppliers/supplies.js";

export const levelFilters = z.strictObject({
  itemId: recordId.optional(),
  siteId: recordId.optional(),
  constructeurId: recordId.optional().describe("The usual supplier"),
  noConstructeur: z.boolean().optional(),
  machineId: recordId.optional(),
  query: line().optional(),
  bin: line().optional().describe("A prefix"),
  belowMinimum: z.boolean().optional(),
  toOrder: z.boolean().optional(),
  onOrder: z.boolean().optional(),
  idleSince: moment("start").optional().describe("No withdrawal since"),
  asOf: moment("end").optional(),
});
export type LevelFilters = z.output<typeof levelFilters>;

export const LEVEL_GROUPS = ["site", "constructeur", "modelType"] as const;
export const LEVEL_SUMS = ["value", "orderValue", "unpriced"] as const;
export type LevelTally = Tally<(typeof LEVEL_SUMS)[number]>;

export interface LevelQuery {
  /** Without its `where`. */
  from: RawBuilder<unknown>;
  where: RawBuilder<unknown>;
  /** How the matches of `query` differ from it, if they do. */
  notice?: string;
  /** Its levels are worked out from the ledger, and may be of parts that are gone. */
  isPast: boolean;
}

const IS_TO_ORDER = sql<SqlBool>`(level.shortfall is not null and part.status is null)`;

/** The levels as they were, with today's settings. What has since been merged counts under the kept part. */
function levelsAt({ db, tenantId }: Reader, asOf: string, itemIds: string[] | undefined) {
  const ownerId = sql`coalesce(aliases."ownerId", moved."ownerId")`;
  return sql`(
    select past.*, stock.id, bin, "binKey", minimum, maximum, "onOrder", shortfall from (
      select moved."tenantId", ${ownerId} as "ownerId", moved."siteId", ${sumAsDecimal(engineOf(db), sql`delta`)} as quantity
      from movements as moved
      left join aliases on aliases."tenantId" = moved."tenantId" and aliases."formerId" = moved."ownerId"
      where moved."tenantId" = ${tenantId} and moved.at <= ${asOf} and "isVoid" = 0 and kind not in ('merge', 'order')
        ${itemIds ? sql`and ${isOneOf(db, "moved.ownerId", itemIds)}` : sql``}
      group by moved."tenantId", ${ownerId}, moved."siteId"
    ) as past
    left join stock on stock."tenantId" = past."tenantId" and stock."ownerId" = past."ownerId" and stock."siteId" = past."siteId"
    where stock.id is not null or past.quantity <> '0')`;
}

function isIdleSince(since: string) {
  const withdrawn = (ownerId: Expression<unknown>) => sql`
    select 1 from movements where movements."tenantId" = level."tenantId" and movements."ownerId" = ${ownerId}
      and movements."siteId" = level."siteId" and at >= ${since} and movements.kind = 'withdrawal' and "isVoid" = 0`;
  return sql<SqlBool>`not exists (${withdrawn(sql`level."ownerId"`)}) and not exists (
    select 1 from aliases where aliases."tenantId" = level."tenantId" and aliases."ownerId" = level."ownerId"
      and exists (${withdrawn(sql`aliases."formerId"`)}))`;
}

function isUsuallyFrom({ tenantId }: Reader, constructeurId: string) {
  return sql<SqlBool>`level."ownerId" in (
    select entry."ownerId" from supplies as entry where entry."tenantId" = ${tenantId}
      and entry."constructeurId" = ${constructeurId} and ${isUsualSupply("entry")})`;
}

const HAS_NO_CONSTRUCTEUR = sql<SqlBool>`not exists (
  select 1 from supplies as entry where entry."tenantId" = level."tenantId" and entry."ownerId" = level."ownerId")`;

const orNot = (isWanted: boolean, condition: Expression<SqlBool>) =>
  isWanted ? condition : sql<SqlBool>`not (${condition})`;

export async function levelQueryOf(reader: Reader, filters: LevelFilters): Promise<LevelQuery> {
  const { db, tenantId } = reader;
  const { itemId, siteId, constructeurId, machineId, query, bin, belowMinimum, toOrder, onOrder, idleSince, asOf } =
    filters;
  if (asOf && (belowMinimum ?? toOrder ?? onOrder) !== undefined)
    throw invalid("belowMinimum, toOrder and onOrder are about today's stock: leave them out with asOf", {
      code: "INVALID",
      argument: "asOf",
    });
  if (constructeurId && filters.noConstructeur) throw invalid("give either constructeurId or noConstructeur");
  const conditions: Expression<SqlBool>[] = [sql`level."tenantId" = ${tenantId}`];
  const isOfItems = (ids: Iterable<string>) => conditions.push(isOneOf(db, "level.ownerId", ids));

  const item = itemId ? await findAmong(reader, PART_KINDS, itemId, "itemId") : undefined;
  if (item) conditions.push(sql`level."ownerId" = ${item.id}`);
  if (siteId) conditions.push(isOneOf(db, "level.siteId", await (asOf ? findPastSiteIds : findSites)(reader, siteId)));
  if (constructeurId) conditions.push(isUsuallyFrom(reader, (await find(reader, "constructeur", constructeurId)).id));
  if (filters.noConstructeur !== undefined) conditions.push(orNot(filters.noConstructeur, HAS_NO_CONSTRUCTEUR));
  if (machineId) {
    const lines = await linesBelow(reader, [(await find(reader, "machine", machineId)).id]);
    isOfItems(distinct(lines.map((each) => each.itemId)));
  }
  const matching = query ? await allMatching(reader, query, PART_KINDS) : undefined;
  if (matching) isOfItems(matching.ids);
  const inBins = binsIn(bin ?? "").map((prefix) => contains("level.binKey", `,${prefix}`));
  if (inBins.length > 0) conditions.push(sql`(${sql.join(inBins, sql` or `)})`);
  if (belowMinimum !== undefined) conditions.push(sql`level."belowMinimum" = ${belowMinimum ? 1 : 0}`);
  if (toOrder !== undefined) conditions.push(orNot(toOrder, IS_TO_ORDER));
  if (onOrder !== undefined) conditions.push(orNot(onOrder, sql`level."onOrder" is not null`));
  if (idleSince) conditions.push(isIdleSince(idleSince));

  const levels = asOf ? levelsAt(reader, asOf, item && (await withFormerIds(reader, [item.id]))) : sql`stock`;
  return {
    from: sql`${levels} as level left join entities as part on part."tenantId" = level."tenantId" and part.id = level."ownerId"`,
    where: sql`${sql.join(conditions, sql` and `)}`,
    notice: matching?.notice,
    isPast: asOf !== undefined,
  };
}

export async function levelTallies(
  { db }: Reader,
  { from, where }: LevelQuery,
  groupBy?: (typeof LEVEL_GROUPS)[number],
) {
  const engine = engineOf(db);
  const keys = {
    site: sql`level."siteId"`,
    constructeur: sql`usual."constructeurId"`,
    modelType: sql`part."modelTypeId"`,
  };
  const suppliedId =
    groupBy === "constructeur" ? sql`level."ownerId"` : sql`case when ${IS_TO_ORDER} then level."ownerId" end`;
  const inPacks = sql`case when usual."packSize" is null then level.shortfall
    else ${roundedUpTo(engine, sql`level.shortfall`, sql`usual."packSize"`)} end`;
  const { rows } = await sql<{
    key: string | null;
    count: number;
    priced: number;
    value: string | null;
    orderValue: string | null;
  }>`
    select ${groupBy ? keys[groupBy] : sql`null`} as key, count(*) as count, count(part.prix) as priced,
      ${exactSumOfProducts(engine, sql`level.quantity`, sql`part.prix`)} as value,
      ${exactSumOfProducts(engine, sql`(case when ${IS_TO_ORDER} then ${inPacks} end)`, sql`coalesce(usual.prix, part.prix)`)} as "orderValue"
    from ${from}
    left join supplies as usual on usual."tenantId" = level."tenantId"
      and usual."ownerId" = ${suppliedId} and ${isUsualSupply("usual")}
    where ${where} ${groupBy ? sql`group by 1` : sql``}`.execute(db);
  return rows.map(
    ({ key, count, priced, value, orderValue }): LevelTally => ({
      key,
      count,
      sums: { value: readSum(value), orderValue: readSum(orderValue), unpriced: new Big(count - priced) },
    }),
  );
}
