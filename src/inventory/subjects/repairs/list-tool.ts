import Big from "big.js";
import { sql } from "kysely";
import { z } from "zod";
import { DAY_MS } from "../../../core/dates.js";
import { priceText } from "../../../core/decimal.js";
import { invalid } from "../../../core/errors.js";
import { line, moment, refuseBackwardRange } from "../../../core/inputs.js";
import { filled, keysOf } from "../../../core/lists.js";
import { offsetOf, pageOf, pagingInput, sliceOf } from "../../../core/paging.js";
import { quote, sentences, wordsOf } from "../../../core/text.js";
import { isOneOf } from "../../../store/bulk.js";
import { engineOf } from "../../../store/database.js";
import { exactSum, readSum } from "../../../store/exact-sql.js";
import { INTERVENTION_KINDS } from "../../../store/inventory-tables.js";
import { PART_KINDS } from "../../kernel/kinds.js";
import { contains, type Query, type Reader } from "../../kernel/reader.js";
import { inOrderOfKey, rekeyed, type Tally, totalOf } from "../../kernel/tallies.js";
import { readTool } from "../../kernel/tool.js";
import { findSites, recordId } from "../../search/find.js";
import { findPastIds, lastKnown, presentIds, withReference } from "../../search/former.js";
import { isKindOfMachine } from "../../search/glossary.js";
import { machineIdsAt } from "../structure/graph.js";
import { FAMILY_ADVICE, findMachineOrFamily } from "./family.js";
import { interventionViews, machineView } from "./views.js";
import { hasTerm, termsIn, termsWithSynonyms } from "./words.js";

const KEYS = {
  machine: sql`"ownerId"`,
  item: sql`"itemId"`,
  kind: sql`kind`,
  by: sql`"byKey"`,
  month: sql`substr(at, 1, 7)`,
};
const SUMS = ["downtimeMinutes", "labourMinutes", "partsCost", "otherCost"] as const;
/** The texts of one page together, over MCP. A page of one has its text whole. */
const TEXT_A_PAGE = 20_000;

interface Group extends Tally<(typeof SUMS)[number]> {
  by?: string | null;
  meanDaysBetweenBreakdowns?: number | null;
}

const input = z.strictObject({
  machineId: recordId.optional(),
  siteId: recordId.optional(),
  itemId: recordId.optional(),
  kind: z.enum(INTERVENTION_KINDS).optional(),
  by: line().optional(),
  query: line().optional(),
  since: moment("start").optional(),
  until: moment("end").optional(),
  groupBy: z.enum(keysOf(KEYS)).optional(),
  rankBy: z.enum(["count", ...SUMS]).optional(),
  ...pagingInput,
});
type Arguments = z.output<typeof input>;

async function matching(
  reader: Reader,
  { machineId, siteId, itemId, kind, by, query: words, since, until }: Arguments,
) {
  refuseBackwardRange(since, until);
  const terms = termsIn(words ?? "");
  if (words && terms.length === 0) throw invalid(`query ${quote(words)} has no word to look for`);
  let query = reader.from("interventions");
  const machines = machineId ? await findMachineOrFamily(reader, machineId, siteId) : undefined;
  // One machine's log is read in the order of its index.
  if (machines?.ids.length === 1) query = query.where("ownerId", "in", machines.ids);
  else if (machines) query = query.where(isOneOf(reader.db, "ownerId", machines.ids));
  if (siteId)
    query = query.where(isOneOf(reader.db, "ownerId", await machineIdsAt(reader, await findSites(reader, siteId))));
  if (itemId) query = query.where("itemId", "in", await findPastIds(reader, PART_KINDS, itemId, "itemId"));
  if (kind) query = query.where("kind", "=", kind);
  if (by) query = query.where(contains("byKey", by));
  if (since) query = query.where("at", ">=", since);
  if (until) query = query.where("at", "<=", until);
  const having = (formsOf: (term: string) => string[]) =>
    terms.reduce((narrowed, term) => narrowed.where((where) => where.or(formsOf(term).map(hasTerm))), query);
  const asTyped = having((term) => [term]);
  const translated = termsWithSynonyms(words ?? "");
  const hasSynonyms = terms.some((term) => translated(term).length > 1);
  if (!hasSynonyms || (await asTyped.limit(1).execute()).length > 0)
    return { query: asTyped, family: machines?.notice };
  return { query: having(translated), family: machines?.notice, isInOtherWords: true };
}

function meanDays(count: number, first: string | null, last: string | null): number | null {
  if (count < 2 || !first || !last) return null;
  return Number(((Date.parse(last) - Date.parse(first)) / DAY_MS / (count - 1)).toFixed(2));
}

