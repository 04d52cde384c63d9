import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import { join, resolve } from "node:path";
import { sha256 } from "../../core/ids.js";
import type { Logger } from "../../core/logger.js";
import { DEFAULT_MODEL } from "./default-model.js";
import type { Embedder } from "./embedder.js";
import { EndpointEmbedder } from "./endpoint.js";
import { LocalEmbedder } from "./local.js";
import { weightsIn } from "./model-files.js";

const SAMPLE_BYTES = 65_536;

/** Tells the weights in a folder from others put there later, by a sample from their middle. */
function fingerprintOf(weights: string): string {
  const handle = openSync(weights, "r");
  try {
    const sample = Buffer.alloc(SAMPLE_BYTES);
    const { size } = fstatSync(handle);
    readSync(handle, sample, 0, SAMPLE_BYTES, Math.max(0, Math.floor((size - SAMPLE_BYTES) / 2)));
    return sha256(sample).slice(0, 8);
  } finally {
    closeSync(handle);
  }
}

function folderEmbedder(folder: string, logger: Logger): Embedder {
  let name = folder;
  try {
    const weights = weightsIn(folder);
    if (weights) name = `${folder} (${fingerprintOf(weights)})`;
  } catch {
    // The model's process fails on the same file, and says why.
  }
  return new LocalEmbedder(name, { folder }, logger);
}

/** `setting` is "off", a hub model's id, a model's folder, or the URL of an OpenAI-compatible endpoint. */
export function embedderFor(setting: string | undefined, home: string, logger: Logger): Embedder | undefined {
  const choice = setting?.trim() || DEFAULT_MODEL;
  if (choice.toLowerCase() === "off") return undefined;
  if (/^https?:\/\//i.test(choice)) {
    const { MILLWRIGHT_EMBEDDINGS_MODEL, MILLWRIGHT_EMBEDDINGS_KEY } = process.env;
    return new EndpointEmbedder(
      choice,
      MILLWRIGHT_EMBEDDINGS_MODEL || "text-embedding-3-small",
      MILLWRIGHT_EMBEDDINGS_KEY,
      logger,
    );
  }
  const isFolder = existsSync(choice) || !/^\w[\w.-]*\/[\w.-]+$/.test(choice);
  if (isFolder) return folderEmbedder(resolve(choice), logger);
  return new LocalEmbedder(choice, { folder: join(home, "models", choice), hubId: choice }, logger);
}
