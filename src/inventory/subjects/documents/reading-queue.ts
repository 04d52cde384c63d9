import { setTimeout as sleep } from "node:timers/promises";
import type { ExpressionBuilder } from "kysely";
import { messageOf, ToolError } from "../../../core/errors.js";
import type { Logger } from "../../../core/logger.js";
import type { Progress } from "../../../core/tool.js";
import type { WorkerJob } from "../../../core/workers.js";
import type { Blob } from "../../../store/inventory-tables.js";
import { withLease } from "../../../store/lease.js";
import type { Access } from "../../../store/store.js";
import type { RecordTables } from "../../../store/tables.js";
import type { Services } from "../../kernel/tool.js";
import { documentIndex } from "./searching.js";

const LOOK_EVERY_MS = 2000;
const INDEX_EVERY_MS = 10_000;
const PAUSE_AFTER_FAULT_MS = 30_000;

/**
 * Reads in the background the attachments that wait for OCR or for a new reading. The queue is the contents' own rows,
 * so it survives a kill, and one process of all the servers works on it at a time.
 */
export class ReadingQueue {
  readonly #services: Services;
  readonly #access: Access;
  readonly #logger: Logger;
  readonly #closing = new AbortController();
  /** For each tenant, the state of its texts when its index was last started. */
  readonly #indexedStates = new Map<string, string>();
  #lastTenantId = "";
  #watching: Promise<void> | undefined;

  constructor(services: Services, access: Access, logger: Logger) {
    this.#services = services;
    this.#access = access;
    this.#logger = logger;
  }

  /** For a server. It also builds the indexes of new attachments, so that a first question finds them embedded. */
  watch({ buildsIndexes }: { buildsIndexes: boolean }): void {
    this.#watching ??= Promise.all([
      this.#repeat(LOOK_EVERY_MS, () => this.#readWaiting()),
      buildsIndexes && this.#repeat(INDEX_EVERY_MS, () => this.#indexChanged()),
    ]).then(() => {});
  }

  /** For a command. It resolves once nothing waits, whichever process has read it. */
  async finish(progress: Progress): Promise<void> {
    const report = async () => {
      const { files, pages } = await this.waiting();
      progress(`Files left to read: ${files}. Pages left for OCR: ${pages}`);
    };
    while (await this.#next()) {
      await report();
      if (!(await this.#readWaiting(report))) await sleep(500);
    }
  }

  async waiting(): Promise<{ files: number; pages: number }> {
    const rows = await this.#services.records.read((db) =>
      db.selectFrom("blobs").select(["ocrDone", "ocrTotal"]).where(isWaiting).execute(),
    );
    return { files: rows.length, pages: rows.reduce((sum, { ocrDone, ocrTotal }) => sum + ocrTotal - ocrDone, 0) };
  }

  async #repeat(everyMs: number, work: () => Promise<unknown>): Promise<void> {
    const { signal } = this.#closing;
    const pause = (ms: number) => sleep(ms, undefined, { signal, ref: false }).catch(() => {});
    for (await pause(LOOK_EVERY_MS); !signal.aborted; await pause(everyMs)) {
      try {
        await work();
      } catch (error) {
        const isOutage = error instanceof ToolError && error.code === "UNAVAILABLE";
        if (signal.aborted || isOutage) continue;
        this.#logger.warn({}, `Reading attachments stopped, and will go on: ${messageOf(error)}`);
        await pause(PAUSE_AFTER_FAULT_MS);
      }
    }
  }

  /** Tenants take turns. Within one, the file that has had the fewest turns is next, so a long scan holds up no photo. */
  async #next(): Promise<Blob | undefined> {
    const firstAfter = (tenantId: string) =>
      this.#services.records.read((db) =>
        db
          .selectFrom("blobs")
          .selectAll()
          .where(isWaiting)
          .where("tenantId", ">", tenantId)
          .orderBy("tenantId")
          .orderBy("textVersion")
          .limit(1)
          .executeTakeFirst(),
      );
    const blob = await firstAfter(this.#lastTenantId);
    return blob || !this.#lastTenantId ? blob : firstAfter("");
  }

  /** False when nothing waits, or another process is at work. */
  async #readWaiting(onStep?: () => Promise<void>): Promise<boolean> {
    if (!(await this.#next())) return false;
    return withLease(this.#access, "reading", async (lost) => {
      const signal = AbortSignal.any([lost, this.#closing.signal]);
      for (let blob = await this.#next(); blob && !signal.aborted; blob = await this.#next()) {
        this.#lastTenantId = blob.tenantId;
        await this.#giveTurn(blob, signal, onStep);
      }
    });
  }

  async #giveTurn({ tenantId, hash, waitsFor }: Blob, signal: AbortSignal, onStep?: () => Promise<void>) {
    const { readAgain, recognizeSomePages } = await import("./reading-steps.js");
    const { records, workers } = this.#services;
    const key = { tenantId, hash };
    const afterStep = async () => {
      (await documentIndex(this.#services, tenantId)).markStale();
      await onStep?.();
    };
    if (waitsFor !== "reading") return recognizeSomePages(records, key, signal, afterStep);
    const job: WorkerJob = { lane: "index", tenantId, callerId: "reading", task: "readAgain", input: key };
    await workers.always(job, () => readAgain(records, key, signal));
    await afterStep();
  }

  async #indexChanged(): Promise<void> {
    const states = await this.#services.records.read((db) =>
      db
        .selectFrom("blobs")
        .select(["tenantId", db.fn.countAll().as("count"), db.fn.sum("textVersion").as("versions")])
        .where("pageCount", ">", 0)
        .where("releasedAt", "is", null)
        .groupBy("tenantId")
        .execute(),
    );
    for (const { tenantId, count, versions } of states) {
      const state = `${count} ${versions}`;
      if (this.#indexedStates.get(tenantId) === state) continue;
      this.#indexedStates.set(tenantId, state);
      (await documentIndex(this.#services, tenantId)).warmUp();
    }
  }

  /** Tells the work to stop at once. The promise resolves when it has. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#watching;
  }
}

/** A content whose documents were all deleted keeps waiting, in case an undo brings one back. */
const isWaiting = ({ and, eb, exists, selectFrom }: ExpressionBuilder<RecordTables, "blobs">) =>
  and([
    eb("waitsFor", "is not", null),
    exists(
      selectFrom("documents")
        .select("id")
        .whereRef("documents.tenantId", "=", "blobs.tenantId")
        .whereRef("contentHash", "=", "blobs.hash"),
    ),
  ]);
