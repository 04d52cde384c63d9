import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { gunzipSync } from "node:zlib";
import { type Bitmap, newBitmap } from "./bitmap.js";
import { loadTesseract, type TessBaseApi, type Tesseract } from "./tesseract.js";

export type Language = "fra" | "eng";

/** A word as the engine read it. `left` and `right` are in the pixels of its line's picture. */
export interface Reading {
  text: string;
  /** Out of 100. */
  confidence: number;
  left: number;
  right: number;
}

export type ReadLine = (line: Bitmap, language: Language) => Reading[];

const NEURAL_NETWORK_ONLY = 1;
/** The second skips the search for a baseline. It reads less well, but takes what the first refuses, such as a lone 1. */
const [ONE_LINE, ONE_RAW_LINE] = ["7", "13"];
const WORD_LEVEL = "5";

function start(tesseract: Tesseract, language: Language): TessBaseApi {
  const file = `${language}.traineddata`;
  const path = createRequire(import.meta.url).resolve(`@tesseract.js-data/${language}/4.0.0_best_int/${file}.gz`);
  tesseract.FS.writeFile(file, gunzipSync(readFileSync(path)));
  const api = new tesseract.TessBaseAPI();
  if (api.Init(null, language, NEURAL_NETWORK_ONLY) !== 0) throw new Error(`The OCR data in ${path} is damaged.`);

  api.SetVariable("tessedit_do_invert", "0");
  api.SetVariable("user_defined_dpi", "300");
  return api;
}

function padded(line: Bitmap, margin: number): Bitmap {
  const result = newBitmap(line.width + 2 * margin, line.height + 2 * margin);
  result.pixels.fill(255);
  for (let y = 0; y < line.height; y++)
    result.pixels.set(line.pixels.subarray(y * line.width, (y + 1) * line.width), (y + margin) * result.width + margin);
  return result;
}

const asPgm = ({ width, height, pixels }: Bitmap) =>
  Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), pixels]);

function wordsIn(table: string, margin: number): Reading[] {
  return table.split("\n").flatMap((row) => {
    const [level, , , , , , x, , width, , confidence, text = ""] = row.split("\t");
    if (level !== WORD_LEVEL || text.trim() === "") return [];
    const left = Number(x) - margin;
    return [{ text: text.trim(), confidence: Number(confidence), left, right: left + Number(width) }];
  });
}

/** Gives a reader of single lines, which loads each language when it is first asked for. */
export async function openEngine(): Promise<ReadLine> {
  const tesseract = await loadTesseract();
  const started: Partial<Record<Language, TessBaseApi>> = {};
  return (line, language) => {
    started[language] ??= start(tesseract, language);
    const api = started[language];
    const margin = Math.round(line.height / 3);
    tesseract.FS.writeFile("/input", asPgm(padded(line, margin)));
    const readAs = (mode: string) => {
      api.SetVariable("tessedit_pageseg_mode", mode);
      return api.SetImageFile(1, 0) === 0 && api.Recognize(null) === 0 ? wordsIn(api.GetTSVText(0), margin) : [];
    };
    const words = readAs(ONE_LINE);
    return words.length > 0 ? words : readAs(ONE_RAW_LINE);
  };
}
