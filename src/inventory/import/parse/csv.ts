import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { CsvError, type Options, parse } from "csv-parse/sync";
import { quote } from "../../../core/text.js";
import { type Grid, isFilled } from "../../sheets/grid.js";
import { MOST_ROWS, tooManyRows } from "../../sheets/limits.js";

const SEPARATORS = [",", ";", "\t", "|"];
const SAMPLE_ROWS = 60;
const ENCODINGS = "Excel's CSV is usually windows-1252, and its Unicode text utf-16le";

export function decoded(bytes: Uint8Array, encoding = "utf-8"): string {
  // Windows-1252 takes any bytes, so naming it by mistake would garble every accent without an error.
  const marked = getBOMEncoding(bytes);
  if (marked && marked !== normalizeEncoding(encoding))
    throw new Error(`the file is marked as ${marked} text, not ${quote(encoding)}. Use --encoding ${marked}`);
  try {
    // Node 20's own decoder reads Windows-1252 as Latin-1, and loses "€" and "œ".
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    const problem =
      error instanceof RangeError ? `${quote(encoding)} is not a known encoding` : `the file is not ${encoding} text`;
    throw new Error(`${problem}. Name its encoding with --encoding: ${ENCODINGS}`);
  }
}

const isAhead = (score: number[], best: number[]) =>
  (score.map((value, index) => value - (best[index] ?? 0)).find(Boolean) ?? 0) > 0;

/** The separator that gives the most telling header, then the widest, then the most rows as wide as it. */
function separatorOf(text: string, options: Options, headerScore: (cells: string[]) => number): string {
  let best = { delimiter: ",", score: [-1] };
  for (const delimiter of SEPARATORS) {
    const rows = parse(text.slice(0, 200_000), {
      ...options,
      delimiter,
      to: SAMPLE_ROWS,
      skip_records_with_error: true,
    });
    for (const cells of rows) {
      const alike = rows.filter(({ length }) => length === cells.length).length;
      const telling = headerScore(cells);
      const score = telling > 0 ? [telling, cells.length, alike] : [0, cells.length > 1 ? alike : 0];
      if (isAhead(score, best.score)) best = { delimiter, score };
    }
  }
  return best.delimiter;
}

export function readCsv(content: string, headerScore: (cells: string[]) => number): Grid {
  if (content.includes("\0"))
    throw new Error(`the file holds NUL characters, so it is not plain text. Try --encoding: ${ENCODINGS}`);
  // Excel takes a first line such as "sep=;" for an instruction, and does not count it as a row.
  const [instruction = "", declared] = /^\ufeff?(?:"?sep=(.)"?[,;\t]*(?:\r\n|\n|\r))?/i.exec(content) ?? [];
  const text = content.slice(instruction.length);
  const options: Options = {
    quote: /^\s*'[^\r\n]*'\s*[,;\t|\r\n]/.test(text) ? "'" : '"',
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
  };
  const delimiter = declared ?? separatorOf(text, options, headerScore);

  const grid: Grid = [];
  let filled = 0;
  const keep = (cells: string[]) => {
    const isBlank = !cells.some(isFilled);
    grid.push(isBlank ? [] : cells);
    if (!isBlank && ++filled > MOST_ROWS + SAMPLE_ROWS) throw tooManyRows();
    return null;
  };
  try {
    parse(text, { ...options, delimiter, on_record: keep });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new Error(
      `row ${grid.length + 1} has a quotation mark that is not closed where its cell ends. Close it, or write it twice inside a quoted cell`,
    );
  }
  return grid;
}