async function groupsOf(
  reader: Reader,
  query: Query<"interventions">,
  groupBy: Arguments["groupBy"],
): Promise<Group[]> {
  const engine = engineOf(reader.db);
  const ofBreakdowns = sql`filter (where kind = 'breakdown')`;
  const summing = query
    .clearSelect()
    .select([
      sql<string | null>`${groupBy ? KEYS[groupBy] : sql`null`}`.as("key"),
      sql<number>`count(*)`.as("count"),
      sql<number | null>`sum("downtimeMinutes")`.as("downtime"),
      sql<number | null>`sum("labourMinutes")`.as("labour"),
      sql<string | null>`${exactSum(engine, sql`"partsCost"`)}`.as("parts"),
      sql<string | null>`${exactSum(engine, sql`"otherCost"`)}`.as("other"),
      sql<
        string | null
      >`${groupBy === "by" ? sql`min("by" collate ${sql.raw(engine === "postgres" ? '"C"' : "binary")})` : sql`null`}`.as(
        "by",
      ),
      sql<number>`count(*) ${ofBreakdowns}`.as("breakdowns"),
      sql<string | null>`min(at) ${ofBreakdowns}`.as("first"),
      sql<string | null>`max(at) ${ofBreakdowns}`.as("last"),
    ]);
  const rows = await (groupBy ? summing.groupBy(sql`1`) : summing).execute();
  const groups = rows.map(({ key, count, downtime, labour, parts, other, by, breakdowns, first, last }) => ({
    key,
    count,
    by,
    sums: {
      downtimeMinutes: new Big(downtime ?? 0),
      labourMinutes: new Big(labour ?? 0),
      partsCost: readSum(parts),
      otherCost: readSum(other),
    },
    meanDaysBetweenBreakdowns: meanDays(breakdowns, first, last),
  }));
  if (groupBy !== "item") return groups;
  return rekeyed(
    groups,
    SUMS,
    await presentIds(
      reader,
      groups.map(({ key }) => key),
    ),
  );
}

const sumsView = ({ count, sums }: Group) => ({
  count,
  downtimeMinutes: sums.downtimeMinutes.toNumber(),
  labourMinutes: sums.labourMinutes.toNumber(),
  partsCost: priceText(sums.partsCost),
  otherCost: priceText(sums.otherCost),
});

type GroupView = ReturnType<typeof sumsView> & {
  group: ReturnType<typeof machineView> | ReturnType<typeof withReference> | string | null;
  meanDaysBetweenBreakdowns?: number | null;
};

async function groupViews(reader: Reader, groups: Group[], args: Arguments): Promise<GroupView[]> {
  const { groupBy, rankBy = "count" } = args;
  const largestFirst = (a: Group, b: Group) =>
    rankBy === "count" ? b.count - a.count : b.sums[rankBy].cmp(a.sums[rankBy]);
  const byKey: Group[] = inOrderOfKey(groups);
  const shown = sliceOf(groupBy === "month" ? byKey : byKey.sort(largestFirst), args);
  const recordIds = groupBy === "machine" || groupBy === "item" ? shown.map(({ key }) => key) : [];
  const known = await lastKnown(reader, recordIds);
  const sites = await reader.entities(recordIds.map((id) => id && known.record(id).siteId));
  return shown.map((group) => {
    const { key, by, meanDaysBetweenBreakdowns } = group;
    if (key && groupBy === "machine")
      return { group: machineView(known.record(key), sites), ...sumsView(group), meanDaysBetweenBreakdowns };
    return { group: key && groupBy === "item" ? withReference(known, key) : (by ?? key), ...sumsView(group) };
  });
}

export const listInterventions = readTool({
  name: "list_interventions",
  description:
    'The log of repairs and services, newest first, with totals of downtime, labour and cost. groupBy ranks by count, or by rankBy: with kind breakdown, machine or item says what fails most. machineId in the plural ("sealers") covers them all, itemId is what failed, and query takes words of the text.',
  input,
  async run(args, reader) {
    const { query, family, isInOtherWords } = await matching(reader, args);
    const groups = await groupsOf(reader, query, args.groupBy);
    const totals = sumsView(totalOf(groups, SUMS));
    const translated =
      isInOtherWords && totals.count > 0 && "Nothing has these words as typed. These have them in other words.";
    const namesMachines = !args.machineId && wordsOf(args.query ?? "").some(isKindOfMachine);
    const said = sentences(family, translated, namesMachines && `query looks in the texts only. ${FAMILY_ADVICE}`);
    if (args.groupBy)
      return {
        totals,
        ...filled({ notice: said }),
        ...pageOf(await groupViews(reader, groups, args), groups.length, args),
      };
    const rows = await newestFirst(query).limit(args.limit).offset(offsetOf(args)).execute();
    const isLong = reader.channel.isMcp && rows.reduce((sum, { text }) => sum + text.length, 0) > TEXT_A_PAGE;
    const views = await interventionViews(reader, rows, isLong ? Math.floor(TEXT_A_PAGE / rows.length) : undefined);
    const notice = sentences(said, isLong && "Long texts are cut. A lower limit gives them whole.");
    return { totals, ...filled({ notice }), ...pageOf(views, totals.count, args) };
  },
});

export const newestFirst = (query: Query<"interventions">) =>
  query.orderBy("at", "desc").orderBy("createdAt", "desc").orderBy("id");
