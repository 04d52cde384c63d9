import { z } from "zod";
import { ModelUnavailable } from "./embedder.js";
import { OnnxGraph } from "./onnx-graph.js";
import type { Safetensors } from "./safetensors.js";

const bertConfig = z.object({
  model_type: z.enum(["bert", "roberta", "xlm-roberta", "camembert"]),
  hidden_act: z.literal("gelu"),
  position_embedding_type: z.literal("absolute").optional(),
  hidden_size: z.int(),
  num_attention_heads: z.int(),
  num_hidden_layers: z.int(),
  layer_norm_eps: z.number(),
  pad_token_id: z.int(),
});

export const BERT_INPUT = "tokens";

/** An encoder of BERT's family, run from its published weights so that nobody has to convert them. */
export class Bert {
  readonly #config: z.infer<typeof bertConfig>;
  readonly #weights: Safetensors;

  constructor(config: unknown, weights: Safetensors) {
    const { data } = bertConfig.safeParse(config);
    if (!data) throw new ModelUnavailable("It is not of BERT's family, so it needs its weights in onnx/model.onnx.");
    this.#config = data;
    this.#weights = weights;
  }

  /** The graph's input: for each token, its word's row plus its position's. */
  inputOf(tokenIds: number[]) {
    const { model_type, pad_token_id } = this.#config;
    const firstPosition = model_type === "bert" ? 0 : pad_token_id + 1;
    const { shape, values } = this.#weights.rows("embeddings.word_embeddings.weight", tokenIds);
    const positions = this.#weights.rows(
      "embeddings.position_embeddings.weight",
      tokenIds.map((_, index) => firstPosition + index),
    );
    return { shape, values: values.map((value, at) => value + (positions.values[at] as number)) };
  }

  /** It takes one text at a time, so there is no padding to mask. */
  graph(): Uint8Array {
    const { hidden_size: width, num_attention_heads: heads, num_hidden_layers, layer_norm_eps } = this.#config;
    const graph = new OnnxGraph();
    const apply = graph.apply.bind(graph);
    const weight = (name: string) => graph.floats(this.#weights.tensor(name));
    const permuted = (input: string, ints: number[]) => apply("Transpose", [input], { perm: { ints } });
    const linear = (input: string, name: string) =>
      apply("Gemm", [input, weight(`${name}.weight`), weight(`${name}.bias`)], { transB: { int: 1 } });
    const normalised = (input: string, added: string, name: string) =>
      apply("LayerNormalization", [apply("Add", [input, added]), weight(`${name}.weight`), weight(`${name}.bias`)], {
        epsilon: { float: layer_norm_eps },
      });

    function attention(input: string, name: string): string {
      const byHead = (part: string, order: number[]) =>
        permuted(
          apply("Reshape", [linear(input, `${name}.${part}`), graph.integers([0, heads, width / heads])]),
          order,
        );
      const scores = apply("MatMul", [byHead("query", [1, 0, 2]), byHead("key", [1, 2, 0])]);
      const shares = apply("Softmax", [apply("Mul", [scores, graph.scalar(Math.sqrt(heads / width))])]);
      const mixed = apply("MatMul", [shares, byHead("value", [1, 0, 2])]);
      return apply("Reshape", [permuted(mixed, [1, 0, 2]), graph.integers([0, width])]);
    }

    function gelu(input: string): string {
      const erf = apply("Erf", [apply("Div", [input, graph.scalar(Math.SQRT2)])]);
      return apply("Mul", [apply("Mul", [input, apply("Add", [erf, graph.scalar(1)])]), graph.scalar(0.5)]);
    }

    const firstSegment = graph.floats(this.#weights.rows("embeddings.token_type_embeddings.weight", [0]));
    let state = normalised(BERT_INPUT, firstSegment, "embeddings.LayerNorm");
    for (let index = 0; index < num_hidden_layers; index++) {
      const layer = `encoder.layer.${index}`;
      const attended = linear(attention(state, `${layer}.attention.self`), `${layer}.attention.output.dense`);
      state = normalised(attended, state, `${layer}.attention.output.LayerNorm`);
      const widened = gelu(linear(state, `${layer}.intermediate.dense`));
      state = normalised(linear(widened, `${layer}.output.dense`), state, `${layer}.output.LayerNorm`);
    }
    return graph.encode(BERT_INPUT, state, width);
  }
}
