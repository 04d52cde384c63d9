import type { Box } from "../words.js";
import { overlapX } from "./boxes.js";
import { type Findings, noFindings } from "./sheet.js";
import { isValue } from "./wording.js";

const UNSURE_HEADER = "Its first table may continue that of the page before, whose header would then apply.";
const UNSURE_LABEL = "The first rows of its table have no label: it may be on the page before.";

const isTable = (block = "") => block.startsWith("| ") && block.includes("\n|---|");
const cellsOf = (row: string) => row.slice(2, -2).split(" | ");
const rowsOf = (table: string) => table.split("\n").toSpliced(1, 1).map(cellsOf);
const holdsValues = (row: string[]) => row.slice(1).some(isValue);
const holdsMarks = (row: string[]) =>
  row.slice(1).some((cell) => isValue(cell) && /^(?:\[|[xX]$|[^\p{L}\d#%]$)/u.test(cell));
const withoutNumbers = (block = "") => block.replace(/\d/g, "");

function written([header = [], ...body]: string[][]): string {
  const line = (row: string[]) => `| ${row.join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...body.map(line)].join("\n");
}

/** For each column, the one that it continues. Facing pages may have other margins. */
function columnsContinued(own: Box[] = [], before: Box[] = []): number[] | undefined {
  if (!own[0] || !before[0]) return;
  for (const shift of [0, before[0].left - own[0].left]) {
    const met = own.map((column) => {
      const moved = { ...column, left: column.left + shift, right: column.right + shift };
      return before.flatMap((other, index) => (overlapX(moved, other) > 2 ? index : []));
    });
    const places = met.flat();
    if (met.every(({ length }) => length === 1) && new Set(places).size === own.length) return places;
  }
}

/** A label that is merged over rows is printed once, on the page where it begins. */
function withLabelsCarried(body: string[][], before: string[][], doubts: Set<string>): string[][] {
  const [last = [], above = []] = before.toReversed();
  const end = body.findIndex(([label]) => label !== "");
  const blanks = end < 0 ? body.length : end;
  if (blanks === 0 || !last[0]) return body;
  if (last[0] !== above[0]) doubts.add(UNSURE_LABEL);
  return last[0] === above[0] ? body.map((row, y) => (y < blanks ? row.with(0, last[0] ?? "") : row)) : body;
}

/** The rows of `start` under the header of `end`, if it continues that table. */
function continued(start: string, end: string, own: Findings, earlier: Findings): string[][] | undefined {
  const [[header = [], ...before], rows] = [rowsOf(end), rowsOf(start)];
  const [first = [], second] = rows;
  if (first.join() === header.join()) return [header, ...withLabelsCarried(rows.slice(1), before, own.doubts)];
  // Two columns are as likely a list of names and values, which has no header.
  if (header.length <= 2) return;
  const places = columnsContinued(own.columns.get(start), earlier.columns.get(end));
  // A blank corner is the sign of a header whose headings are numbers.
  const hasCorner = first[0] === "" && second?.[0] !== "" && before.at(-1)?.[0] !== before.at(-2)?.[0];
  const isData = holdsValues(header) ? holdsMarks(first) && !holdsMarks(header) : holdsValues(first) && !hasCorner;
  if (isData && (places || first.length === header.length)) {
    const body =
      places && first.length < header.length
        ? rows.map((row) => header.map((_, x) => row[places.indexOf(x)] ?? ""))
        : rows;
    return [header, ...withLabelsCarried(body, before, own.doubts)];
  }
  const isLikeRowsBefore = holdsValues(first) === before.some(holdsValues);
  if (isData || (places && isLikeRowsBefore)) own.doubts.add(UNSURE_HEADER);
}

/**
 * A table that runs over from the page before, and does not repeat its header, is given it. With the findings of both
 * pages, a column that is blank on this one keeps its place.
 */
export function withHeaderCarried(
  text: string,
  pageBefore: string,
  own = noFindings(),
  earlier = noFindings(),
): string {
  const [blocks, before] = [text.split("\n\n"), pageBefore.split("\n\n")];
  const hasRunningHeader = !isTable(blocks[0]) && withoutNumbers(blocks[0]) === withoutNumbers(before[0]);
  const last = before.at(-1) ?? "";
  const hasFooter = !isTable(last) && !last.includes("\n");
  const [start, end] = [blocks[Number(hasRunningHeader)] ?? "", before.at(hasFooter ? -2 : -1) ?? ""];
  const rows = isTable(start) && isTable(end) ? continued(start, end, own, earlier) : undefined;
  if (!rows) return text;
  const table = written(rows);
  own.columns.set(table, earlier.columns.get(end) ?? []);
  return blocks.with(Number(hasRunningHeader), table).join("\n\n");
}
