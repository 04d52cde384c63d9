import type { Kysely } from "kysely";
import type { PassageTables } from "../store/passage-file.js";

const LOADED_AT_ONCE = 2000;

/** One byte a dimension, a quarter of the memory. `scale` gives the vector a length of 1. */
export function quantized(vector: Float32Array): { scale: number; bytes: Uint8Array } {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  const small = Int8Array.from(vector, (value) => Math.round((value / largest) * 127));
  return { scale: 1 / (Math.hypot(...small) || 1), bytes: new Uint8Array(small.buffer) };
}

interface Block {
  ids: number[];
  scales: number[];
  values: Int8Array;
}

export function dot(query: Float32Array, values: Int8Array, offset: number): number {
  let even = 0;
  let odd = 0;
  let i = 0;
  for (const last = query.length - 1; i < last; i += 2) {
    even += (query[i] as number) * (values[offset + i] as number);
    odd += (query[i + 1] as number) * (values[offset + i + 1] as number);
  }
  return even + odd + (i < query.length ? (query[i] as number) * (values[offset + i] as number) : 0);
}

export interface Similarities {
  /** The closest vectors' ids, best first. */
  best: number[];
  /** 1 for the closest, and 0 at the corpus's average: models spread their cosines very differently. */
  relative(id: number): number | undefined;
}

/** One model's vectors, in memory. The scan is exact: at 100,000 passages it costs about as much as the keyword query. */
export class VectorSet {
  readonly #model: string;
  #blocks: Block[] = [];
  #lastId = 0;
  #size = 0;
  readonly #gone = new Set<number>();

  constructor(model: string) {
    this.#model = model;
  }

  /** Loads what was added since the last call, by any process. */
  async catchUp(db: Kysely<PassageTables>, dimensions: number): Promise<void> {
    // The file has been embedded again since, by another model of the same name.
    if (this.#blocks.some(({ ids, values }) => values.length !== ids.length * dimensions)) this.#empty();
    for (;;) {
      const rows = await db
        .selectFrom("vectors")
        .select(["id", "scale", "bytes"])
        .where("model", "=", this.#model)
        .where("id", ">", this.#lastId)
        .orderBy("id")
        .limit(LOADED_AT_ONCE)
        .execute();
      const [first] = rows;
      if (!first) return;
      const values = new Int8Array(rows.length * first.bytes.length);
      for (const [index, { bytes }] of rows.entries()) values.set(bytes, index * bytes.length);
      this.#blocks.push({ ids: rows.map(({ id }) => id), scales: rows.map(({ scale }) => scale), values });
      this.#lastId = rows.at(-1)?.id ?? 0;
      this.#size += rows.length;
    }
  }

  /** Notes vectors that have left the file. Once they are many, the set is loaded afresh. */
  forget(ids: number[]): void {
    for (const id of ids) this.#gone.add(id);
    if (this.#gone.size > this.#size / 10) this.#empty();
  }

  #empty(): void {
    this.#gone.clear();
    this.#blocks = [];
    this.#lastId = this.#size = 0;
  }

  compare(query: Float32Array, count: number, among?: Set<number>): Similarities {
    const cosines = new Float32Array(this.#size);
    const ids = new Uint32Array(this.#size);
    let length = 0;
    let sum = 0;
    for (const { ids: blockIds, scales, values } of this.#blocks) {
      if (values.length !== blockIds.length * query.length) continue;
      for (let row = 0; row < blockIds.length; row++) {
        const id = blockIds[row] as number;
        if (this.#gone.has(id) || among?.has(id) === false) continue;
        const cosine = dot(query, values, row * query.length) * (scales[row] as number);
        sum += cosine;
        cosines[length] = cosine;
        ids[length++] = id;
      }
    }

    const sorted = cosines.slice(0, length).sort();
    const [floor, top] = [sorted[Math.max(0, length - count)] ?? 0, sorted[length - 1] ?? 0];
    const mean = sum / length;
    const best: number[] = [];
    for (let at = 0; at < length; at++) if ((cosines[at] as number) >= floor) best.push(at);
    best.sort((a, b) => (cosines[b] as number) - (cosines[a] as number));
    return {
      best: best.slice(0, count).map((at) => ids[at] as number),
      relative(id) {
        const at = positionOf(ids, length, id);
        if (at === undefined) return undefined;
        return top - mean < 1e-6 ? 1 : Math.max(0, ((cosines[at] as number) - mean) / (top - mean));
      },
    };
  }
}

/** Ids are loaded in order, so they can be searched by halves. */
function positionOf(ids: Uint32Array, length: number, id: number): number | undefined {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ids[middle] as number) < id) low = middle + 1;
    else high = middle;
  }
  return low < length && ids[low] === id ? low : undefined;
}
