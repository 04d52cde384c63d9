import { z } from "zod";
import { priceText } from "../../../core/decimal.js";
import { filled } from "../../../core/lists.js";
import { pageOf, pagingInput, sliceOf, USUAL_LIMIT } from "../../../core/paging.js";
import { sentences } from "../../../core/text.js";
import type { Reader } from "../../kernel/reader.js";
import { largestFirst, totalOf } from "../../kernel/tallies.js";
import { readTool } from "../../kernel/tool.js";
import { lastKnown } from "../../search/former.js";
import { twinFirmNotice } from "../suppliers/twins.js";
import { ledgerNotice } from "./ledger.js";
import { pageOfLevels } from "./level-pages.js";
import { LEVEL_GROUPS, LEVEL_SUMS, type LevelTally, levelFilters, levelQueryOf, levelTallies } from "./level-query.js";
import { stockViews } from "./views.js";

const sumsView = ({ count, sums }: LevelTally) => ({
  count,
  value: priceText(sums.value),
  orderValue: priceText(sums.orderValue),
  unpriced: sums.unpriced.toNumber(),
});

async function groupViews(reader: Reader, tallies: LevelTally[]) {
  const known = await lastKnown(
    reader,
    tallies.map(({ key }) => key),
  );
  return tallies.map((tally) => {
    const record = tally.key === null ? undefined : known.record(tally.key);
    const contact = record?.kind === "constructeur" && { email: record.email, phone: record.phone };
    return {
      group: tally.key === null ? null : { ...known.brief(tally.key), ...contact },
      ...contact,
      ...sumsView(tally),
    };
  });
}

/** Their rows carry what to order, and from whom. A page of them stays under 5,000 tokens. */
const BUYING_LIMIT = 20;

const limit = pagingInput.limit
  .unwrap()
  .optional()
  .meta({ default: USUAL_LIMIT, description: `${BUYING_LIMIT} with toOrder, idleSince or constructeurId` });

const NOT_USUAL_NOTICE =
  "constructeurId keeps the parts whose usual supplier that is. For all that it makes or sells, give its name as query.";

const ROUTINES_NOTICE = "This goes by minimums. list_due gives what the coming routines lack, in shortInAll.";

export const listStock = readTool({
  name: "list_stock",
  description:
    "Lists spare-part stock by item and site, with its value, and totals over all that matches. toOrder gives what to order, in whole packs. groupBy gives sums in place of rows. asOf gives past quantities, at today's prices.",
  input: levelFilters.extend({
    groupBy: z.enum(LEVEL_GROUPS).optional(),
    byBin: z.boolean().optional().describe("In the order of the shelves"),
    ...pagingInput,
    limit,
  }),
  async run(given, reader) {
    const isBuying = (given.toOrder ?? given.idleSince ?? given.constructeurId) !== undefined && !given.groupBy;
    const args = { ...given, limit: given.limit ?? (isBuying ? BUYING_LIMIT : USUAL_LIMIT) };
    const query = await levelQueryOf(reader, args);
    const tallies = await levelTallies(reader, query, args.groupBy);
    const totals = sumsView(totalOf(tallies, LEVEL_SUMS));
    const notice = query.notice ?? (await ledgerNotice(reader, args.asOf ?? args.idleSince));
    const hasRoutines = Boolean(args.toOrder) && (await reader.from("routines").limit(1).execute()).length > 0;
    const head = {
      totals,
      ...filled({
        notice: sentences(
          totals.count === 0 && args.constructeurId ? NOT_USUAL_NOTICE : notice,
          await twinFirmNotice(reader, args.constructeurId),
          hasRoutines && ROUTINES_NOTICE,
        ),
      }),
    };
    if (args.groupBy) {
      const groups = await groupViews(reader, sliceOf(largestFirst(tallies, "value"), args));
      return { ...head, ...pageOf(groups, tallies.length, args) };
    }
    const levels = await pageOfLevels(reader, query, totals.count, args);
    return { ...head, ...pageOf(await stockViews(reader, levels), totals.count, args) };
  },
});
