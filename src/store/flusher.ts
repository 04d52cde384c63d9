// Puts a database and its log on the disk a little at a time, for as long as a large write goes on. Flushed at once at
// its commit, hundreds of megabytes hold up every other sync on that disk, and with the audit's, every call.
// This is a process of its own: in the writer's, closing the database's file would drop SQLite's locks on it.
import { open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";

async function keepFlushed(path: string, pauseMs: number): Promise<void> {
  const file = await open(path, "r+");
  while (process.connected) {
    await file.datasync();
    await sleep(pauseMs);
  }
}

const [database = ""] = process.argv.slice(2);
// The log's pages are written again and again. The file gets them all in one burst, at the end.
await Promise.all([keepFlushed(`${database}-wal`, 200), keepFlushed(database, 10)]);
