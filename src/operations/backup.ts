import { createReadStream, existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { sql } from "kysely";
import { withDraft } from "../core/drafts.js";
import { conflict, invalid, messageOf, systemCodeOf, ToolError } from "../core/errors.js";
import { renameWhenFree } from "../core/renaming.js";
import type { Progress } from "../core/tool.js";
import { copyAccessTables } from "../store/access-file.js";
import { copyTable, tablesOf } from "../store/copy.js";
import { AUDIT_TABLES } from "../store/migrations/calls.js";
import { damageIn, openSqlite } from "../store/sqlite.js";
import { makeFolder, openOneFileStore, openStore } from "../store/store.js";
import type { WorkerSetting } from "../workers/messages.js";
import { inOwnProcess } from "../workers/worker-process.js";
import { transfer } from "./transfer.js";

// The work on a draft runs in a process of its own, which has ended by the time the draft is renamed or removed.

async function withDraftFile<T>(parent: string, purpose: string, work: (draft: string) => Promise<T>): Promise<T> {
  try {
    return await withDraft(parent, purpose, (folder) => work(join(folder, "draft.sqlite")));
  } catch (error) {
    const cause = error instanceof ToolError ? error.cause : error;
    if (/^E[A-Z]+$/.test(systemCodeOf(cause)))
      throw new ToolError("UNAVAILABLE", `Nothing was changed. ${messageOf(cause)}`);
    throw error;
  }
}

/** The records are those of one instant. The rest is read after them, so it has their tenants and their calls. */
export async function writeBackup(home: string, draft: string, progress: Progress): Promise<void> {
  const store = await openStore(home);
  await store.records.read((db) => sql`vacuum into ${draft}`.execute(db));
  const file = await openSqlite(draft);
  await file.write((to) => store.access.snapshot((from) => copyAccessTables(from, to)));
  const copy = await openOneFileStore(draft);
  await copy.calls.write((to) =>
    store.calls.snapshot(async (from) => {
      for (const table of AUDIT_TABLES) await copyTable(from, to, table, progress);
    }),
  );
  // Closing does not empty the log into the file until the driver's statements are collected.
  await copy.calls.read((db) => sql`pragma wal_checkpoint(truncate)`.execute(db));
}

export async function backUp(home: string, file: string, progress: Progress): Promise<void> {
  if (existsSync(file)) throw conflict(`${file} already exists. Give a new name.`);
  await withDraftFile(dirname(file), "backup", async (draft) => {
    await writeFile(draft, "", { mode: 0o600 });
    await inOwnProcess({ home }, "backUp", draft, progress);
    await renameWhenFree(draft, file);
  });
}

async function problemOf(file: string): Promise<string | undefined> {
  const database = await openSqlite(file);
  try {
    const tables = await database.read(tablesOf);
    return tables.includes("tenants") && tables.includes("audit")
      ? await damageIn(database)
      : "it lacks the records or the audit";
  } finally {
    await database.close();
  }
}

export async function restoreDraft(
  { file, draft }: { file: string; draft: string },
  { home, database }: WorkerSetting,
  progress: Progress,
) {
  const problem = await problemOf(draft).catch((error) => messageOf(error.cause ?? error));
  if (problem) throw invalid(`${file} is not a whole Millwright backup: ${problem}`);
  return transfer(await openOneFileStore(draft), await openStore(home, database), progress);
}

/** Works on a copy inside the home, since an older backup is migrated first. Gives the rows of each table. */
export function restore(file: string, target: WorkerSetting, progress: Progress) {
  return withDraftFile(makeFolder(target.home), "restore", async (draft) => {
    await writeFile(draft, createReadStream(file));
    return inOwnProcess<Record<string, number>>(target, "restore", { file, draft }, progress);
  });
}
