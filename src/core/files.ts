import { createReadStream } from "node:fs";
import { z } from "zod";
import { name } from "./inputs.js";

export const LARGEST_FILE_BYTES = 100 * 1024 * 1024;
/** The most of a file that one row holds. */
export const CHUNK_BYTES = 512 * 1024;

export const chunksOfFile = (path: string): AsyncIterable<Buffer> =>
  createReadStream(path, { highWaterMark: CHUNK_BYTES });

/** A file that the server has on its own disk. Only unlisted tools take one, and never from a client's words. */
export const localFile = z.strictObject({ name, path: z.string() });
export type LocalFile = z.output<typeof localFile>;

/** What an unlisted tool gives to a route that sends a file. */
export interface Download {
  name: string;
  mediaType: string;
  /** Unknown for what is made as it is sent. */
  size?: number;
  content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export const isDownload = (reply: object): reply is Download => "mediaType" in reply && "content" in reply;
