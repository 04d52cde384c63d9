import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { CsvError, type Options, parse } from "csv-parse/sync";
import { quote } from "../../../core/text.js";
import { type Grid, indentAmong, isFilled, type Layout, plainLayout, type Sheet } from "../../sheets/grid.js";
import { MOST_ROWS, tooManyRows } from "../../sheets/limits.js";
import { BadFile } from "../../sheets/problems.js";

const SEPARATORS = [",", ";", "\t", "|"];
const SAMPLE_ROWS = 60;
const SAMPLE_CHARACTERS = 200_000;
const ENCODINGS = "Excel's CSV is usually windows-1252, and its Unicode text utf-16le";

function textIn(bytes: Uint8Array, encoding = "utf-8"): string {
  // Windows-1252 takes any bytes, so naming it by mistake would garble every accent without an error.
  const marked = getBOMEncoding(bytes);
  if (marked && marked !== normalizeEncoding(encoding))
    throw new BadFile(
      "ENCODING",
      `the file is marked as ${marked} text, not ${quote(encoding)}. Set \`encoding\` to ${marked}`,
    );
  try {
    // Node 20's own decoder reads Windows-1252 as Latin-1, and loses "€" and "œ".
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    const problem =
      error instanceof RangeError ? `${quote(encoding)} is not a known encoding` : `the file is not ${encoding} text`;
    throw new BadFile("ENCODING", `${problem}. Name its encoding with \`encoding\`: ${ENCODINGS}`);
  }
}

export function decoded(bytes: Uint8Array, encoding?: string): string {
  const text = textIn(bytes, encoding);
  if (!text.includes("\0")) return text;
  throw new BadFile(
    "ENCODING",
    `the file holds NUL characters, so it is not plain text. Try \`encoding\`: ${ENCODINGS}`,
  );
}

type HeaderScore = (cells: string[]) => number;

/** How well a separator splits the text, judged by one row. Each measure only breaks the ties of those before it. */
interface Fit {
  headerScore: number;
  headerWidth: number;
  rowsAsWide: number;
}

const compareFits = (a: Fit, b: Fit) =>
  a.headerScore - b.headerScore || a.headerWidth - b.headerWidth || a.rowsAsWide - b.rowsAsWide;

function fitOf(cells: string[], rows: string[][], scoreOf: HeaderScore): Fit {
  const headerScore = scoreOf(cells);
  const rowsAsWide = rows.filter(({ length }) => length === cells.length).length;
  if (headerScore > 0) return { headerScore, headerWidth: cells.length, rowsAsWide };
  // Rows of one cell are what any wrong separator gives.
  return { headerScore: 0, headerWidth: 0, rowsAsWide: cells.length > 1 ? rowsAsWide : 0 };
}

function separatorOf(text: string, options: Options, headerScore: HeaderScore): string {
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  let best: { delimiter: string; fit: Fit } | undefined;
  for (const delimiter of SEPARATORS) {
    const rows = parse(sample, { ...options, delimiter, to: SAMPLE_ROWS, skip_records_with_error: true });
    for (const cells of rows) {
      const fit = fitOf(cells, rows, headerScore);
      if (!best || compareFits(fit, best.fit) > 0) best = { delimiter, fit };
    }
  }
  return best?.delimiter ?? ",";
}

/** The spaces before cells are gone from the grid, so a text that has some is read again with them. */
function indentsIn(text: string, options: Options, grid: Grid): Layout["indents"] {
  const indents: Layout["indents"] = new Map();
  if (!/(^|[,;\t|"])[ \u00a0]{2}/m.test(text)) return indents;
  const rows = parse(text, { ...options, trim: false, skip_records_with_error: true });
  // Quoted cells that are padded split otherwise without trimming.
  if (rows.length !== grid.length) return indents;
  for (const [row, cells] of rows.entries()) {
    const indent = indentAmong(cells);
    if (indent) indents.set(row, indent);
  }
  return indents;
}

export function readCsv(
  content: string,
  headerScore: HeaderScore,
  wantsIndents: boolean,
): Pick<Sheet, "grid" | "layout"> {
  if (content.includes("\0"))
    throw new BadFile("UNREADABLE_FILE", "the table holds NUL characters, so it is not plain text");
  // Excel takes a first line such as "sep=;" for an instruction, and does not count it as a row.
  const [instruction = "", declared] = /^\ufeff?(?:"?sep=(.)"?[,;\t]*(?:\r\n|\n|\r))?/i.exec(content) ?? [];
  const text = content.slice(instruction.length);
  const opensWithSingleQuotes = /^\s*'[^\r\n]*'\s*[,;\t|\r\n]/.test(text);
  const options: Options = {
    quote: opensWithSingleQuotes ? "'" : '"',
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
  };
  const delimiter = declared ?? separatorOf(text, options, headerScore);

  const grid: Grid = [];
  const layout = plainLayout();
  let filled = 0;
  const keep = (cells: string[]) => {
    const isBlank = !cells.some(isFilled);
    grid.push(isBlank ? [] : cells);
    if (!isBlank) filled++;
    if (filled > MOST_ROWS + SAMPLE_ROWS) throw tooManyRows();
    return null;
  };
  try {
    parse(text, { ...options, delimiter, on_record: keep });
    if (wantsIndents) layout.indents = indentsIn(text, { ...options, delimiter }, grid);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new BadFile(
      "UNREADABLE_FILE",
      `row ${grid.length + 1} has a quotation mark that is not closed where its cell ends. Close it, or write it twice inside a quoted cell`,
    );
  }
  return { grid, layout };
}
