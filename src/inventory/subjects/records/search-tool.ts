import { z } from "zod";
import { invalid } from "../../../core/errors.js";
import { line } from "../../../core/inputs.js";
import { filled } from "../../../core/lists.js";
import { type Paging, pageOf, pagingInput, sliceOf } from "../../../core/paging.js";
import { fold } from "../../../core/text.js";
import type { Kind } from "../../../store/inventory-tables.js";
import { ALL_KINDS } from "../../kernel/kinds.js";
import { paged, type Reader } from "../../kernel/reader.js";
import { readTool } from "../../kernel/tool.js";
import { searchEntries } from "../../search/search.js";
import { type FieldFilter, fieldFilter, ownersPassing, passesAll, unknownFieldNotice } from "../fields/filters.js";
import { shownValue } from "../fields/values.js";

const USUAL_KINDS = ALL_KINDS.filter((kind) => kind !== "model_type");

interface Matches {
  ids: string[];
  total: number;
  isCapped?: boolean;
  notice?: string;
}

async function byText(
  reader: Reader,
  query: string,
  kinds: Kind[],
  filters: FieldFilter[],
  paging: Paging,
): Promise<Matches> {
  const { entries, isCapped, isApproximate } = await searchEntries(reader, query, kinds, (all) =>
    filters.length > 0 ? all.where(passesAll(reader, filters, "searchEntries.entityId")) : all,
  );
  const notice = isApproximate
    ? "Nothing matches as typed. These are one typo away: check that they are what was meant."
    : undefined;
  return { ids: sliceOf(entries, paging).map(({ entityId }) => entityId), total: entries.length, isCapped, notice };
}

async function byFields(reader: Reader, kinds: Kind[], filters: FieldFilter[], paging: Paging): Promise<Matches> {
  const passing = filters.reduce(
    (query, filter) => query.where("id", "in", ownersPassing(reader, filter)),
    reader.from("entities").where("kind", "in", kinds),
  );
  const { rows, total } = await paged(passing.orderBy("nameKey").orderBy("id"), paging);
  return { ids: rows.map(({ id }) => id), total };
}

/** A hit shows the values that were filtered on, since a number is compared whatever its unit. */
async function hitViews(reader: Reader, ids: string[], filters: FieldFilter[]) {
  const found = await reader.entities(ids);
  const sites = await reader.entities([...found.values()].map(({ siteId }) => siteId));
  const values = await reader.ownedByEach("fieldValues", filters.length > 0 ? ids : []);
  const asked = new Set(filters.map(({ name }) => fold(name)));
  return ids.map((id) => {
    const { kind, name, reference, siteId } = found.at(id);
    const customFields = values
      .get(id)
      ?.flatMap((value) => (asked.has(fold(value.name)) ? { name: value.name, ...shownValue(value) } : []));
    return { type: kind, id, name, reference, ...filled({ site: sites.brief(siteId), customFields }) };
  });
}

export const searchInventory = readTool({
  name: "search_inventory",
  description:
    "Finds records by name, reference or part of one, supplier's reference, serial number or field value. Forgives accents, plurals, word order and a typo. fields filters on custom fields, with or without a query.",
  input: z.strictObject({
    query: line().optional(),
    types: z.array(z.enum(ALL_KINDS)).max(20).optional(),
    fields: z.array(fieldFilter).max(20).optional(),
    ...pagingInput,
  }),
  async run({ query, types, fields = [], ...paging }, reader) {
    if (!query && fields.length === 0) throw invalid("query is required, unless fields is given");
    const kinds = types?.length ? [...new Set(types)] : USUAL_KINDS;
    const { ids, total, isCapped, notice } = await (query
      ? byText(reader, query, kinds, fields, paging)
      : byFields(reader, kinds, fields, paging));
    return {
      ...pageOf(await hitViews(reader, ids, fields), total, paging),
      ...filled({
        totalIsLowerBound: isCapped || undefined,
        notice: total === 0 ? await unknownFieldNotice(reader, fields) : notice,
      }),
    };
  },
});
