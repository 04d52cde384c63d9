import { isValue } from "./wording.js";

/** A cell that spans is the same object in each place that it covers. */
export interface Cell {
  text: string;
}

const spansAll = (row: Cell[]) => row.every((cell) => cell === row[0]);

/** Whether `next` divides a heading of `row` into headings of its own. */
function subdivides(row: Cell[], next: Cell[]): boolean {
  const divides = row.some(
    (cell, column) => cell.text && cell === row[column + 1] && next[column] !== next[column + 1],
  );
  const hasNoLabel = next[0] === row[0] || next[0]?.text === "";
  return divides && (hasNoLabel || !next.some(({ text }) => isValue(text) && /^\d|^[xX]$/.test(text)));
}

const written = (texts: string[]) => `| ${texts.map((text) => text.replaceAll("|", "\\|")).join(" | ")} |`;

/** A header of several rows becomes one, so that each column is named in full by the first line. */
export function pipeTable(grid: Cell[][]): string {
  const rows = grid.filter((row) => row.some(({ text }) => text !== ""));
  const titles: string[] = [];
  while (rows.length > 2 && spansAll(rows[0] ?? [])) titles.push(rows.shift()?.[0]?.text ?? "");
  let depth = 1;
  while (depth < Math.min(3, rows.length - 1) && subdivides(rows[depth - 1] ?? [], rows[depth] ?? [])) depth++;
  const header = (rows[0] ?? []).map((_, column) => {
    const cells = new Set(rows.slice(0, depth).map((row) => row[column]));
    return [...cells].flatMap((cell) => cell?.text || []).join(" ");
  });
  const body = rows.slice(depth).map((row) => written(row.map(({ text }) => text)));
  return [...titles, [written(header), `|${"---|".repeat(header.length)}`, ...body].join("\n")].join("\n\n");
}
