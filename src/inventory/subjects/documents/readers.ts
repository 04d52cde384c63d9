import { extname } from "node:path";
import type { Extracted, FileToRead } from "../../../search/extraction/pages.js";
import type { Attachment } from "../../../store/inventory-tables.js";
import { MEDIA_TYPES } from "./media-types.js";

type Named = Pick<Attachment, "name" | "mediaType">;

interface FileReader {
  /** From this folder. It runs in a process of its own. A picture has none, since only OCR reads it. */
  module?: string;
  givesMarkdown: boolean;
}

const EXTRACTION = "../../../search/extraction";
const TEXT = { module: `${EXTRACTION}/text.js`, givesMarkdown: false };
const MARKDOWN = { ...TEXT, givesMarkdown: true };

const READERS: [endings: string[], reader: FileReader][] = [
  [[".pdf"], { module: `${EXTRACTION}/pdf/read.js`, givesMarkdown: false }],
  [[".docx"], { module: `${EXTRACTION}/docx/read.js`, givesMarkdown: true }],
  [[".html", ".htm"], { module: `${EXTRACTION}/html/read.js`, givesMarkdown: true }],
  [[".xlsx", ".xlsm", ".xls", ".ods"], { module: "../../import/parse/workbook-text.js", givesMarkdown: true }],
  [[".csv", ".tsv"], TEXT],
  [[".mdx"], MARKDOWN],
  [[".tif", ".tiff"], { module: "../../../search/ocr/tiff-pages.js", givesMarkdown: false }],
  [[".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif"], { givesMarkdown: false }],
];

/** A note is text whatever its name ends with, and a file that is renamed keeps the type that it came with. */
export function readerOf({ name, mediaType }: Named): FileReader | undefined {
  if (mediaType === "text/markdown") return MARKDOWN;
  if (mediaType === "text/plain") return TEXT;
  const ending = [...MEDIA_TYPES].find(([, type]) => type === mediaType)?.[0] ?? extname(name).toLowerCase();
  return READERS.find(([endings]) => endings.includes(ending))?.[1];
}

export async function readAttachment(document: Named, file: FileToRead, signal?: AbortSignal): Promise<Extracted> {
  const reader = readerOf(document);
  if (!reader)
    return {
      pages: [],
      problem: "Only PDF, DOCX, HTML, XLSX, Markdown, text, JPEG, PNG, TIFF and the like are searchable.",
    };
  if (!reader.module) return { pages: [{ heading: null, text: "", ocr: "waiting" }], problem: null };
  const { extractText } = await import("../../../search/extraction/extract.js");
  return extractText(new URL(reader.module, import.meta.url), file, { signal });
}
