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
const ONE_RAW_LINE = "13";
const WORD_LEVEL = "5";

function start(tesseract: Tesseract, language: Language): TessBaseApi {
  const file = `${language}.traineddata`;
  const path = createRequire(import.meta.url).resolve(`@tesseract.js-data/${language}/4.0.0_best_int/${file}.gz`);
  tesseract.FS.writeFile(file, gunzipSync(readFileSync(path)));
  const api = new tesseract.TessBaseAPI();
  if (api.Init(null, language, NEURAL_NETWORK_ONLY) !== 0) throw new Error(`The OCR data in ${path} is damaged.`);
  api.SetVariable("tessedit_pageseg_mode", process.env.PSM ?? ONE_RAW_LINE);
  api.SetVariable("tessedit_do_invert", "0");
  api.SetVariable("user_defined_dpi", "300");
  return api;
}

function padded(line: Bitmap, x: number, y: number): Bitmap {
  const result = newBitmap(line.width + 2 * x, line.height + 2 * y);
  result.pixels.fill(255);
  for (let row = 0; row < line.height; row++)
    result.pixels.set(line.pixels.subarray(row * line.width, (row + 1) * line.width), (row + y) * result.width + x);
  return result;
}

const asPgm = ({ width, height, pixels }: Bitmap) =>
  Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), pixels]);

/** Gives a reader of single lines, which loads each language when it is first asked for. */
export async function openEngine(): Promise<ReadLine> {
  const tesseract = await loadTesseract();
  const started: Partial<Record<Language, TessBaseApi>> = {};
  return (line, language) => {
    started[language] ??= start(tesseract, language);
    const api = started[language];
    const side = Math.round(line.height * Number(process.env.PX ?? 0.3));
    tesseract.FS.writeFile(
      "/input",
      asPgm(padded(line, side, Math.round(line.height * Number(process.env.PY ?? 0.12)))),
    );
    if (api.SetImageFile(1, 0) !== 0 || api.Recognize(null) !== 0) return [];
    return api
      .GetTSVText(0)
      .split("\n")
      .flatMap((row) => {
        const [level, , , , , , x, , width, , confidence, text = ""] = row.split("\t");
        if (level !== WORD_LEVEL || text.trim() === "") return [];
        const left = Number(x) - side;
        return [{ text: text.trim(), confidence: Number(confidence), left, right: left + Number(width) }];
      });
  };
}
