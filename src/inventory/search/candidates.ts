// Gathers what a query may match, for the ranking to check and order.
import type { SearchEntry } from "../../store/inventory-tables.js";
import type { TokenQuery } from "../../store/token-index.js";
import { knownFragments, type ParsedQuery, tokenQueries } from "./query.js";
import { hasAllInName, ranked } from "./ranking.js";
import type { Surroundings } from "./surroundings.js";
import { widened } from "./widening.js";
import { token } from "./words.js";

/** A widened query can match most of a plant, so it is given up early even where all matches are wanted. */
const MOST_WIDENED = 1000;

const MOST_SIFTED = 10_000;

/** Gives at least `limit` of the matches, or all of them if they are fewer. */
export type LookUp = (tokens: TokenQuery, limit: number) => Promise<SearchEntry[]>;

export class Candidates {
  readonly byId = new Map<string, SearchEntry>();
  readonly #lookUp: LookUp;
  readonly #most: number;
  /** A search and its fallbacks may ask for the same. */
  readonly #lookedUp = new Map<string, SearchEntry[]>();

  constructor(lookUp: LookUp, most: number) {
    this.#lookUp = lookUp;
    this.#most = most;
  }

  add(entries: SearchEntry[]): void {
    for (const entry of entries) this.byId.set(entry.entityId, entry);
  }

  /** Gives more than `most` if there are more. */
  async #addMatches(tokens: TokenQuery, most = this.#most): Promise<SearchEntry[]> {
    const key = JSON.stringify([tokens, most]);
    const matches = this.#lookedUp.get(key) ?? (await this.#lookUp(tokens, most + 1));
    this.#lookedUp.set(key, matches);
    this.add(matches);
    return matches;
  }

  /** Stops once the steps together have more matches than the most, and tells so. */
  async #overflows(...steps: TokenQuery[]): Promise<boolean> {
    const found = new Set<string>();
    for (const tokens of steps) {
      for (const { entityId } of await this.#addMatches(tokens)) found.add(entityId);
      if (found.size > this.#most) return true;
    }
    return false;
  }

  /** The index has the 12 and the 3 of "A-12-3" in every parts list. A look-up that such entries fill is made longer. */
  async #overflowsWithMatches(tokens: TokenQuery, countMatches: (entries: SearchEntry[]) => number): Promise<boolean> {
    const first = await this.#addMatches(tokens);
    if (first.length <= this.#most) return false;
    if (this.#most >= MOST_SIFTED || countMatches(first) > this.#most / 2) return true;
    const longer = await this.#addMatches(tokens, MOST_SIFTED);
    return longer.length > MOST_SIFTED || countMatches(longer) > this.#most;
  }

  /** A reference has a thousand possible slips, and most queries are plainly not one. */
  async #mayBeReference(query: ParsedQuery): Promise<boolean> {
    const all = knownFragments(query);
    return all.length === 0 || (await this.#lookUp({ all }, 1)).length > 0;
  }

  /** Adds what the query may match, and tells whether some of it was left out. */
  async gather(query: ParsedQuery, around: Surroundings | undefined): Promise<boolean> {
    const ways = tokenQueries(query);
    if (!ways || !around) return false;
    const mayBeSlip = query.nearCodes.length > 0 && (await this.#mayBeReference(query));
    if (mayBeSlip && (await this.#overflows({ any: query.nearCodes.map(token.code) }))) return true;

    // For most queries, one look-up gives every match.
    const everyWay = around.atOnce && widened({ any: [ways.asReference, ...ways.asOneFragment, around.atOnce] });
    const mostAtOnce = Math.min(this.#most, MOST_WIDENED);
    const first = everyWay ? await this.#addMatches(everyWay, mostAtOnce) : [];
    if (everyWay && first.length <= mostAtOnce) return around.isCapped;

    // With too many, the best must not be left to chance, so the ways are taken in turn from the most exact.
    if (await this.#overflows(ways.asReference)) return true;
    const areAllByName = first.length > this.#most && first.every((entry) => hasAllInName(entry, query));
    if (areAllByName || (await this.#overflows(ways.inName))) return true;
    const countMatches = (entries: SearchEntry[]) => ranked(entries, query, around).length;
    const onlyAround = around.steps.map((step) => ({ of: step, without: ways.anywhere }));
    const areTooMany =
      (await this.#overflowsWithMatches({ of: ways.anywhere, without: ways.inName }, countMatches)) ||
      countMatches(first) > this.#most ||
      (await this.#overflows(...onlyAround));
    if (!areTooMany) return around.isCapped;
    await this.#addMatches(around.asBin);
    return true;
  }
}
