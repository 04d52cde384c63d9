import { clip, visibleText } from "../../core/text.js";
import { type Limits, ParseFailure, runIsolated } from "../isolation/run.js";
import { type Extracted, noText } from "./pages.js";

const DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

const READERS = new Map([
  ["application/pdf", "./pdf.js"],
  [DOCX, "./docx.js"],
  ["text/markdown", "./text.js"],
  ["text/plain", "./text.js"],
]);

export const readsAsMarkdown = (mediaType: string) => mediaType === "text/markdown" || mediaType === DOCX;

/** Never fails because of the file: one that cannot be read comes back with no pages, and the reason. */
export async function extractText(path: string, mediaType: string, limits?: Limits): Promise<Extracted> {
  const reader = READERS.get(mediaType);
  if (!reader) return noText("Only PDF, DOCX, Markdown and text files are searchable.");
  try {
    return await runIsolated<Extracted>(new URL(reader, import.meta.url), { path }, limits);
  } catch (error) {
    if (!(error instanceof ParseFailure)) throw error;
    return noText(`It could not be read: ${visibleText(clip(error.message, 200)).replace(/\.$/, "")}.`);
  }
}
