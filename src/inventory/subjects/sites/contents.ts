import { isOneOf } from "../../../store/bulk.js";
import { hasKind } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { allAt, linesAbove, reachable } from "../structure/graph.js";

export async function stockedAt(reader: Reader, siteIds: string[]): Promise<string[]> {
  const levels = reader
    .from("stock")
    .clearSelect()
    .select("ownerId")
    .where(isOneOf(reader.db, "siteId", siteIds));
  return (await levels.execute()).map(({ ownerId }) => ownerId);
}

/** These sites, their machines, all that those hold, and the parts that have a level there. */
export const fittedOrStockedAt = async (reader: Reader, siteIds: string[]) =>
  new Set([...(await allAt(reader, siteIds)), ...(await stockedAt(reader, siteIds))]);

/** Holds those of `ids` that are fitted or stocked there. It goes up from them, so it costs the same however large the sites are. */
export async function whichAreAt(reader: Reader, siteIds: string[], ids: string[]): Promise<Set<string>> {
  const sites = new Set<string | null>(siteIds);
  const lines = await linesAbove(reader, ids);
  const machineIds = [...ids, ...lines.map(({ ownerId }) => ownerId)].filter((id) => hasKind(id, ["machine"]));
  const isHere = ({ siteId }: { siteId: string | null }) => sites.has(siteId);
  const machines = (await reader.rows("entities", "id", machineIds)).filter(isHere);
  const levels = (await reader.rows("stock", "ownerId", ids)).filter(isHere);
  const fitted = reachable(
    machines.map(({ id }) => id),
    lines,
  );
  return new Set([...siteIds, ...fitted, ...levels.map(({ ownerId }) => ownerId)]);
}
