// Intersecting lists takes as long as reading them all. A number has a short list, so where a query has numbers enough,
// it is quicker to look those up alone, and to let the ranking check the other words.
import { sum } from "../../core/lists.js";
import type { TokenQuery } from "../../store/token-index.js";
import { digitsIn } from "./words.js";

const DIGITS_OF_A_SHORT_LIST = 3;
const DIGITS_THAT_SUFFICE = 4;

/** The fewest digits that a match must share with the query. */
function digitsAsked(query: TokenQuery): number {
  if (typeof query === "string") return digitsIn(query);
  if ("without" in query) return digitsAsked(query.of);
  return "all" in query ? sum(query.all.map(digitsAsked)) : Math.min(...query.any.map(digitsAsked));
}

/** Matches all that `query` does, and usually little more. */
export function widened(query: TokenQuery): TokenQuery {
  if (typeof query === "string" || "without" in query) return query;
  if ("any" in query) return { any: query.any.map(widened) };
  const all = query.all.map(widened);
  const numbers = all.filter((part) => digitsAsked(part) >= DIGITS_OF_A_SHORT_LIST);
  return { all: digitsAsked({ all: numbers }) >= DIGITS_THAT_SUFFICE ? numbers : all };
}
