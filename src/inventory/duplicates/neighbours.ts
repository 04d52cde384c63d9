// An inverted index that gives each record its few likeliest twins, for a bounded amount of work.

/** How many entries of the index one record may read, and how many under one key. */
const ENTRIES_A_RECORD = 240;
const ENTRIES_A_KEY = 60;
const NEIGHBOURS = 10;

/** FNV-1a. Two keys with one hash only bring in a candidate that is then turned down. */
function hashOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

/** Each entry is `hash * count + record`, so that one numeric sort groups them by key. Exact up to 2 million records. */
function sortedEntries(count: number, keysOf: (record: number) => string[]): Float64Array {
  let entries = new Float64Array(count * 16);
  let size = 0;
  for (let record = 0; record < count; record++) {
    for (const key of keysOf(record)) {
      if (size === entries.length) {
        const full = entries;
        entries = new Float64Array(size * 2);
        entries.set(full);
      }
      entries[size++] = hashOf(key) * count + record;
    }
  }
  const sorted = entries.subarray(0, size).sort();
  let distinct = 0;
  for (const entry of sorted) if (entry !== sorted[distinct - 1]) sorted[distinct++] = entry;
  return sorted.subarray(0, distinct);
}

interface Index {
  /** For each entry: its record, where its key's entries begin, and how many they are. */
  records: Int32Array;
  starts: Int32Array;
  lengths: Int32Array;
  /** Each record's entries form a chain, which ends in -1. Keys that no other record has are left out. */
  firstOfRecord: Int32Array;
  nextOfRecord: Int32Array;
}

function indexOf(count: number, keysOf: (record: number) => string[]): Index {
  const entries = sortedEntries(count, keysOf);
  const column = () => new Int32Array(entries.length);
  const [records, starts, lengths, nextOfRecord] = [column(), column(), column(), column()];
  const firstOfRecord = new Int32Array(count).fill(-1);
  for (let start = 0, end = 1; start < entries.length; start = end++) {
    const base = Math.floor((entries[start] ?? 0) / count) * count;
    while ((entries[end] ?? Number.POSITIVE_INFINITY) < base + count) end++;
    if (end - start === 1) continue;
    for (let entry = start; entry < end; entry++) {
      const record = (entries[entry] ?? 0) - base;
      records[entry] = record;
      starts[entry] = start;
      lengths[entry] = end - start;
      nextOfRecord[entry] = firstOfRecord[record] ?? -1;
      firstOfRecord[record] = entry;
    }
  }
  return { records, starts, lengths, firstOfRecord, nextOfRecord };
}

function entriesRarestFirst({ lengths, firstOfRecord, nextOfRecord }: Index, record: number): number[] {
  const entries = [];
  for (let entry = firstOfRecord[record] ?? -1; entry >= 0; entry = nextOfRecord[entry] ?? -1) entries.push(entry);
  return entries.sort((a, b) => (lengths[a] ?? 0) - (lengths[b] ?? 0));
}

/** Adds to `votes` for the records that share the rarest keys of one, and gives those records. */
function collectVotes(index: Index, record: number, votes: Float64Array): number[] {
  const { records, starts, lengths } = index;
  const voted = [];
  let budget = ENTRIES_A_RECORD;
  for (const entry of entriesRarestFirst(index, record)) {
    if (budget <= 0) break;
    const [start, length] = [starts[entry] ?? 0, lengths[entry] ?? 0];
    const read = Math.min(length, ENTRIES_A_KEY);
    const from = Math.max(start, Math.min(entry - (read >> 1), start + length - read));
    const weight = Math.log(1 + votes.length / length);
    budget -= read;
    for (let at = from; at < from + read; at++) {
      const other = records[at] ?? record;
      if (other === record) continue;
      if (votes[other] === 0) voted.push(other);
      // Among equals the nearest wins, or a thousand identical names would all choose the same ten.
      votes[other] = (votes[other] ?? 0) + weight - Math.abs(other - record) * 1e-9;
    }
  }
  return voted;
}

function mostVoted(voted: number[], votes: Float64Array): number[] {
  const best: number[] = [];
  for (const record of voted) {
    let place = best.length;
    while (place > 0 && (votes[best[place - 1] ?? 0] ?? 0) < (votes[record] ?? 0)) place--;
    if (place === NEIGHBOURS) continue;
    for (let at = Math.min(best.length, NEIGHBOURS - 1); at > place; at--) best[at] = best[at - 1] ?? 0;
    best[place] = record;
  }
  return best;
}

/**
 * Visits each pair of likely twins once, the lower number first. Under a common key only the records nearby are read,
 * so records must be numbered in an order that keeps equal names together.
 */
export function forEachNeighbour(
  count: number,
  keysOf: (record: number) => string[],
  visit: (a: number, b: number) => void,
): void {
  const index = indexOf(count, keysOf);
  const votes = new Float64Array(count);
  const chosen: number[][] = [];
  for (let record = 0; record < count; record++) {
    const voted = collectVotes(index, record, votes);
    const neighbours = mostVoted(voted, votes);
    for (const other of voted) votes[other] = 0;
    chosen.push(neighbours);
    for (const other of neighbours) {
      if (!chosen[other]?.includes(record)) visit(Math.min(record, other), Math.max(record, other));
    }
  }
}
