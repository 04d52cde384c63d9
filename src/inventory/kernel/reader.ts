import { type Kysely, type SelectQueryBuilder, sql } from "kysely";
import { gone } from "../../core/errors.js";
import { byId, distinct, groupBy } from "../../core/lists.js";
import { sortedByName, sortKeyOf } from "../../core/natural-order.js";
import { offsetOf, type Paging } from "../../core/paging.js";
import { clip, compareText, fold } from "../../core/text.js";
import type { Channel } from "../../core/tool.js";
import { forKeys } from "../../store/bulk.js";
import type { Entity, Rows } from "../../store/inventory-tables.js";
import { prepared } from "../../store/prepared.js";
import type { RecordTables } from "../../store/tables.js";
import type { AnyRow, ColumnOf, OwnedTable, TableName } from "./edits.js";
import { cell } from "./edits.js";
import type { Schema } from "./schema.js";

export type Query<T extends TableName> = SelectQueryBuilder<RecordTables, T, Rows[T]>;

export interface Brief {
  id: string;
  name: string;
  /** For a site that lies in another, and so may have namesakes. */
  path?: string;
}

/** An argument that named a record loosely. */
export interface Understood extends Brief {
  given: string;
}

export const PATH_SEPARATOR = " / ";

export const MOST_SITE_LEVELS = 20;

/** Records by id, for rows whose pointers the database guarantees. */
export class Entities extends Map<string, Entity> {
  /** The sites that those among these records lie in. */
  readonly above = new Map<string, Entity>();

  at(id: string): Entity {
    const entity = this.get(id);
    if (!entity) throw new Error(`A row points at ${id}, which does not exist.`);
    return entity;
  }

  byName(ids: string[]): string[] {
    return sortedByName(ids.map((id) => this.at(id))).map(({ id }) => id);
  }

  /** A site, then those that it lies in. It ends even while a change is on its way to a refused cycle. */
  lineage(id: string): Entity[] {
    const sites = [this.at(id)];
    for (let parent = this.above.get(sites[0]?.parentId ?? ""); parent; parent = this.above.get(parent.parentId ?? ""))
      if (sites.push(parent) > MOST_SITE_LEVELS) break;
    return sites;
  }

  /** For any other record than a nested site, its name. */
  pathOf(id: string): string {
    const { name, parentId } = this.at(id);
    if (parentId === null) return name;
    return this.lineage(id)
      .map((site) => site.name)
      .reverse()
      .join(PATH_SEPARATOR);
  }

  /** How a reply shows a related record. */
  brief(id: string): Brief;
  brief(id: string | null): Brief | null;
  brief(id: string | null): Brief | null {
    if (id === null) return null;
    const { name, parentId } = this.at(id);
    return parentId === null ? { id, name } : { id, name, path: this.pathOf(id) };
  }

  /** The same, where it could be of several kinds. */
  typed(id: string) {
    return { type: this.at(id).kind, ...this.brief(id) };
  }
}

/** One tenant's view of the inventory. Every query starts here, so none can forget the tenant. */
export class Reader {
  readonly db: Kysely<RecordTables>;
  readonly tenantId: string;
  readonly schema: Schema;
  readonly channel: Channel;
  /** A write must be surer of what a loose name means than a read. */
  readonly isWriting: boolean = false;
  readonly #understood = new Map<string, Understood>();

  constructor(db: Kysely<RecordTables>, tenantId: string, schema: Schema, channel: Channel = {}) {
    this.db = db;
    this.tenantId = tenantId;
    this.schema = schema;
    this.channel = channel;
  }

  understand(given: string, record: Brief): void {
    this.#understood.set(`${record.id} ${given}`, { given, ...record });
  }

  /** What a reply says of the arguments that were not exact. */
  get understood(): { understood?: Understood[] } {
    return this.#understood.size > 0 ? { understood: [...this.#understood.values()] } : {};
  }

