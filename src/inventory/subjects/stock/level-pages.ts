// One page of the levels that a query matches.

import { sql } from "kysely";
import { sortKeyOf } from "../../../core/natural-order.js";
import { offsetOf, type Paging, sliceOf } from "../../../core/paging.js";
import { compareText, fold } from "../../../core/text.js";
import { PART_KINDS } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { binsIn } from "../../search/words.js";
import type { LevelQuery } from "./level-query.js";
import type { ListedLevel } from "./views.js";

const COLUMNS = sql`level.id, level."ownerId", level."siteId", level.quantity, level.bin, level.minimum, level.maximum,
  level."onOrder", level.shortfall`;

/** Past this, to follow the index of names until a page is full costs less than to sort every match. */
const MOST_SORTED = 2000;

/** The index has names by kind, so this gives the first of each kind. */
function firstByName({ tenantId }: Reader, { where }: LevelQuery, count: number) {
  const firsts = PART_KINDS.map(
    (kind) => sql`select * from (
      select ${COLUMNS}, part."sortKey" from entities as part cross join stock as level
      where part."tenantId" = ${tenantId} and part.kind = ${kind} and level."ownerId" = part.id and ${where}
      order by part."sortKey", part.id, level."siteId" limit ${count}) as ${sql.id(kind)}`,
  );
  return sql.join(firsts, sql` union all `);
}

async function pageByName(reader: Reader, query: LevelQuery, total: number, paging: Paging) {
  const offset = offsetOf(paging);
  const matches =
    total > MOST_SORTED && !query.isPast
      ? firstByName(reader, query, offset + paging.limit)
      : sql`select ${COLUMNS}, part."sortKey" from ${query.from} where ${query.where}`;
  const { rows } = await sql<ListedLevel>`select ${COLUMNS} from (${matches}) as level
    order by "sortKey" nulls last, "ownerId", "siteId" limit ${paging.limit} offset ${offset}`.execute(reader.db);
  return rows;
}

/** As one walks along the shelves: A-2 comes before A-10. */
async function pageByBin(
  { db }: Reader,
  { from, where }: LevelQuery,
  asked: string,
  paging: Paging,
): Promise<ListedLevel[]> {
  const { rows } = await sql<ListedLevel>`select ${COLUMNS} from ${from} where ${where}`.execute(db);
  const prefixes = binsIn(fold(asked));
  const binAsked = ({ bin }: ListedLevel) =>
    binsIn(fold(bin ?? "")).find((own) => prefixes.length === 0 || prefixes.some((prefix) => own.startsWith(prefix)));
  const keyed = rows.map((level) => {
    const bin = binAsked(level);
    // Those that have no bin come last.
    return { level, key: `${bin ? `0${sortKeyOf(bin)}` : "1"} ${level.ownerId} ${level.siteId}` };
  });
  return sliceOf(
    keyed.sort((a, b) => compareText(a.key, b.key)),
    paging,
  ).map(({ level }) => level);
}

/** By shelf when that or a bin was asked for, and otherwise by name. `total` is how many levels match. */
export const pageOfLevels = (
  reader: Reader,
  query: LevelQuery,
  total: number,
  asked: Paging & { bin?: string; byBin?: boolean },
) =>
  asked.bin || asked.byBin ? pageByBin(reader, query, asked.bin ?? "", asked) : pageByName(reader, query, total, asked);
