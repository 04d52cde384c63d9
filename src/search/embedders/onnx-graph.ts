import { PbfWriter } from "pbf";
import type { Weights } from "./safetensors.js";

// The numbers of fields and types are those of onnx.proto.
const FLOAT = 1;
const INT64 = 7;
const ATTRIBUTE_TYPES = { float: 1, int: 2, ints: 7 };
const IR_VERSION = 8;
const OPSET = 17;

type Attribute = { float: number } | { int: number } | { ints: number[] };

/** A message's fields, by number. A number is an integer. */
type Message = [field: number, value: number | string | Uint8Array | { float: number } | Message][];

function writeFields(message: Message, pbf: PbfWriter): void {
  for (const [field, value] of message) {
    if (typeof value === "number") pbf.writeVarintField(field, value);
    else if (typeof value === "string") pbf.writeStringField(field, value);
    else if (value instanceof Uint8Array) pbf.writeBytesField(field, value);
    else if (Array.isArray(value)) pbf.writeMessage(field, writeFields, value);
    else pbf.writeFloatField(field, value.float);
  }
}

const repeated = (field: number, values: Message[number][1][]): Message => values.map((value) => [field, value]);

function attributeOf([name, value]: [string, Attribute]): Message {
  if ("float" in value)
    return [
      [1, name],
      [2, value],
      [20, ATTRIBUTE_TYPES.float],
    ];
  if ("int" in value)
    return [
      [1, name],
      [3, value.int],
      [20, ATTRIBUTE_TYPES.int],
    ];
  return [[1, name], ...repeated(8, value.ints), [20, ATTRIBUTE_TYPES.ints]];
}

/** A matrix of floats with one row for each token. */
function matrixNamed(name: string, width: number): Message {
  const shape = repeated(1, [[[2, "tokens"]], [[1, width]]]);
  const tensorType: Message = [
    [1, FLOAT],
    [2, shape],
  ];
  return [
    [1, name],
    [2, [[1, tensorType]]],
  ];
}

/** Builds an ONNX model in memory. Each method gives the name of the value that it adds. */
export class OnnxGraph {
  readonly #nodes: Message[] = [];
  readonly #constants: Message[] = [];

  #constant(type: number, shape: number[], values: Float32Array | BigInt64Array): string {
    const name = `constant${this.#constants.length}`;
    this.#constants.push([...repeated(1, shape), [2, type], [8, name], [9, new Uint8Array(values.buffer)]]);
    return name;
  }

  floats({ shape, values }: Weights): string {
    return this.#constant(FLOAT, shape, values);
  }

  scalar(value: number): string {
    return this.#constant(FLOAT, [], Float32Array.of(value));
  }

  integers(values: number[]): string {
    return this.#constant(INT64, [values.length], BigInt64Array.from(values, BigInt));
  }

  apply(operator: string, inputs: string[], attributes: Record<string, Attribute> = {}): string {
    const output = `value${this.#nodes.length}`;
    const described = repeated(5, Object.entries(attributes).map(attributeOf));
    this.#nodes.push([...repeated(1, inputs), [2, output], [4, operator], ...described]);
    return output;
  }

  /** Its input and its output are matrices of this width. */
  encode(input: string, output: string, width: number): Uint8Array {
    const graph: Message = [
      ...repeated(1, this.#nodes),
      [2, "encoder"],
      ...repeated(5, this.#constants),
      [11, matrixNamed(input, width)],
      [12, [[1, output]]],
    ];
    const pbf = new PbfWriter();
    writeFields(
      [
        [1, IR_VERSION],
        [7, graph],
        [8, [[2, OPSET]]],
      ],
      pbf,
    );
    return pbf.finish();
  }
}
