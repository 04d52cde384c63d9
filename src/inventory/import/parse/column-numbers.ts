import { quote } from "../../../core/text.js";
import { isNumberField } from "../../sheets/fields.js";
import type { Cell } from "../../sheets/grid.js";
import { type Column, labelOf, type Table } from "./columns.js";
import { numberReader } from "./numbers.js";

export const placeOf = (column: Column) => `Column ${quote(labelOf(column))}`;

export function columnNumberReader(column: Column, values: Cell[], { reading, columns, warn }: Table) {
  const numbers = columns.filter(({ fields }) => fields.some(isNumberField)).map((other) => other.values);
  const guessed = new Set<string>();
  return numberReader(values, numbers, reading.decimal, (text, mark) => {
    const [taken, other] = mark === "." ? ["point", "comma"] : ["comma", "point"];
    const sign = text.includes(mark)
      ? `a decimal ${taken}. For thousands`
      : `a ${other} between thousands. For decimals`;
    if (!guessed.has(sign)) warn(`${placeOf(column)}: ${text} is read with ${sign}, set \`decimal\` to ${other}.`);
    guessed.add(sign);
  });
}
