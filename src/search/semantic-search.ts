import { setTimeout as sleep } from "node:timers/promises";
import type { Kysely } from "kysely";
import { within } from "../core/timeout.js";
import { forKeys } from "../store/bulk.js";
import type { Database } from "../store/database.js";
import type { PassageTables } from "../store/passage-file.js";
import type { Language } from "./analysis.js";
import type { Embedder } from "./embedders/embedder.js";
import { dropVectorsOfOtherSize, type EmbeddingProgress, embedWaiting, progressOf } from "./embedding.js";
import { fusedScore } from "./fusion.js";
import type { Candidate } from "./keyword-ranking.js";
import { afterFailure, byKeyword } from "./notices.js";
import { VectorSet } from "./vectors.js";

type Db = Kysely<PassageTables>;

const CLOSEST_CONSIDERED = 200;
/** With fewer vectors than this share, meaning would favour whichever pages came first. */
const LEAST_COVERAGE = 0.9;
/** Long enough for a model to load from the disk. */
const LONGEST_WAIT_MS = 10_000;
/** Long enough to learn that a model cannot be had. */
const FIRST_WAIT_MS = 2000;
/** A local model embeds this many within the longest wait. */
const FEW_PASSAGES = 32;
const RETRY_AFTER_MS = 60_000;

const isFarBehind = (progress?: EmbeddingProgress): progress is EmbeddingProgress =>
  progress !== undefined && progress.done < progress.total * LEAST_COVERAGE;

interface Question {
  vector: Float32Array;
  language: Language | undefined;
  sourceIds?: number[];
}

/** Search by meaning over one corpus: it keeps the vectors up to date, and fuses their ranking with the keywords'. */
export class SemanticSearch {
  readonly #file: Database<PassageTables>;
  readonly #embedder: Embedder;
  readonly #signal: AbortSignal;
  readonly #vectors: VectorSet;
  #running: Promise<void> | undefined;
  #failure: { error: unknown; until: number } | undefined;

  constructor(file: Database<PassageTables>, embedder: Embedder, signal: AbortSignal) {
    this.#file = file;
    this.#embedder = embedder;
    this.#signal = signal;
    this.#vectors = new VectorSet(embedder.model);
  }

  #recentFailure() {
    return this.#failure && performance.now() < this.#failure.until ? this.#failure : undefined;
  }

  #progress() {
    return this.#file.snapshot((db) => progressOf(db, this.#embedder.model));
  }

  /** Embeds in the background whatever is waiting. */
  start(): void {
    if (this.#signal.aborted || this.#recentFailure()) return;
    this.#running ??= embedWaiting(this.#file, this.#embedder, this.#signal)
      .catch((error) => {
        this.#failure = { error, until: performance.now() + RETRY_AFTER_MS };
      })
      .finally(() => {
        this.#running = undefined;
      });
  }

  async stopped(): Promise<void> {
    await this.#running;
  }

  async complete(onProgress?: (progress: EmbeddingProgress) => void): Promise<void> {
    for (let progress = await this.#progress(); progress; progress = await this.#progress()) {
      const failure = this.#recentFailure();
      if (failure) throw failure.error;
      onProgress?.(progress);
      this.start();
      await Promise.all([within(1000, this.stopped()), sleep(20)]);
    }
  }

  /** Starts embedding, and waits where that soon gives a better answer, or the reason why there is none. */
  async #catchUp(): Promise<EmbeddingProgress | undefined> {
    let progress = await this.#progress();
    if (!progress) return undefined;
    const [startedAt, isFirst] = [performance.now(), this.#running === undefined];
    this.start();
    while (isFarBehind(progress) && this.#running) {
      const { isAtHand } = this.#embedder;
      const isSoonDone = isAtHand && progress.total - progress.done <= FEW_PASSAGES;
      const patience = isSoonDone ? LONGEST_WAIT_MS : isFirst && isAtHand !== undefined ? FIRST_WAIT_MS : 0;
      if (performance.now() - startedAt >= patience) break;
      await within(100, this.stopped());
      progress = await this.#progress();
    }
    return progress;
  }

  /** The query's vector or, when keywords must answer alone, the reason. */
  async vectorOf(query: string): Promise<{ vector?: Float32Array; notice?: string }> {
    if (query.trim() === "") return {};
    const progress = await this.#catchUp();
    if (isFarBehind(progress)) {
      const failure = this.#recentFailure();
      if (failure) return afterFailure(failure.error);
      return byKeyword(
        this.#embedder.preparing ?? `${progress.done} of ${progress.total} passages are embedded so far`,
      );
    }
    try {
      const [vector] = (await within(LONGEST_WAIT_MS, this.#embedder.embed([query], "query"))) ?? [];
      if (!vector) return byKeyword(this.#embedder.preparing ?? "the embedding model did not answer in time");
      if (!(await dropVectorsOfOtherSize(this.#file, this.#embedder.model, vector.length))) return { vector };
      this.start();
      return byKeyword("the model has changed, and the passages are being embedded again");
    } catch (error) {
      return afterFailure(error);
    }
  }

  /** `db` is the snapshot that `keyword` was ranked in. `sourceIds` limits the scan itself, not its result. */
  async fuse(db: Db, { vector: query, language, sourceIds }: Question, keyword: Candidate[]): Promise<Candidate[]> {
    const embedded = (column: "passages.id" | "passages.sourceId" | "vectors.id", ids: number[]) =>
      forKeys(ids, (some) =>
        // A cross join fixes the order. Left to itself, SQLite starts from all of the model's vectors.
        (column === "vectors.id"
          ? db.selectFrom("vectors").crossJoin("passages")
          : db.selectFrom("passages").crossJoin("vectors")
        )
          .crossJoin("sources")
          .whereRef("vectors.hash", "=", "passages.hash")
          .whereRef("sources.id", "=", "sourceId")
          .select(["passages.id", "sourceId", "language", "vectors.id as vectorId"])
          .where("model", "=", this.#embedder.model)
          .where(column, "in", some)
          .execute(),
      );

    await this.#vectors.catchUp(db, query.length);
    const allowed = sourceIds && (await embedded("passages.sourceId", sourceIds));
    const similarities = this.#vectors.compare(
      query,
      CLOSEST_CONSIDERED,
      allowed && new Set(allowed.map(({ vectorId }) => vectorId)),
    );
    const best = new Set(similarities.best);
    const closest =
      allowed?.filter(({ vectorId }) => best.has(vectorId)) ?? (await embedded("vectors.id", similarities.best));
    for (const { vectorId } of closest) best.delete(vectorId);
    this.#vectors.forget([...best]);

    // A passage that has no vector yet keeps its keyword score.
    const fused = new Map(keyword.map((candidate) => [candidate.id, candidate]));
    const keywordScores = new Map(keyword.map(({ id, score }) => [id, score]));
    const passages = [...closest, ...(await embedded("passages.id", [...fused.keys()]))].map((passage) => ({
      ...passage,
      own: similarities.relative(passage.vectorId) ?? 0,
    }));
    // As with keywords, a passage is judged by its page too.
    const ofPage = new Map<number, number>();
    for (const { sourceId, own } of passages) ofPage.set(sourceId, Math.max(own, ofPage.get(sourceId) ?? 0));
    for (const { id, sourceId, own, language: written } of passages) {
      const meaning = (own + (ofPage.get(sourceId) ?? 0)) / 2;
      fused.set(id, { id, sourceId, score: fusedScore(keywordScores.get(id) ?? 0, meaning, written, language) });
    }
    return [...fused.values()].filter(({ score }) => score > 0);
  }
}
