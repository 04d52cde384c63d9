import { existsSync } from "node:fs";
import { lstat, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { DatabaseSync, type DatabaseSyncInstance } from "@photostructure/sqlite";
import { DAY_MS } from "./dates.js";
import { systemCodeOf, ToolError } from "./errors.js";

// A draft is a temporary folder, which a later process removes if its maker was killed. The maker shows that it is
// alive by holding a file lock, which the system releases however a process ends. A pid could not show that: pids are
// reused, and mean nothing outside their container. Node has no file locks, so SQLite takes it.

const LOCK = "lock";
const HOST = "host";
const WORK = "work";

/**
 * A folder is a draft only if both its name and all that it holds are ours. The last two are those of version 0.1.0.
 * Its `demo-XXXXXX` is not here, since nothing tells one from a user's own home named `demo-backup`.
 */
const LAYOUTS = [
  { name: /^\.millwright-[a-z-]+-draft-\w{6}$/, entry: /^(lock|host|work)$/, mayBeEmpty: true },
  { name: /^millwright-upload-\w{6}$/, entry: /^file$/, mayBeEmpty: false },
  { name: /^\.millwright-\w{6}$/, entry: /^draft\.sqlite(-wal|-shm|-journal)?$/, mayBeEmpty: false },
];

export interface Draft {
  /** An empty folder that only this user can read. It may be renamed, to keep it. */
  path: string;
  /** Never throws: what it cannot remove is left to a later sweep. */
  remove(): Promise<void>;
}

/** The retries are for Windows, where a parser that was just killed, or a virus scanner, may still hold a file. */
const removeQuietly = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});

/**
 * Gives `work` an empty folder inside `parent`, and removes it afterwards. `purpose` is a word in lower case.
 * Fails with `UNAVAILABLE` if the folder cannot be made.
 *
 * @example await withDraft(dirname(file), "backup", (folder) => writeThenRename(join(folder, "copy"), file));
 */
export async function withDraft<T>(parent: string, purpose: string, work: (folder: string) => Promise<T>): Promise<T> {
  const draft = await createDraft(parent, purpose);
  try {
    return await work(draft.path);
  } finally {
    await draft.remove();
  }
}

/** For a draft whose life does not fit in one callback. Otherwise use `withDraft`. */
export async function createDraft(parent: string, purpose: string): Promise<Draft> {
  await removeAbandonedDrafts(parent);
  const folder = await mkdtemp(join(parent, `.millwright-${purpose}-draft-`)).catch(refuseDraft);
  const path = join(folder, WORK);
  let lock: DatabaseSyncInstance | undefined;

  async function remove(): Promise<void> {
    await removeQuietly(path);
    // Windows cannot remove a file that is open.
    if (lock?.isOpen) lock.close();
    await removeQuietly(folder);
  }

  try {
    lock = new DatabaseSync(join(folder, LOCK));
    lock.exec("pragma journal_mode = memory; begin exclusive");
    // After the lock, so that no sweep takes a draft that is still being made for an abandoned one.
    await writeFile(join(folder, HOST), hostname());
    await mkdir(path, { mode: 0o700 });
    return { path, remove };
  } catch (error) {
    await remove();
    return refuseDraft(error);
  }
}

/** Names no path, since a client may read it. */
function refuseDraft(cause: unknown): never {
  const code = systemCodeOf(cause);
  const problem = code === "ENOSPC" ? "the disk is full" : `a temporary folder cannot be made (${code})`;
  throw new ToolError("UNAVAILABLE", `Storage is unavailable: ${problem}.`, { cause });
}

/** Removes the drafts in `parent` whose maker is dead. It never throws, and keeps whatever it cannot judge. */
export async function removeAbandonedDrafts(parent: string): Promise<void> {
  for (const name of await readdir(parent).catch(() => [])) {
    const layout = LAYOUTS.find((known) => known.name.test(name));
    if (!layout) continue;
    const folder = join(parent, name);
    if (await isAbandoned(folder, layout).catch(() => false)) await removeQuietly(folder);
  }
}

async function isAbandoned(folder: string, layout: (typeof LAYOUTS)[number]): Promise<boolean> {
  if (!(await isOwnFolder(folder))) return false;
  const entries = await readdir(folder);
  const holdsADraft = entries.length === 0 ? layout.mayBeEmpty : entries.every((entry) => layout.entry.test(entry));
  if (!holdsADraft) return false;

  // A shared disk may not show another host's lock, and a draft of 0.1.0 has none: those also get a day.
  const madeHere = entries.includes(HOST) && (await readFile(join(folder, HOST), "utf8")) === hostname();
  if (!madeHere && Date.now() - (await lastChangeIn(folder)) < DAY_MS) return false;
  return !mayBeLocked(join(folder, LOCK));
}

/** Not a link, and not another user's. Windows has no user ids, but a temporary folder for each user. */
async function isOwnFolder(path: string): Promise<boolean> {
  const stats = await lstat(path);
  return stats.isDirectory() && (!process.getuid || stats.uid === process.getuid());
}

async function lastChangeIn(path: string): Promise<number> {
  const stats = await lstat(path);
  const entries = stats.isDirectory() ? await readdir(path) : [];
  const changes = await Promise.all(entries.map((entry) => lastChangeIn(join(path, entry))));
  return Math.max(stats.mtimeMs, ...changes);
}

function mayBeLocked(file: string): boolean {
  if (!existsSync(file)) return false;
  const probe = new DatabaseSync(file, { readOnly: true, timeout: 0 });
  try {
    probe.exec("pragma schema_version");
    return false;
  } catch {
    return true;
  } finally {
    probe.close();
  }
}
