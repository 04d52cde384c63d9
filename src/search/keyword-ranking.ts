import { type Kysely, sql } from "kysely";
import type { PassageTables } from "../store/passage-file.js";

const TITLE_WEIGHT = sql.lit(3);
const HEADING_WEIGHT = sql.lit(2);
const SOURCES_CONSIDERED = 200;
const PASSAGES_CONSIDERED = 400;

export async function isIndexed(db: Kysely<PassageTables>, term: string): Promise<boolean> {
  const { rows } = await sql`select 1 from "sourceTerms" where "sourceTerms" match ${`"${term}"`} limit 1`.execute(db);
  return rows.length > 0;
}

/** The passages that have a term, or undefined when there are more than `most`. */
export async function passagesWith(db: Kysely<PassageTables>, term: string, most: number, sourceIds?: number[]) {
  const among = sourceIds ? sql`and "sourceId" in (select value from json_each(${JSON.stringify(sourceIds)}))` : sql``;
  const { rows } = await sql<{ id: number }>`
    select passages.id from "passageTerms" cross join passages on passages.id = "passageTerms".rowid
    where "passageTerms" match ${`"${term}"`} ${among} limit ${most + 1}`.execute(db);
  return rows.length > most ? undefined : new Set(rows.map(({ id }) => id));
}

export interface Candidate {
  id: number;
  sourceId: number;
  score: number;
}

/** Ranks passages by their own BM25 plus that of their page. Terms are OR-ed: a question never has all its words in the answer. */
export async function rankByKeyword(
  db: Kysely<PassageTables>,
  terms: string[],
  sourceIds?: number[],
): Promise<Candidate[]> {
  if (terms.length === 0) return [];
  // Terms hold only letters and digits, so quoting them is all that FTS5's syntax needs.
  const match = terms.map((term) => `"${term}"`).join(" OR ");
  const among = sourceIds ? sql`and +rowid in (select value from json_each(${JSON.stringify(sourceIds)}))` : sql``;
  const { rows } = await sql<Candidate>`
    with best as materialized (
      select rowid as id, -bm25("sourceTerms", ${TITLE_WEIGHT}, 1) as score
      from "sourceTerms" where "sourceTerms" match ${match} ${among}
      order by score desc limit ${SOURCES_CONSIDERED})
    select passages.id, passages."sourceId", best.score - bm25("passageTerms", ${HEADING_WEIGHT}, 1) as score
    from "passageTerms"
    cross join passages on passages.id = "passageTerms".rowid
    cross join best on best.id = passages."sourceId"
    where "passageTerms" match ${match}
    order by score desc, passages.id limit ${PASSAGES_CONSIDERED}`.execute(db);
  const top = rows[0]?.score ?? 1;
  return rows.map((row) => ({ ...row, score: row.score / top }));
}
