import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { isRunning } from "../core/processes.js";
import type { Access } from "./store.js";

const LEASE_MS = 30_000;

interface Holder {
  id: string;
  host: string;
  pid: number;
  until: number;
}

/** On its own machine, a lease ends with its process. Elsewhere, only time can tell. */
const isAlive = ({ host, pid, until }: Holder, now: number) => until > now && (host !== hostname() || isRunning(pid));

function take(access: Access, name: string, id: string): Promise<boolean> {
  return access.write(
    async (db) => {
      const now = await access.clock(db);
      const row = await db.selectFrom("settings").select("value").where("name", "=", name).executeTakeFirst();
      const holder: Holder | undefined = row && JSON.parse(row.value);
      if (holder && holder.id !== id && isAlive(holder, now)) return false;
      const value = JSON.stringify({ id, host: hostname(), pid: process.pid, until: now + LEASE_MS } satisfies Holder);
      await db
        .insertInto("settings")
        .values({ name, value })
        .onConflict((same) => same.column("name").doUpdateSet({ value }))
        .execute();
      return true;
    },
    { lock: name, durable: false },
  );
}

/**
 * Runs `work` unless another process of any server that shares the database is doing so, and says whether it ran.
 * `lost` tells the work that another has taken over.
 */
export async function withLease(access: Access, purpose: string, work: (lost: AbortSignal) => Promise<void>) {
  const [name, id] = [`lease ${purpose}`, randomUUID()];
  if (!(await take(access, name, id))) return false;
  const lost = new AbortController();
  let renewing: Promise<unknown> | undefined;
  const renewal = setInterval(() => {
    renewing = take(access, name, id).then(
      (isHeld) => isHeld || lost.abort(),
      () => lost.abort(),
    );
  }, LEASE_MS / 3);
  try {
    await work(lost.signal);
    return true;
  } finally {
    clearInterval(renewal);
    await renewing;
    await access.write(
      (db) => db.deleteFrom("settings").where("name", "=", name).where("value", "like", `%${id}%`).execute(),
      { lock: name, durable: false },
    );
  }
}
