import { existsSync, mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf, ToolError } from "../core/errors.js";
import { ACCESS_FILE, moveAccessToItsFile } from "./access-file.js";
import { insertAll } from "./bulk.js";
import type { Database } from "./database.js";
import { migrate, storedVersion } from "./migrate.js";
import { ACCESS_MIGRATIONS } from "./migrations/access.js";
import { CALL_MIGRATIONS } from "./migrations/calls.js";
import { RECORD_MIGRATIONS } from "./migrations/records.js";
import { openSqlite } from "./sqlite.js";
import type { AccessTables, CallTables, RecordTables } from "./tables.js";

export const RECORDS_FILE = "records.sqlite";

export type Records = Database<RecordTables>;
export type Access = Database<AccessTables>;
export type Calls = Database<CallTables>;

/** Three files on SQLite and three pools on PostgreSQL, so that a long write holds up no audit and no revocation. */
export interface Store {
  records: Records;
  access: Access;
  calls: Calls;
  close(): Promise<void>;
}

export function makeFolder(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return path;
  } catch (error) {
    throw new ToolError("UNAVAILABLE", `Cannot use the data folder: ${messageOf(error)}. Choose another with --home.`);
  }
}

/** New records would come with a new tenant, whose credentials would take the place of the real ones. */
function refuseIfRecordsAreMissing(home: string): void {
  if (!existsSync(join(home, ACCESS_FILE)) || statSync(join(home, RECORDS_FILE), { throwIfNoEntry: false })?.size)
    return;
  throw new ToolError(
    "UNAVAILABLE",
    `The home has its credentials, but ${RECORDS_FILE} is missing or empty. Put that file back, or restore a backup into a new home.`,
  );
}

/** One that is already in use stays so, and `doctor` says how to move it. */
async function refuseNewUnlessUtf8(records: Records): Promise<void> {
  const encoding = records.server?.encoding ?? "UTF8";
  if (encoding === "UTF8" || (await records.snapshot((db) => storedVersion(db, "records"))) > 0) return;
  const { CREATE_UTF8 } = await import("./postgres-errors.js");
  throw new ToolError(
    "UNAVAILABLE",
    `The database's encoding is ${encoding}, and Millwright needs UTF8 to hold any text. Have another made: ${CREATE_UTF8}`,
  );
}

export async function openStore(home: string, url?: string): Promise<Store> {
  if (!url) {
    refuseIfRecordsAreMissing(home);
    return migrated((file) => openSqlite(join(makeFolder(home), file)), moveAccessToItsFile);
  }
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new ToolError("VALIDATION", "The database URL must look like postgres://user:password@host:5432/database.");
  }
  const { openPostgres } = await import("./postgres.js");
  return migrated((file) => openPostgres(url, file === RECORDS_FILE ? 10 : 5));
}

/** A backup holds all three parts in one file. */
export const openOneFileStore = (file: string) => migrated(() => openSqlite(file));

async function migrated(
  open: <Tables>(file: string) => Promise<Database<Tables>>,
  placeAccess?: (records: Records, access: Access) => Promise<void>,
): Promise<Store> {
  const opened: { close(): Promise<void> }[] = [];
  const close = async () => {
    await Promise.all(opened.splice(0).map((database) => database.close()));
  };
  async function part<Tables>(file: string): Promise<Database<Tables>> {
    const database = await open<Tables>(file);
    opened.push(database);
    return database;
  }
  try {
    const records = await part<RecordTables>(RECORDS_FILE);
    await refuseNewUnlessUtf8(records);
    await migrate(records, "records", RECORD_MIGRATIONS);
    const access = await part<AccessTables>(ACCESS_FILE);
    await placeAccess?.(records, access);
    await migrate(access, "access", ACCESS_MIGRATIONS);
    const calls = await part<CallTables>("calls.sqlite");
    await migrate(calls, "calls", CALL_MIGRATIONS);
    return { records, access, calls, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** `create` gives the value of a setting that has none yet. Of processes that race to set it, all get the same. */
export async function readSetting(access: Access, name: string, create?: () => Promise<string>): Promise<string> {
  const row = await access.read((db) =>
    db.selectFrom("settings").select("value").where("name", "=", name).executeTakeFirst(),
  );
  if (row) return row.value;
  if (!create) throw new Error(`The setting ${name} is missing.`);
  const value = await create();
  await access.write((db) => insertAll(db, "settings", [{ name, value }], "skip"));
  return readSetting(access, name);
}
