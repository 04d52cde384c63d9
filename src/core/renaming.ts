import { rename } from "node:fs/promises";
import pRetry from "p-retry";
import { systemCodeOf } from "./errors.js";

/** What Windows answers while another process has the file open. */
export const isInUse = (error: unknown) => ["EBUSY", "EPERM"].includes(systemCodeOf(error));

/** On Windows, a virus scanner or the indexer holds a file for a moment after it is written. Waits up to 6 seconds. */
export const renameWhenFree = (from: string, to: string) =>
  pRetry(() => rename(from, to), { retries: 7, minTimeout: 50, shouldRetry: ({ error }) => isInUse(error) });
