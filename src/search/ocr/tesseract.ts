import { createRequire } from "node:module";

/** Leptonica's picture. Pixels are packed in 32-bit words, from the high bits down. */
export interface Pix {
  get_w(): number;
  get_h(): number;
  get_d(): number;
  get_spp(): number;
  get_wpl(): number;
  get_data(): number;
  get_colormap(): { get_array(): number; get_n(): number };
}

export interface TessBaseApi {
  Init(folder: null, language: string, mode: number): number;
  SetVariable(name: string, value: string): boolean;
  /** Takes the file `/input`. */
  SetImageFile(exifOrientation: number, radians: number): number;
  Recognize(monitor: null): number;
  GetTSVText(page: number): string;
}

/** The part of Tesseract's WebAssembly build that is used here. Its files are in memory. */
export interface Tesseract {
  FS: { writeFile(path: string, bytes: Uint8Array): void };
  getValue(address: number, type: "i32"): number;
  setValue(address: number, value: number, type: "i8"): void;
  getPointer(wrapped: unknown): number;
  TessBaseAPI: new () => TessBaseApi;
  Pix: unknown;
  wrapPointer(address: number, type: unknown): Pix;
  _malloc(bytes: number): number;
  _pixReadMem(bytes: number, length: number): number;
  _pixReadHeaderMem(bytes: number, length: number, ...results: number[]): number;
}

const ignore = () => {};

/** The engine without its wrapper, which would start a thread, and fetch and cache the languages. */
export function loadTesseract(): Promise<Tesseract> {
  const require = createRequire(import.meta.url);
  const load = (build: string): Promise<Tesseract> =>
    require(`tesseract.js-core/tesseract-core-${build}.js`)({ print: ignore, printErr: ignore });
  // Some virtual machines hide the processor's vector instructions.
  return load("simd-lstm").catch(() => load("lstm"));
}
