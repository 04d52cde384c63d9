import { isOneOf } from "../../../store/bulk.js";
import type { Reader } from "../../kernel/reader.js";
import { allAt } from "../structure/graph.js";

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
