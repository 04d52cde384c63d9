import { type ChildProcess, fork } from "node:child_process";
import { statfsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../core/errors.js";

const MEGABYTE = 1024 * 1024;
/** Left free for the audit, without which no call is answered. Its own log grows to 4 MB. */
const RESERVE_BYTES = 6 * MEGABYTE;
const LARGE_BYTES = MEGABYTE;
const FLUSHED_FROM_BYTES = 16 * MEGABYTE;
const LONGEST_WAIT_FOR_READERS_MS = 2000;

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** The write is as safe without it, so its failure is of no concern. */
const startFlusher = (file: string) =>
  fork(new URL("./flusher.js", import.meta.url), [file], {
    execArgv: [],
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  }).on("error", () => {});

/**
 * Keeps a large write from filling the disk. SQLite puts new pages in its log, then copies them to the file, so they
 * need room twice. And it keeps the log at its largest size, even when the write failed.
 */
export class WriteAheadLog {
  readonly #file: string;
  readonly #pragma: (text: string) => number;
  #flusher: ChildProcess | undefined;

  /** `pragma` runs on the connection that writes. */
  constructor(file: string, pragma: (text: string) => number) {
    this.#file = file;
    this.#pragma = pragma;
  }

  /** False when another connection is still using the log. */
  empty(): boolean {
    try {
      return this.#pragma("wal_checkpoint(truncate)") === 0;
    } catch {
      // A write that follows meets the same fault, and reports it.
      return true;
    }
  }

  async giveRoomBack(): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_FOR_READERS_MS;
    while (sizeOf(`${this.#file}-wal`) > LARGE_BYTES && !this.empty() && performance.now() < deadline) await sleep(20);
    this.#flusher?.kill("SIGKILL");
    this.#flusher = undefined;
  }

  /** For the transaction that has just begun. The function refuses once the disk could no longer take it whole. */
  roomGuard(): () => void {
    const pageSize = this.#pragma("page_size");
    const bytesAtStart = this.#pragma("page_count") * pageSize;
    const logAtStart = sizeOf(`${this.#file}-wal`);
    return () => {
      const bytes = this.#pragma("page_count") * pageSize;
      const logged = sizeOf(`${this.#file}-wal`) - logAtStart;
      if (bytes - bytesAtStart < LARGE_BYTES && logged < LARGE_BYTES) return;
      if (logged > FLUSHED_FROM_BYTES) this.#flusher ??= startFlusher(this.#file);
      const notYetLogged = Math.max(0, bytes - bytesAtStart - logged);
      const notYetCopied = Math.max(0, bytes - sizeOf(this.#file));
      const { bavail, bsize } = statfsSync(dirname(this.#file));
      if (bavail * bsize < notYetLogged + notYetCopied + RESERVE_BYTES)
        throw new ToolError(
          "UNAVAILABLE",
          "Storage is unavailable: the disk is too full for this write. Nothing was written.",
        );
    };
  }
}