  /** The records that the search index does not yet know as they are. */
  unindexedIds(): string[] {
    return [];
  }

  from<T extends TableName>(table: T): Query<T> {
    // Kysely cannot type a query on a table that is not yet known, so one stands in for all.
    const query = this.db.selectFrom(table as "entities").where("tenantId", "=", this.tenantId);
    return query.select(this.schema.layout(table).columns as "id"[]) as unknown as Query<T>;
  }

  /** The rows whose `column` is one of `values`, however many those are. */
  rows<T extends TableName>(
    table: T,
    column: (keyof RecordTables[T] & string) | ColumnOf<T>,
    values: Iterable<string | null>,
  ): Promise<Rows[T][]> {
    return forKeys(distinct(values), (some) =>
      prepared(this.db, `${table} by ${some.length} ${column}`, [this.tenantId, ...some], () =>
        this.from(table).where(sql.ref(column), "in", some),
      ),
    ) as Promise<Rows[T][]>;
  }

  /** The same, for a column that is only known by its name. */
  rowsBy(table: TableName, column: string, values: Iterable<string>): Promise<AnyRow[]> {
    return this.rows(table, column as "id", values);
  }

  async row<T extends OwnedTable>(table: T, id: string, label: string, remedy: string): Promise<Rows[T]> {
    const [row] = await this.rows(table, "id", [id]);
    if (!row) throw gone(`${label} not found: ${clip(id)}. ${remedy}`);
    return row;
  }

  async entities(ids: Iterable<string | null>): Promise<Entities> {
    return this.withPaths(await this.rows("entities", "id", ids));
  }

  async withPaths(rows: Entity[]): Promise<Entities> {
    const known = new Entities(byId(rows));
    for (let level = rows; level.some(({ parentId }) => parentId !== null); ) {
      const parentIds = distinct(level.map(({ parentId }) => parentId)).filter((id) => !known.above.has(id));
      level = await this.rows("entities", "id", parentIds);
      for (const site of level) known.above.set(site.id, site);
    }
    return known;
  }

  /** What these records own, in the order that replies show it. */
  async owned<T extends OwnedTable>(table: T, ownerIds: Iterable<string>): Promise<Rows[T][]> {
    const rows = await this.rows(table, "ownerId", ownerIds);
    return rows
      .map((row) => ({ row, rank: Number(cell(row, "rank")), key: sortKeyOf(String(cell(row, "name"))) }))
      .sort((a, b) => a.rank - b.rank || compareText(a.key, b.key) || compareText(a.row.id, b.row.id))
      .map(({ row }) => row);
  }

  async ownedByEach<T extends OwnedTable>(table: T, ownerIds: Iterable<string>): Promise<Map<string, Rows[T][]>> {
    return groupBy(await this.owned(table, ownerIds), (row) => row.ownerId);
  }
}

type AnyQuery<Row> = SelectQueryBuilder<RecordTables, "entities", Row>;

export async function countOf<Tables, From extends keyof Tables, Row>(query: SelectQueryBuilder<Tables, From, Row>) {
  const counting = (query as unknown as AnyQuery<Row>)
    .clearSelect()
    .clearOrderBy()
    .select(sql<number>`count(*)`.as("count"));
  return (await counting.executeTakeFirstOrThrow()).count;
}

/** One page of an ordered query, and how many rows it has in all. */
export async function paged<Tables, From extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, From, Row>,
  paging: Paging,
) {
  const offset = offsetOf(paging);
  const rows = (await query.limit(paging.limit).offset(offset).execute()) as Row[];
  const isLast = rows.length < paging.limit && (rows.length > 0 || offset === 0);
  return { rows, total: isLast ? offset + rows.length : await countOf(query) };
}

/** A condition that a folded column contains the user's text, in which % and _ are plain characters. */
export const contains = (column: string, text: string) =>
  sql<boolean>`${sql.ref(column)} like ${`%${fold(text).replace(/[!%_]/g, "!$&")}%`} escape '!'`;
