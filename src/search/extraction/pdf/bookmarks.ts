import { clip, visibleText } from "../../../core/text.js";
import { TRAIL_SEPARATOR } from "../../passages.js";
import { stringFrom } from "./engine.js";
import type { Pdf } from "./open.js";

/** The first and the last bookmark on each page, by its index, two levels deep. */
export function bookmarksOf({ engine, document }: Pdf): Map<number, { first: string; last: string }> {
  const byPage = new Map<number, { first: string; last: string }>();
  // In a damaged file, bookmarks can go round in a circle.
  const seen = new Set<number>();
  function noteChildren(parent: number, trail: string) {
    let bookmark = engine._FPDFBookmark_GetFirstChild(document, parent);
    while (bookmark && !seen.has(bookmark)) {
      seen.add(bookmark);
      const title = stringFrom(engine, (buffer, length) => engine._FPDFBookmark_GetTitle(bookmark, buffer, length));
      const heading = clip(visibleText(trail + title), 300);
      const index = engine._FPDFDest_GetDestPageIndex(document, engine._FPDFBookmark_GetDest(document, bookmark));
      if (index >= 0) byPage.set(index, { first: byPage.get(index)?.first ?? heading, last: heading });
      if (!parent) noteChildren(bookmark, title + TRAIL_SEPARATOR);
      bookmark = engine._FPDFBookmark_GetNextSibling(document, bookmark);
    }
  }
  noteChildren(0, "");
  return byPage;
}
