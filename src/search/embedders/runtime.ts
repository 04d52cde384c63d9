import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { messageOf } from "../../core/errors.js";
import { BERT_INPUT, Bert } from "./bert.js";
import { ModelUnavailable } from "./embedder.js";
import { Safetensors } from "./safetensors.js";

/** Pinned to its last release with no install script: later ones fetch CUDA, and npm drops them when that fails. */
const RUNTIME: string = "onnxruntime-node";
const NEWEST_FILE_VERSION = 9;

export interface Tensor {
  dims: readonly number[];
  data: Float32Array;
}

interface Session {
  inputNames: string[];
  outputNames: string[];
  run(inputs: Record<string, unknown>): Promise<Record<string, Tensor>>;
}

/** The part of the runtime that is used. It is optional, so the build must not need its types. */
export interface Runtime {
  InferenceSession: { create(model: string | Uint8Array, options: object): Promise<Session> };
  Tensor: new (type: string, data: Float32Array | BigInt64Array, dims: number[]) => unknown;
}

/** Gives a vector for each token of one text. */
export type Encoder = (tokenIds: number[]) => Promise<Tensor>;

export async function loadRuntime(): Promise<Runtime> {
  try {
    return (await import(RUNTIME)).default;
  } catch (error) {
    throw new ModelUnavailable(
      `The optional package ${RUNTIME} is missing, or does not run on this system. Install Millwright again with "npm install --include=optional", or set MILLWRIGHT_EMBEDDINGS to an endpoint's URL or to off.`,
      messageOf(error).split("\n")[0],
    );
  }
}

const SESSION_OPTIONS = {
  intraOpNumThreads: Math.min(4, availableParallelism()),
  logSeverityLevel: 3,
};

async function outputOf(session: Session, inputs: Record<string, unknown>): Promise<Tensor> {
  const outputs = await session.run(inputs);
  const output = outputs.last_hidden_state ?? outputs.token_embeddings ?? Object.values(outputs)[0];
  if (!output) throw new Error("The model has no output.");
  return output;
}

async function bertEncoder({ InferenceSession, Tensor }: Runtime, path: string, config: unknown): Promise<Encoder> {
  const bert = new Bert(config, new Safetensors(path));
  const session = await InferenceSession.create(bert.graph(), SESSION_OPTIONS);
  return (tokenIds) => {
    const { shape, values } = bert.inputOf(tokenIds);
    return outputOf(session, { [BERT_INPUT]: new Tensor("float32", values, shape) });
  };
}

/** Exporters stamp a file with their own version, which the runtime refuses though the file uses nothing new. */
async function onnxModel(path: string): Promise<string | Uint8Array> {
  if (existsSync(`${path}_data`)) return path;
  const bytes = await readFile(path);
  const [field, version = 0] = bytes;
  const opensWithVersion = field === 0x08;
  if (!opensWithVersion || version <= NEWEST_FILE_VERSION) return path;
  bytes[1] = NEWEST_FILE_VERSION;
  return bytes;
}

async function onnxEncoder({ InferenceSession, Tensor }: Runtime, path: string): Promise<Encoder> {
  const session = await InferenceSession.create(await onnxModel(path), SESSION_OPTIONS).catch((error) => {
    throw new ModelUnavailable(
      `Its ONNX file is damaged, or needs a later ${RUNTIME}, which "overrides" in package.json can ask for.`,
      messageOf(error),
    );
  });
  return (tokenIds) => {
    const values: Record<string, number[]> = {
      input_ids: tokenIds,
      attention_mask: tokenIds.map(() => 1),
      token_type_ids: tokenIds.map(() => 0),
      position_ids: tokenIds.map((_, index) => index),
    };
    const tensorOf = (name: string) =>
      new Tensor("int64", BigInt64Array.from(values[name] ?? [], BigInt), [1, tokenIds.length]);
    return outputOf(session, Object.fromEntries(session.inputNames.map((name) => [name, tensorOf(name)])));
  };
}

export const encoderOf = (runtime: Runtime, weights: string, config: unknown): Promise<Encoder> =>
  weights.endsWith(".onnx") ? onnxEncoder(runtime, weights) : bertEncoder(runtime, weights, config);
