import { type Kysely, sql } from "kysely";
import { OverBudget } from "../core/budget.js";
import { byId, distinct } from "../core/lists.js";
import { within } from "../core/timeout.js";
import type { Lane, WorkerJob, Workers } from "../core/workers.js";
import { forKeys } from "../store/bulk.js";
import type { Database } from "../store/database.js";
import { type PassageTables, readFact } from "../store/passage-file.js";
import { type Language, plainLanguageOf, queryTerms } from "./analysis.js";
import type { Embedder } from "./embedders/embedder.js";
import type { EmbeddingProgress } from "./embedding.js";
import { excerptOf } from "./excerpt.js";
import { isCode, MOST_PASSAGES_OF_A_CODE, withCodesFirst } from "./fusion.js";
import type { CorpusName, ListSources } from "./indexing.js";
import { corpusId, type IndexReport, indexSources, isLarge } from "./indexing.js";
import { type Candidate, isIndexed, passagesWith, rankByKeyword } from "./keyword-ranking.js";
import { SemanticSearch } from "./semantic-search.js";

type Db = Kysely<PassageTables>;

/** Any text is a valid query, and this much of it is read. */
const LONGEST_QUERY = 4000;
const FRESH_FOR_MS = 1000;
const LONGEST_WAIT_FOR_INDEX_MS = 10_000;
/** Each further passage of one page keeps this much of its score, so that other pages get a place. */
const SAME_SOURCE_DISCOUNT = 0.75;

export interface Hit {
  key: string;
  signature: string;
  title: string;
  section: string;
  page: number | null;
  score: number;
  excerpt: string;
}

export interface SearchResult {
  hits: Hit[];
  mode: "keyword" | "hybrid";
  /** Why the answer may be worse than usual. */
  notice?: string;
  /** The notice is about the search itself, and not only that it found nothing. */
  isPartial: boolean;
}

/** What is left of a search once the query has its vector. `keys` limits it to those sources. */
export interface RankRequest {
  query: string;
  k: number;
  keys?: string[];
  vector?: Float32Array;
}

interface Parts {
  name: CorpusName;
  listSources: ListSources;
  embedder: Embedder | undefined;
  workers: Workers;
}

/** The searchable passages of one corpus. */
export class PassageIndex {
  readonly #file: Database<PassageTables>;
  readonly #parts: Parts;
  readonly #closing = new AbortController();
  readonly #semantic: SemanticSearch | undefined;
  #running: Promise<IndexReport> | undefined;
  #listedAt = Number.NEGATIVE_INFINITY;

  constructor(file: Database<PassageTables>, parts: Parts) {
    const { embedder } = parts;
    this.#semantic = embedder && new SemanticSearch(file, embedder, this.#closing.signal);
    this.#file = file;
    this.#parts = parts;
  }

