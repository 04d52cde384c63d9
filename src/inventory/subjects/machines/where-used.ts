import Big from "big.js";
import { z } from "zod";
import { quantityValue } from "../../../core/decimal.js";
import { distinct, filled, firstOf, groupBy, SHOWN } from "../../../core/lists.js";
import { pageOf, pagingInput, sliceOf } from "../../../core/paging.js";
import { PART_KINDS, recordLink } from "../../kernel/kinds.js";
import { readTool } from "../../kernel/tool.js";
import { findAmong, findSites, recordId } from "../../search/find.js";
import { linesAbove, reachable, topDown } from "../structure/graph.js";
import { filledLines, isLink } from "../structure/lines.js";
import { addTo, product } from "./totals.js";

const MOST_PATHS = 5;

/** Every line here leads to the item, so the walk meets no dead end and stops one past the paths shown. */
function pathsFrom(machineId: string, childrenOf: (id: string) => string[]): string[][] {
  const paths: string[][] = [];
  const path: string[] = [];
  const untried = [childrenOf(machineId)];
  while (untried.length > 0 && paths.length <= MOST_PATHS) {
    const next = untried.at(-1)?.shift();
    if (next === undefined) {
      untried.pop();
      path.pop();
    } else {
      path.push(next);
      untried.push(childrenOf(next));
      if (untried.at(-1)?.length === 0) paths.push([...path]);
    }
  }
  return paths;
}

const shortened = (names: string[]) =>
  names.length > SHOWN ? [...names.slice(0, SHOWN - 2), "…", ...names.slice(-1)] : names;

export const whereUsed = readTool({
  name: "where_used",
  description:
    "The machines that use a composant, piece or product at any depth, with how many and through what. usedIn gives its direct parents.",
  readsByKey: true,
  input: z.strictObject({ itemId: recordId, siteId: recordId.optional(), ...pagingInput }),
  async run({ itemId, siteId, ...paging }, reader) {
    const item = await findAmong(reader, PART_KINDS, itemId, "itemId");
    const siteIds = siteId ? new Set<string | null>(await findSites(reader, siteId)) : undefined;
    const lines = filledLines(await linesAbove(reader, [item.id])).sort((a, b) => a.rank - b.rank);
    const known = await reader.entities([item.id, ...lines.map(({ ownerId }) => ownerId)]);
    const linesOf = groupBy(lines, (line) => line.ownerId);

    /** How many of the item are in one of each thing that holds it. */
    const held = new Map([[item.id, new Big(1)]]);
    for (const id of topDown(lines).reverse()) {
      for (const line of linesOf.get(id) ?? [])
        addTo(held, id, product(held.get(line.itemId) ?? new Big(0), line.quantity));
    }

    const machineIds = known.byName(
      distinct(lines.filter(isLink).map(({ ownerId }) => ownerId)).filter(
        (id) => siteIds?.has(known.at(id).siteId) ?? true,
      ),
    );
    const shown = sliceOf(machineIds, paging);
    const sites = await reader.entities(shown.map((id) => known.at(id).siteId));
    const childrenOf = (id: string) => distinct((linesOf.get(id) ?? []).map((line) => line.itemId));
    const machines = shown.map((id) => {
      const { name, reference, siteId, status } = known.at(id);
      const found = pathsFrom(id, childrenOf);
      const paths = found.slice(0, MOST_PATHS).map((path) => shortened(path.map((step) => known.at(step).name)));
      return {
        id,
        name,
        reference,
        site: sites.brief(siteId),
        ...filled({ status }),
        quantity: quantityValue(held.get(id) ?? "0"),
        paths,
        ...(found.length > MOST_PATHS && { hasMorePaths: true }),
      };
    });

    const onSite = siteIds && reachable(machineIds, lines);
    const direct = new Map<string, Big>();
    for (const { ownerId, itemId, quantity } of lines) {
      if (itemId === item.id && (!onSite || onSite.has(ownerId))) addTo(direct, ownerId, new Big(quantity));
    }
    return {
      item: { ...known.typed(item.id), ...filled({ unit: item.unit }) },
      ...recordLink(reader.channel, item),
      ...pageOf(machines, machineIds.length, paging),
      totalQuantity: quantityValue(machineIds.reduce((sum, id) => sum.plus(held.get(id) ?? 0), new Big(0))),
      ...firstOf(
        "usedIn",
        known
          .byName([...direct.keys()])
          .map((id) => ({ ...known.typed(id), quantity: quantityValue(direct.get(id) ?? "0") })),
      ),
    };
  },
});
