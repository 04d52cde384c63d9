import { middleX } from "./boxes.js";
import type { Line } from "./lines.js";
import type { TableLine } from "./rows.js";
import { isValue } from "./wording.js";

export const UNSURE_SPAN = "In a table, a value may apply to the blank columns beside it too: check the file.";

const ALIGNMENTS = [({ left }: Line) => left, ({ right }: Line) => right, middleX];

const linesUp = (a: Line, b: Line) => ALIGNMENTS.some((edge) => Math.abs(edge(a) - edge(b)) < 0.4 * a.size);

/** With no upright rules, all that tells a value merged over columns is that it is out of line, between blanks. */
export function hasValueAcrossColumns([header, ...body]: TableLine[]): boolean {
  return (header?.cells ?? []).some((_, x) => {
    const values = body.flatMap(({ cells }) => cells[x] ?? []);
    if (x === 0 || values.length < 3) return false;
    const isBlank = (cells: TableLine["cells"], at: number) => at > 0 && at < cells.length && !cells[at];
    return body.some(({ cells }) => {
      const value = cells[x];
      if (!value || !isValue(value.text) || !(isBlank(cells, x - 1) || isBlank(cells, x + 1))) return false;
      const [first, ...others] = values.filter((other) => other !== value);
      return (
        !!first &&
        others.every((other) => linesUp(other, first)) &&
        ![first, ...others].some((other) => linesUp(other, value))
      );
    });
  });
}
