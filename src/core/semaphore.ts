import { E_TIMEOUT, Semaphore, type SemaphoreInterface, withTimeout } from "async-mutex";
import { ToolError } from "./errors.js";

export const LONGEST_WAIT_MS = 30_000;

export const waitedTooLong = () =>
  new ToolError("UNAVAILABLE", "The database is busy with another write. Nothing was written: try again.");

/** Runs at most `size` jobs of one key at a time, in order. A job that has waited `waitMs` is dropped. */
export class KeyedSemaphore {
  readonly #queues = new Map<string, { semaphore: SemaphoreInterface; jobs: number }>();
  readonly #size: number;
  readonly #waitMs: number;

  constructor({ size = 1, waitMs = LONGEST_WAIT_MS } = {}) {
    this.#size = size;
    this.#waitMs = waitMs;
  }

  isBusy(key: string): boolean {
    return this.#queues.has(key);
  }

  async run<T>(key: string, job: () => Promise<T>): Promise<T> {
    const queue = this.#queues.get(key) ?? { semaphore: new Semaphore(this.#size), jobs: 0 };
    this.#queues.set(key, queue);
    const mayTimeOut = ++queue.jobs > this.#size && Number.isFinite(this.#waitMs);
    try {
      return await (mayTimeOut ? withTimeout(queue.semaphore, this.#waitMs) : queue.semaphore).runExclusive(job);
    } catch (error) {
      throw error === E_TIMEOUT ? waitedTooLong() : error;
    } finally {
      if (--queue.jobs === 0) this.#queues.delete(key);
    }
  }
}
