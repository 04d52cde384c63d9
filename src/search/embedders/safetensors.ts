import { openSync, readSync } from "node:fs";
import { z } from "zod";

const tensorEntry = z.object({
  dtype: z.string(),
  shape: z.array(z.int()),
  data_offsets: z.tuple([z.int(), z.int()]),
});

const LARGEST_HEADER = 100_000_000;

export interface Weights {
  shape: number[];
  values: Float32Array;
}

const BYTES_A_VALUE: Record<string, number> = { F32: 4, BF16: 2 };

/** A bfloat16 is the upper half of a float32. */
function floatsOf(bytes: ArrayBuffer, dtype: string): Float32Array {
  if (dtype === "F32") return new Float32Array(bytes);
  const halves = new Uint16Array(bytes);
  const wholes = new Uint32Array(halves.length);
  for (let at = 0; at < halves.length; at++) wholes[at] = (halves[at] as number) << 16;
  return new Float32Array(wholes.buffer);
}

/** A model's published weights: the length of a JSON header, that header, then the values. */
export class Safetensors {
  readonly #handle: number;
  readonly #header: Record<string, unknown>;
  readonly #valuesAt: number;

  constructor(path: string) {
    this.#handle = openSync(path, "r");
    const length = Number(new DataView(this.#bytes(0, 8)).getBigUint64(0, true));
    if (length > LARGEST_HEADER) throw new Error(`${path} is not a file of weights.`);
    this.#header = JSON.parse(new TextDecoder().decode(this.#bytes(8, length)));
    this.#valuesAt = 8 + length;
  }

  #bytes(position: number, length: number): ArrayBuffer {
    const bytes = new Uint8Array(length);
    if (readSync(this.#handle, bytes, 0, length, position) < length) throw new Error("Its weights are cut short.");
    return bytes.buffer;
  }

  #entry(name: string) {
    const entry = tensorEntry.safeParse(this.#header[name]).data;
    const size = entry && BYTES_A_VALUE[entry.dtype];
    if (!entry || !size) throw new Error(`Its weights have no ${name} in float32 or bfloat16.`);
    return { ...entry, size, position: this.#valuesAt + entry.data_offsets[0] };
  }

  tensor(name: string): Weights {
    const {
      dtype,
      shape,
      position,
      data_offsets: [start, end],
    } = this.#entry(name);
    return { shape, values: floatsOf(this.#bytes(position, end - start), dtype) };
  }

  /** Some rows of a matrix, read from the disk: the vocabulary is nine tenths of the weights, and few rows are needed. */
  rows(name: string, indexes: number[]): Weights {
    const {
      dtype,
      shape: [, width = 0],
      position,
      size,
    } = this.#entry(name);
    const values = new Float32Array(indexes.length * width);
    for (const [at, index] of indexes.entries())
      values.set(floatsOf(this.#bytes(position + index * width * size, width * size), dtype), at * width);
    return { shape: [indexes.length, width], values };
  }
}
