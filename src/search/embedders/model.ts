import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { POOLING_FILE } from "./model-files.js";
import { encoderOf, type Runtime, type Tensor } from "./runtime.js";

/** More than a passage has, and what the models of BERT's family were trained on. */
const MOST_TOKENS = 512;

type Pooling = "first" | "mean" | "last";

const jsonIn = (folder: string, name: string) => JSON.parse(readFileSync(join(folder, name), "utf8"));

function poolingOf(folder: string): Pooling {
  // Conversions to ONNX often leave the file out.
  if (!existsSync(join(folder, POOLING_FILE))) return /(^|[^a-z])bge-/i.test(folder) ? "first" : "mean";
  const { pooling_mode_cls_token, pooling_mode_lasttoken } = jsonIn(folder, POOLING_FILE);
  if (pooling_mode_cls_token) return "first";
  return pooling_mode_lasttoken ? "last" : "mean";
}

function pooled({ data, dims }: Tensor, pooling: Pooling): Float32Array {
  const width = dims.at(-1) ?? data.length;
  const rows = { first: data.subarray(0, width), last: data.subarray(-width), mean: data }[pooling];
  const sum = new Float32Array(width);
  for (let at = 0; at < rows.length; at++) sum[at % width] = (sum[at % width] as number) + (rows[at] as number);
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}

/** Gives the function from a text to its vector. */
export async function loadModel(runtime: Runtime, folder: string, weights: string) {
  const encode = await encoderOf(runtime, weights, jsonIn(folder, "config.json"));
  const tokenizerConfig = jsonIn(folder, "tokenizer_config.json");
  const tokenizer = new Tokenizer(jsonIn(folder, "tokenizer.json"), tokenizerConfig);
  const mostTokens = Math.min(MOST_TOKENS, tokenizerConfig.model_max_length ?? MOST_TOKENS);
  const pooling = poolingOf(folder);
  return async (text: string): Promise<Float32Array> => {
    const ids: number[] = tokenizer.encode(text).ids;
    // The last token marks the end, so it is kept.
    const fitting = ids.length > mostTokens ? [...ids.slice(0, mostTokens - 1), ...ids.slice(-1)] : ids;
    return pooled(await encode(fitting), pooling);
  };
}
