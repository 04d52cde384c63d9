import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { whyUnreachable } from "../../core/outbound.js";
import { DEFAULT_MODEL, DEFAULT_MODEL_PIN, type Pin } from "./default-model.js";
import { DownloadRefused, download, hashOfFile } from "./download.js";
import { ModelUnavailable } from "./embedder.js";

const SETTINGS_FILES = ["config.json", "tokenizer_config.json", "tokenizer.json"];
export const POOLING_FILE = "1_Pooling/config.json";
const QUANTIZED_WEIGHTS = "onnx/model_quantized.onnx";
const ONNX_WEIGHTS = "onnx/model.onnx";
const PLAIN_WEIGHTS = "model.safetensors";

const CLOSED_NETWORK =
  "On a closed network, set HTTPS_PROXY, or HF_ENDPOINT for a mirror, or set MILLWRIGHT_EMBEDDINGS to a model's folder or to off.";

export type OnDownload = (file: string, received: number, total: number | undefined) => void;

/** The file of weights in a model's folder, if it has one. */
export const weightsIn = (folder: string, choices = [QUANTIZED_WEIGHTS, ONNX_WEIGHTS, PLAIN_WEIGHTS]) =>
  choices.map((name) => join(folder, name)).find((path) => existsSync(path));

export function weightsOfFolder(folder: string): string {
  const weights = weightsIn(folder);
  if (weights && SETTINGS_FILES.every((name) => existsSync(join(folder, name)))) return weights;
  throw new ModelUnavailable(
    `MILLWRIGHT_EMBEDDINGS must be off, a hub id, a URL, or a folder with ${SETTINGS_FILES.join(", ")}, and ${ONNX_WEIGHTS} or ${PLAIN_WEIGHTS}.`,
  );
}

function remedyFor(error: unknown): string {
  const status = error instanceof DownloadRefused ? error.status : 0;
  if (status === 404) return "Check the model's id in MILLWRIGHT_EMBEDDINGS, and HF_ENDPOINT.";
  return [401, 403].includes(status) ? `Check the model's id, and HF_TOKEN. ${CLOSED_NETWORK}` : CLOSED_NETWORK;
}

/** A model on the hub, and its copy on this machine. */
export class HubModel {
  readonly #id: string;
  readonly #folder: string;
  readonly #pin: Pin | undefined;
  readonly #onDownload: OnDownload;

  constructor(id: string, folder: string, onDownload: OnDownload) {
    this.#id = id;
    this.#folder = folder;
    this.#pin = id === DEFAULT_MODEL ? DEFAULT_MODEL_PIN : undefined;
    this.#onDownload = onDownload;
  }

  /** Downloads what is missing, and gives the file of weights. */
  weights(): Promise<string> {
    return this.#pin ? this.#pinnedWeights(this.#pin) : this.#latestWeights();
  }

  async #pinnedWeights({ hashes }: Pin): Promise<string> {
    for (const [name, hash] of Object.entries(hashes)) {
      const path = join(this.#folder, name);
      if (existsSync(path) && (await hashOfFile(path)) !== hash) await rm(path, { force: true });
      await this.#fetch(name);
    }
    return join(this.#folder, PLAIN_WEIGHTS);
  }

  async #latestWeights(): Promise<string> {
    // Xenova's conversions come with 8-bit weights, a quarter of the size. Elsewhere they may suit only one processor.
    const choices = [this.#id.startsWith("Xenova/") ? QUANTIZED_WEIGHTS : ONNX_WEIGHTS, PLAIN_WEIGHTS];
    for (const name of SETTINGS_FILES) await this.#fetch(name);
    // The weights come last, so a copy that has them is whole, and needs no network.
    const kept = weightsIn(this.#folder, choices);
    if (kept) return kept;
    await this.#fetch(POOLING_FILE, { isOptional: true });
    await this.#fetch(`${choices[0]}_data`, { isOptional: true });
    for (const name of choices) if (await this.#fetch(name, { isOptional: true })) return join(this.#folder, name);
    throw new ModelUnavailable(`It has neither ${choices.join(" nor ")}. Choose another in MILLWRIGHT_EMBEDDINGS.`);
  }

  /** False when an optional file is not on the hub. */
  async #fetch(name: string, { isOptional = false } = {}): Promise<boolean> {
    const path = join(this.#folder, name);
    if (existsSync(path)) return true;
    const { HF_ENDPOINT, HF_TOKEN } = process.env;
    const hub = (HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
    try {
      this.#onDownload(name, 0, undefined);
      await download({
        url: `${hub}/${this.#id}/resolve/${this.#pin?.revision ?? "main"}/${name}`,
        path,
        headers: HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : {},
        sha256: this.#pin?.hashes[name],
        onProgress: (received, total) => this.#onDownload(name, received, total),
      });
      return true;
    } catch (error) {
      if (isOptional && error instanceof DownloadRefused && [403, 404].includes(error.status)) return false;
      const host = URL.parse(hub)?.host ?? "HF_ENDPOINT";
      const detail = `${name} from ${host}: ${whyUnreachable(error)}`;
      throw new ModelUnavailable(`Its files could not be downloaded. ${remedyFor(error)}`, detail);
    }
  }
}