  /** Brings the keyword index up to date with the sources as they are now. */
  async refresh(): Promise<IndexReport> {
    await this.#running?.catch(() => {});
    this.#running ??= this.#reindex().finally(() => {
      this.#running = undefined;
    });
    return this.#running;
  }

  /** A corpus takes its turns as a caller of its own. */
  #job(lane: Lane, task: string, input: unknown): WorkerJob {
    const id = corpusId(this.#parts.name);
    return { lane, tenantId: id, callerId: "index", task, input };
  }

  async #reindex(): Promise<IndexReport> {
    const startedAt = performance.now();
    const { name, listSources, workers } = this.#parts;
    const report = await workers.whenLarge(this.#job("index", "index", name), async (budget) =>
      indexSources(this.#file, await listSources(budget), this.#closing.signal, budget),
    );
    this.#listedAt = startedAt;
    return report;
  }

  /** Resolves once every passage has its vector, whichever process computes it. False when meaning is off. */
  async embedAll(onProgress?: (progress: EmbeddingProgress) => void): Promise<boolean> {
    await this.#semantic?.complete(onProgress);
    return this.#semantic !== undefined;
  }

  /** Starts the work that a first search would otherwise wait for. What fails here fails there again, and is reported. */
  warmUp(): void {
    this.refresh().then(
      () => this.#semantic?.start(),
      () => {},
    );
  }

  /** Makes the next search look at the sources first, however lately they were listed. */
  markStale(): void {
    this.#listedAt = Number.NEGATIVE_INFINITY;
  }

  /** False when indexing takes longer than a call should wait. It then goes on in the background. */
  async #catchUp(): Promise<boolean> {
    if (performance.now() - this.#listedAt < FRESH_FOR_MS) return true;
    return (await within(LONGEST_WAIT_FOR_INDEX_MS, this.refresh())) !== undefined;
  }

  /** `keys` limits the search to those sources. */
  async search(asked: string, k: number, keys?: string[]): Promise<SearchResult> {
    const query = asked.slice(0, LONGEST_QUERY);
    if (keys && !(await this.#hasAll(keys))) this.markStale();
    const isComplete = await this.#catchUp();
    const { vector, notice: whyNot } = (await this.#semantic?.vectorOf(query)) ?? {};
    const request = { query, k, keys, vector };
    const { name: corpus, workers } = this.#parts;
    const hits = await workers.whenLarge(this.#job("read", "rank", { corpus, request }), async (budget) => {
      if (budget && (await isLarge(this.#file))) throw new OverBudget();
      return this.rank(request);
    });
    const noMatch =
      hits.length === 0 ? "No passage has these words. Try others, in the documents' own language." : undefined;
    const notice = isComplete ? (whyNot ?? noMatch) : "Indexing is still under way, so some text was not searched.";
    return { hits, mode: vector ? "hybrid" : "keyword", notice, isPartial: !isComplete || whyNot !== undefined };
  }

  rank({ query, k, keys, vector }: RankRequest): Promise<Hit[]> {
    return this.#file.snapshot(async (db) => {
      const sourceIds = keys && (await forKeys(keys, (some) => sourcesAmong(db, some).execute())).map(({ id }) => id);
      const terms = await queryTerms(query, await languagesIn(db), (term) => isIndexed(db, term));
      const byKeyword = await rankByKeyword(db, terms, sourceIds);
      const asHits = (ranked: Candidate[]) => hitsOf(db, spread(ranked).slice(0, k), new Set(terms));
      if (!vector || !this.#semantic) return asHits(byKeyword);
      const fused = await this.#semantic.fuse(db, { vector, language: plainLanguageOf(query), sourceIds }, byKeyword);
      const holders = [];
      for (const code of terms.filter(isCode))
        holders.push(await passagesWith(db, code, MOST_PASSAGES_OF_A_CODE, sourceIds));
      return asHits(withCodesFirst(fused, distinct(holders)));
    });
  }

  async #hasAll(keys: string[]): Promise<boolean> {
    const counting = sql<{ count: number }>`
      select count(*) as count from sources where key in (select value from json_each(${JSON.stringify(keys)}))`;
    const { rows } = await this.#file.read((db) => counting.execute(db));
    return rows[0]?.count === keys.length;
  }

  sources(keys: string[]) {
    return this.#file.snapshot((db) => forKeys(keys, (some) => sourcesAmong(db, some).execute()));
  }

  async status() {
    return this.#file.snapshot(async (db) => {
      const { count } = await db
        .selectFrom("passages")
        .select(db.fn.countAll<number>().as("count"))
        .executeTakeFirstOrThrow();
      const problems = await db
        .selectFrom("sources")
        .select(["key", "problem"])
        .where("problem", "is not", null)
        .execute();
      return { passages: count, problems };
    });
  }

  async indexedAt(): Promise<string | null> {
    return (await this.#file.read((db) => readFact(db, "indexedAt"))) ?? null;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    while (this.#running) await this.#running.catch(() => {});
    await this.#semantic?.stopped();
    await this.#file.close();
  }
}

const sourcesAmong = (db: Db, keys: string[]) =>
  db.selectFrom("sources").select(["id", "key", "signature", "title"]).where("key", "in", keys);

async function languagesIn(db: Db): Promise<Language[]> {
  const languages: Language[] = [];
  for (const language of ["en", "fr"] as const) {
    const used = await db
      .selectFrom("sources")
      .select("id")
      .where("language", "=", language)
      .limit(1)
      .executeTakeFirst();
    if (used) languages.push(language);
  }
  return languages;
}

function spread(ranked: Candidate[]): Candidate[] {
  const seen = new Map<number, number>();
  return ranked
    .toSorted((a, b) => b.score - a.score)
    .map((candidate) => {
      const earlier = seen.get(candidate.sourceId) ?? 0;
      seen.set(candidate.sourceId, earlier + 1);
      return { ...candidate, score: candidate.score * SAME_SOURCE_DISCOUNT ** earlier };
    })
    .sort((a, b) => b.score - a.score);
}

async function hitsOf(db: Db, best: Candidate[], terms: Set<string>): Promise<Hit[]> {
  const passages = byId(
    await forKeys(
      best.map(({ id }) => id),
      (ids) =>
        db
          .selectFrom("passages")
          .innerJoin("sources", "sources.id", "passages.sourceId")
          .select(["passages.id", "key", "signature", "title", "language", "section", "page", "text"])
          .where("passages.id", "in", ids)
          .execute(),
    ),
  );
  return best.flatMap(({ id, score }) => {
    const passage = passages.get(id);
    if (!passage) return [];
    const { key, signature, title, section, page, text, language } = passage;
    return {
      key,
      signature,
      title,
      section,
      page,
      score: Number(score.toPrecision(3)),
      excerpt: excerptOf(text, terms, language),
    };
  });
}
