import { z } from "zod";
import { byId, distinct, filled } from "../../../core/lists.js";
import { pageOf, pagingInput, sliceOf } from "../../../core/paging.js";
import type { Pair } from "../../duplicates/pairs.js";
import { isPart } from "../../kernel/kinds.js";
import type { Entities, Reader } from "../../kernel/reader.js";
import { readTool } from "../../kernel/tool.js";
import { findSites, recordId } from "../../search/find.js";
import { fittedOrStockedAt } from "../sites/contents.js";
import { availabilityOf } from "../stock/availability.js";
import { CHECKS, findingsOf } from "./checks.js";
import { duplicatePairs } from "./duplicate-pairs.js";

const about = (known: Entities, id: string) => ({ ...known.typed(id), reference: known.at(id).reference });

async function pairViews(reader: Reader, pairs: Pair[]) {
  const known = await reader.entities(pairs.flatMap(({ a, b }) => [a, b]));
  return pairs.map(({ a, b, score, why }) => ({ a: about(known, a), b: about(known, b), score, why }));
}

async function slotViews(reader: Reader, ids: string[]) {
  const slots = byId(await reader.rows("lines", "id", ids));
  const owners = await reader.entities([...slots.values()].map(({ ownerId }) => ownerId));
  return distinct(ids.map((id) => slots.get(id))).map(({ id, type, requirementName, required, ownerId }) => ({
    slotId: id,
    type,
    requirementName,
    required: required === 1,
    in: about(owners, ownerId),
  }));
}

async function itemViews(reader: Reader, ids: string[]) {
  const known = await reader.entities(ids);
  const sites = await reader.entities([...known.values()].map(({ siteId }) => siteId));
  const availability = await availabilityOf(
    reader,
    [...known.values()].filter(({ kind }) => isPart(kind)),
  );
  return ids.map((id) => {
    const { kind, siteId, prix, unit, status } = known.at(id);
    const { stock, alternatives, leadTimeDays } = isPart(kind) ? availability(id) : {};
    return {
      ...about(known, id),
      ...filled({ site: sites.brief(siteId), prix, unit, status, stock, alternatives, leadTimeDays }),
    };
  });
}

export type PairFinding = Awaited<ReturnType<typeof pairViews>>[number];
export type SlotFinding = Awaited<ReturnType<typeof slotViews>>[number];
export type ItemFinding = Awaited<ReturnType<typeof itemViews>>[number];

export const checkInventory = readTool({
  name: "check_inventory",
  // With the tools that mend what it finds. Some clients take fewer than 40 tools, and `browse` is at that limit.
  toolset: "edit",
  description:
    "Finds what to clean up. Without check, a count for each; with it, the findings. duplicates gives likely pairs for merge_records, to check first. noStock: fitted, and in stock nowhere. noManual: machines with no document.",
  input: z.strictObject({
    check: z.enum(["duplicates", ...CHECKS]).optional(),
    siteId: recordId.optional(),
    ...pagingInput,
  }),
  async run({ check, siteId, ...paging }, reader, { services, budget }) {
    const siteIds = siteId ? await findSites(reader, siteId) : undefined;
    async function pairsHere(): Promise<Pair[]> {
      const pairs = await duplicatePairs(reader, services.cacheFolder, budget);
      const here = siteIds && (await fittedOrStockedAt(reader, siteIds));
      return here ? pairs.filter(({ a, b }) => here.has(a) || here.has(b)) : pairs;
    }

    if (check === "duplicates") {
      const pairs = await pairsHere();
      return pageOf(await pairViews(reader, sliceOf(pairs, paging)), pairs.length, paging);
    }
    const findings = await findingsOf(reader, siteIds);
    if (!check)
      return {
        duplicates: (await pairsHere()).length,
        ...Object.fromEntries(CHECKS.map((name) => [name, findings[name].length])),
      };
    const shown = sliceOf(findings[check], paging);
    const items: object[] = await (check === "emptySlots" ? slotViews(reader, shown) : itemViews(reader, shown));
    return pageOf(items, findings[check].length, paging);
  },
});
