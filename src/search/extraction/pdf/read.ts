import { readFile } from "node:fs/promises";
import { createContext, Script } from "node:vm";
import { visibleText } from "../../../core/text.js";
import { withHeaderCarried } from "../layout/continued-tables.js";
import { type Findings, noFindings } from "../layout/sheet.js";
import { type Extracted, type FileToRead, noText, type TextPage } from "../pages.js";
import { bookmarksOf } from "./bookmarks.js";
import { contentOf } from "./content.js";
import { textOf } from "./marks.js";
import { openPdf, type Pdf, UnreadablePdf } from "./open.js";
import { UNKNOWN } from "./symbols.js";

/** In milliseconds. The whole stays under the limit of the process, so that the pages read so far are kept. */
const TIME = { page: 10_000, whole: 52_000 };

type PageRead = Omit<TextPage, "heading">;

const sandbox = createContext();
const callWork = new Script("work()");

/** Only the timeout of a script can stop WebAssembly that does not return. */
function within<Value>(timeout: number, work: () => Value): Value {
  sandbox.work = work;
  return callWork.runInContext(sandbox, { timeout: Math.ceil(timeout) });
}

function readPage(pdf: Pdf, index: number, findings: Findings): PageRead {
  const content = contentOf(pdf, index);
  const page: PageRead = { text: visibleText(textOf(content, findings)).trim() };
  for (const problem of content.problems) findings.doubts.add(problem);
  if (content.ocr) page.ocr = content.ocr;
  if (page.text.includes(UNKNOWN))
    findings.doubts.add(`Some of its characters could not be read, and are written as ${UNKNOWN}.`);
  return page;
}

export default async function readPdf({ path }: FileToRead, time = TIME): Promise<Extracted> {
  const deadline = performance.now() + time.whole;
  const bytes = await readFile(path);
  let pdf: Pdf;
  try {
    pdf = await openPdf(bytes);
  } catch (error) {
    if (error instanceof UnreadablePdf) return noText(error.message);
    throw error;
  }
  /** An engine that was stopped halfway cannot be trusted, and is replaced. */
  async function attempt<Value>(work: () => Value): Promise<Value | undefined> {
    const timeout = Math.min(time.page, deadline - performance.now());
    if (timeout <= 0) return;
    try {
      return within(timeout, work);
    } catch {
      pdf = await openPdf(bytes);
    }
  }
  const bookmarks = await attempt(() => bookmarksOf(pdf));
  const pages: TextPage[] = [];
  let earlier = noFindings();
  let current: string | null = null;
  for (let index = 0; index < pdf.pageCount; index++) {
    const starting = bookmarks?.get(index);
    const findings = noFindings();
    const page = await attempt(() => readPage(pdf, index, findings));
    if (page) page.text = withHeaderCarried(page.text, pages.at(-1)?.text ?? "", findings, earlier);
    earlier = findings;
    if (page && findings.doubts.size > 0) page.problem = [...findings.doubts].join(" ");
    const problem =
      performance.now() < deadline
        ? "It could not be read: it is damaged, or too complex."
        : "It was not read, as the file takes too long. Attach the file in parts.";
    pages.push({ heading: starting?.first ?? current, ...(page ?? { text: "", problem }) });
    current = starting?.last ?? current;
  }
  const isBlank = pages.every(({ text, ocr, problem }) => text === "" && !ocr && !problem);
  return isBlank ? noText("It has no text.") : { pages, problem: null };
}
