import { createHash } from "node:crypto";
import { constants, createReadStream, existsSync } from "node:fs";
import { mkdir, open, readFile, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import pRetry from "p-retry";
import { systemCodeOf } from "../../core/errors.js";
import { fetchOutside } from "../../core/outbound.js";
import { isInUse, renameWhenFree } from "../../core/renaming.js";

const MOST_RETRIES = 4;

export interface Download {
  url: string;
  path: string;
  headers: Record<string, string>;
  sha256?: string;
  onProgress(received: number, total: number | undefined): void;
}

export class DownloadRefused extends Error {
  readonly status: number;

  constructor(status: number) {
    super(`it answered ${status}`);
    this.status = status;
  }
}

export class WrongHash extends Error {}

export async function hashOfFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  return hash.digest("hex");
}

const partOf = (path: string) => `${path}.part`;
/** Holds the ETag of the file that the part comes from. */
const versionOf = (path: string) => `${path}.part.etag`;

const sizeOf = (path: string) =>
  stat(path).then(
    ({ size }) => size,
    () => 0,
  );

/** Asks for what follows the part, if the hash or the ETag can tell that it is still of the same file. */
async function requestRest({ url, path, headers, sha256 }: Download): Promise<{ response: Response; from: number }> {
  const etag = await readFile(versionOf(path), "utf8").catch(() => "");
  const from = sha256 || etag ? await sizeOf(partOf(path)) : 0;
  // A range counts the bytes as they are sent, so they must not be compressed.
  const whole = { ...headers, "accept-encoding": "identity" };
  const rest = { ...whole, range: `bytes=${from}-`, ...(!sha256 && { "if-range": etag }) };
  let response = await fetchOutside(url, { headers: from > 0 ? rest : whole });
  const isOtherFile = response.status === 206 && !sha256 && response.headers.get("etag") !== etag;
  if (response.status === 416 || isOtherFile) {
    await response.body?.cancel();
    response = await fetchOutside(url, { headers: whole });
  }
  if (response.ok) return { response, from: response.status === 206 ? from : 0 };
  await response.body?.cancel();
  throw new DownloadRefused(response.status);
}

/** Bytes are written at their own position, so two processes that download at once write the same file. */
async function receiveRest(download: Download): Promise<void> {
  const { response, from } = await requestRest(download);
  const length = response.headers.get("content-length");
  const total = length ? from + Number(length) : undefined;
  await mkdir(dirname(download.path), { recursive: true });
  const etag = response.headers.get("etag") ?? "";
  const part = await open(partOf(download.path), constants.O_WRONLY | constants.O_CREAT);
  try {
    if (!download.sha256 && etag !== (await readFile(versionOf(download.path), "utf8").catch(() => ""))) {
      await part.truncate(0);
      await writeFile(versionOf(download.path), etag);
    }
    let position = from;
    for await (const chunk of response.body ?? []) {
      for (let done = 0; done < chunk.length; )
        done += (await part.write(chunk, done, chunk.length - done, position + done)).bytesWritten;
      position += chunk.length;
      download.onProgress(position, total);
    }
    await part.truncate(position);
    await part.sync();
  } finally {
    await part.close();
  }
}

async function putInPlace({ path, sha256 }: Download): Promise<void> {
  try {
    if (sha256 && (await hashOfFile(partOf(path))) !== sha256) {
      await rm(partOf(path), { force: true });
      throw new WrongHash("what it sent does not have the expected SHA-256 hash, and was deleted");
    }
    await renameWhenFree(partOf(path), path);
    await rm(versionOf(path), { force: true });
  } catch (error) {
    const anotherFinishedFirst = (systemCodeOf(error) === "ENOENT" || isInUse(error)) && existsSync(path);
    if (!anotherFinishedFirst) throw error;
  }
}

/** Goes on from where an earlier try stopped. The file appears only once it is whole. */
export async function download(file: Download): Promise<void> {
  let hasAdvanced = false;
  const onProgress: Download["onProgress"] = (received, total) => {
    hasAdvanced = true;
    file.onProgress(received, total);
  };
  await pRetry(
    async () => {
      hasAdvanced = false;
      // The library gives up on a TypeError that it does not know, and fetch reports a cut as one.
      await receiveRest({ ...file, onProgress }).catch((cause) => {
        throw cause instanceof TypeError ? new Error(cause.message, { cause }) : cause;
      });
    },
    {
      retries: MOST_RETRIES,
      minTimeout: 250,
      // A host that cannot be reached is not tried again: on a closed network, the operator should hear at once.
      shouldRetry: ({ error }) => (error instanceof DownloadRefused ? error.status >= 500 : hasAdvanced),
    },
  );
  await putInPlace(file);
}
