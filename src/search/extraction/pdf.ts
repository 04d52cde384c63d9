import { readFile } from "node:fs/promises";
import { getDocumentProxy } from "unpdf";
import { clip, visibleText } from "../../core/text.js";
import { TRAIL_SEPARATOR } from "../passages.js";
import { type Extracted, type FileToRead, noText, type TextPage } from "./pages.js";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Bookmark = Awaited<ReturnType<Pdf["getOutline"]>>[number];

/** The first and the last bookmark on each page, two levels deep. */
async function bookmarksOf(pdf: Pdf): Promise<Map<number, { first: string; last: string }>> {
  const byPage = new Map<number, { first: string; last: string }>();
  async function note({ dest, title, items }: Bookmark, parent?: string) {
    const heading = clip(visibleText(parent ? parent + TRAIL_SEPARATOR + title : title), 300);
    const [target] = (typeof dest === "string" ? await pdf.getDestination(dest) : dest) ?? [];
    const index = await pdf.getPageIndex(target).catch(() => undefined);
    if (index !== undefined) byPage.set(index + 1, { first: byPage.get(index + 1)?.first ?? heading, last: heading });
    if (!parent) for (const child of items) await note(child, title);
  }
  for (const bookmark of (await pdf.getOutline()) ?? []) await note(bookmark);
  return byPage;
}

async function pageText(pdf: Pdf, number: number): Promise<string> {
  const page = await pdf.getPage(number);
  const { items }: { items: { str?: string; hasEOL?: boolean }[] } = await page.getTextContent();
  page.cleanup();
  const text = items.map(({ str = "", hasEOL }) => (hasEOL ? `${str}\n` : str)).join("");
  // A word that the typesetter broke at the end of a line would otherwise never be found.
  return visibleText(text.replace(/(?<=\p{Ll})[-\u00ad]\n(?=\p{Ll})/gu, "")).trim();
}

export default async function readPdf({ path }: FileToRead): Promise<Extracted> {
  let pdf: Pdf;
  try {
    pdf = await getDocumentProxy(new Uint8Array(await readFile(path)), { isEvalSupported: false, verbosity: 0 });
  } catch (error) {
    const isLocked = (error as Error).name === "PasswordException";
    return noText(
      isLocked ? "It is encrypted. Attach a copy that needs no password." : "It is damaged, or it is not a PDF.",
    );
  }
  const bookmarks = await bookmarksOf(pdf).catch(() => undefined);
  const pages: TextPage[] = [];
  let current: string | null = null;
  for (let number = 1; number <= pdf.numPages; number++) {
    const starting = bookmarks?.get(number);
    pages.push({ heading: starting?.first ?? current, text: await pageText(pdf, number).catch(() => "") });
    current = starting?.last ?? current;
  }
  const blank = pages.filter(({ text }) => text === "").length;
  if (blank === pages.length)
    return noText("It has no text, and is probably a scan. Run OCR on it, and attach it again.");
  return {
    pages,
    problem: blank > 0 ? `${blank} of its ${pages.length} pages have no text: they may be scans or drawings.` : null,
  };
}
