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
    if (await this.#overflows({ of: ways.anywhere, without: ways.inName })) return true;
    const onlyAround = around.steps.map((step) => ({ of: step, without: ways.anywhere }));
    const areTooMany = ranked(first, query, around).length > this.#most || (await this.#overflows(...onlyAround));
    if (!areTooMany) return around.isCapped;
    await this.#addMatches(around.asBin);
    return true;
  }
}
