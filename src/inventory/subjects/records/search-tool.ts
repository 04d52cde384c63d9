import { sql } from "kysely";
import { z } from "zod";
import { invalid } from "../../../core/errors.js";
import { line } from "../../../core/inputs.js";
import { filled } from "../../../core/lists.js";
import { type Paging, pageOf, pagingInput, sliceOf } from "../../../core/paging.js";
import { fold } from "../../../core/text.js";
import { isOneOf } from "../../../store/bulk.js";
import type { Kind } from "../../../store/inventory-tables.js";
import type { EntryQuery } from "../../../store/token-index.js";
import { ALL_KINDS, isPart } from "../../kernel/kinds.js";
import { paged, type Reader } from "../../kernel/reader.js";
import { readTool } from "../../kernel/tool.js";
import { findSites, recordId } from "../../search/find.js";
import { MOST_WORDS, SMALL_WORDS } from "../../search/query.js";
import { type Found, searchEntries } from "../../search/search.js";
import { namedByEach } from "../../search/surroundings.js";
import { singular, words } from "../../search/words.js";
import { type FieldFilter, fieldFilter, ownersPassing, passesAll, unknownFieldNotice } from "../fields/filters.js";
import { namedValue } from "../fields/values.js";
import { statusOf } from "../lifecycle/alternatives.js";
import { fittedOrStockedAt } from "../sites/contents.js";
import { scopeOfSites } from "../sites/search-scope.js";
import { availabilityOf } from "../stock/availability.js";

const USUAL_KINDS = ALL_KINDS.filter((kind) => kind !== "model_type");

interface Matches {
  ids: string[];
  total: number;
  isCapped?: boolean;
  notice?: string;
}

interface Narrowing {
  kinds: Kind[];
  filters: FieldFilter[];
  /** Only what is fitted or stocked there may match. */
  siteIds?: string[];
}

async function entriesFound(reader: Reader, query: string, { kinds, filters, siteIds }: Narrowing): Promise<Found> {
  const passing = (all: EntryQuery) =>
    filters.length > 0 ? all.where(passesAll(reader, filters, "searchEntries.entityId")) : all;
  const scope = siteIds && (await scopeOfSites(reader, siteIds));
  return searchEntries(reader, query, kinds, { narrow: passing, scope });
}

async function byText(reader: Reader, query: string, narrowing: Narrowing, paging: Paging): Promise<Matches> {
  const { entries, isCapped, notice } = await entriesFound(reader, query, narrowing);
  return { ids: sliceOf(entries, paging).map(({ entityId }) => entityId), total: entries.length, isCapped, notice };
}

async function withoutText(reader: Reader, { kinds, filters, siteIds }: Narrowing, paging: Paging): Promise<Matches> {
  const among = siteIds && (await fittedOrStockedAt(reader, siteIds));
  const passing = filters.reduce(
    (query, filter) => query.where("id", "in", ownersPassing(reader, filter)),
    reader.from("entities").where("kind", "in", kinds),
  );
  const placesFirst = sql`case kind when 'site' then 0 when 'machine' then 1 else 2 end`;
  const chosen = among ? passing.where(isOneOf(reader.db, "id", among)).orderBy(placesFirst) : passing;
  const { rows, total } = await paged(chosen.orderBy("sortKey").orderBy("id"), paging);
  return { ids: rows.map(({ id }) => id), total };
}

/** A hit shows the values that were filtered on, since a number is compared whatever its unit. */
async function hitViews(reader: Reader, ids: string[], filters: FieldFilter[]) {
  const found = await reader.entities(ids);
  const sites = await reader.entities([...found.values()].map(({ siteId }) => siteId));
  const values = await reader.ownedByEach("fieldValues", filters.length > 0 ? ids : []);
  const availability = await availabilityOf(
    reader,
    [...found.values()].filter(({ kind }) => isPart(kind)),
  );
  const asked = new Set(filters.map(({ name }) => fold(name)));
  return ids.map((id) => {
    const record = found.at(id);
    const customFields = values
      .get(id)
      ?.filter(({ name }) => asked.has(fold(name)))
      .map(namedValue);
    const { stock, alternatives, leadTimeDays } = isPart(record.kind) ? availability(id) : {};
    const status = stock ? statusOf(record) : record.status;
    return {
      ...found.typed(id),
      reference: record.reference,
      ...filled({
        site: sites.brief(record.siteId),
        customFields,
        status,
        unit: record.unit,
        stock,
        alternatives,
        leadTimeDays,
      }),
    };
  });
}

async function fewerWordsNotice(reader: Reader, query = ""): Promise<string | undefined> {
  if (!/\s/.test(query.trim())) return undefined;
  const forms = words(query)
    .filter((word) => !SMALL_WORDS.has(word))
    .slice(0, MOST_WORDS)
    .map(singular);
  const advice = "No record has all these words. Try fewer before saying that there is none.";
  const namesASite =
    forms.length > 0 && (await namedByEach(reader, ["site"], [forms])).ids.some(({ size }) => size > 0);
  return namesASite ? `${advice} For the parts at a site, give that site as siteId.` : advice;
}

export const searchInventory = readTool({
  name: "search_inventory",
  description:
    "Finds records by name, reference or part of one, serial number, field value, maker, site or bin, and gives parts' stock. Forgives accents, plurals, word order and a typo. fields filters on custom fields, and siteId on what is fitted or stocked there; neither needs a query.",
  input: z.strictObject({
    query: line().optional(),
    types: z.array(z.enum(ALL_KINDS)).max(20).optional(),
    siteId: recordId.optional(),
    fields: z.array(fieldFilter).max(20).optional(),
    ...pagingInput,
  }),
  async run({ query, types, siteId, fields = [], ...paging }, reader) {
    if (!query && !siteId && fields.length === 0) throw invalid("query is required, unless fields or siteId is given");
    const kinds = types?.length ? [...new Set(types)] : USUAL_KINDS;
    const narrowing = { kinds, filters: fields, siteIds: siteId ? await findSites(reader, siteId) : undefined };
    const { ids, total, isCapped, notice } = await (query
      ? byText(reader, query, narrowing, paging)
      : withoutText(reader, narrowing, paging));
    return {
      ...pageOf(await hitViews(reader, ids, fields), total, paging),
      ...filled({
        totalIsLowerBound: isCapped || undefined,
        notice:
          total === 0
            ? ((await unknownFieldNotice(reader, fields)) ?? (await fewerWordsNotice(reader, query)))
            : notice,
      }),
    };
  },
});
