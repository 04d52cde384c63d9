import { readFileSync } from "node:fs";
import { degrees, PDFName, PDFString } from "pdf-lib";
import { expect, test } from "vitest";
import { pageMarksOf } from "../../../dist/search/extraction/pdf/marks.js";
import { openPdf } from "../../../dist/search/extraction/pdf/open.js";
import { drawnPdf, picture, readBytes, readCases, text } from "../../support/drawn-pdfs.js";
import { lockedPdf } from "../../support/office-files.js";

const repeated = (count, draw) => Array.from({ length: count }, (_, index) => draw(index)).join("");
const scan = picture(0, 0, 600, 800);
const SENTENCE = "Drain the tank before opening the cover";
const prose = (options) => repeated(8, (row) => text(100, 680 - 12 * row, SENTENCE, options));
const outline = (x, width) => `${x} 700 m ${repeated(6, (step) => `${x + (step % 2) * width} ${701 + step} l `)} f\n`;

function withUnnamedFont({ register, resource }) {
  const CIDSystemInfo = { Registry: PDFString.of("Adobe"), Ordering: PDFString.of("Identity"), Supplement: 0 };
  const font = { Type: "Font", BaseFont: "Subset" };
  const DescendantFonts = [register({ ...font, Subtype: "CIDFontType2", CIDSystemInfo, DW: 600 })];
  resource("Font", "G", register({ ...font, Subtype: "Type0", Encoding: "Identity-H", DescendantFonts }));
  const glyphNumbers = [...SENTENCE].map((letter) => `\0${String.fromCharCode(letter.charCodeAt(0) - 29)}`).join("");
  return text(60, 700, glyphNumbers, { font: "G" }) + text(60, 30, "Page 4");
}

const scans = [
  ["a scan", scan, ["waiting", ""]],
  ["a scan with a footer", scan + text(60, 30, "Page 4"), ["waiting", "Page 4"]],
  ["a scan with a stamp", scan + text(200, 400, "Controlled copy"), ["waiting", "Controlled copy"]],
  ["a scan in strips", repeated(40, (strip) => picture(0, 20 * strip, 600, 20)), ["waiting", ""]],
  ["a large picture under a text", prose() + picture(50, 100, 500, 300), ["waiting", SENTENCE]],
  ["outlined letters", repeated(30, (at) => outline(60 + 7 * at, 3 + (at % 4))), ["waiting", ""]],
  ["a font that gives garbage", withUnnamedFont, ["waiting", "Page 4"]],
  ["a scan that its scanner has read", scan + prose({ state: "3 Tr" }), ["done", SENTENCE]],
  ["a scan over the text that its scanner has read", prose() + scan, ["done", SENTENCE]],
  ["a label among the text", prose() + picture(100, 500, 200, 40), ["waiting", SENTENCE]],
  ["a picture with a callout", picture(100, 400, 200, 200) + text(150, 500, "12"), ["waiting", "12"]],
  ["a banner behind a heading", picture(50, 590, 500, 30, "Wash") + text(60, 600, "Title"), [undefined, "Title"]],
  ["a pictogram", prose() + picture(50, 500, 40, 40), [undefined, SENTENCE]],
  ["a blank page", "", [undefined, ""]],
  ["a logo", picture(40, 720, 120, 50) + text(60, 600, "Title"), [undefined, "Title"]],
  ["a background behind a text", scan + prose(), [undefined, SENTENCE]],
  ["a background behind a title", picture(0, 0, 600, 800, "Wash") + text(200, 400, "Title"), [undefined, "Title"]],
];

test.each(await readCases(scans))("OCR is asked for, or not: %s", (_, page, expected) => {
  expect([page.ocr, page.text.split("\n")[0]]).toEqual(expected);
});

test("a file that cannot be opened, or is blank, says why", async () => {
  const blank = await drawnPdf([""]);
  expect(await readBytes(await lockedPdf())).toEqual({ pages: [], problem: expect.stringMatching(/encrypted/) });
  expect(await readBytes(blank.subarray(0, 200))).toEqual({ pages: [], problem: expect.stringMatching(/damaged/) });
  expect(await readBytes(blank)).toEqual({ pages: [], problem: "It has no text." });
});

test("a page falls under its bookmark, and a character with no name is reported", async () => {
  const bookmarked = ({ document, page, register }) => {
    const bookmark = (title, more) => register({ Title: PDFString.of(title), Dest: [page.ref, "Fit"], ...more });
    document.catalog.set(PDFName.of("Outlines"), register({ First: bookmark("Care", { First: bookmark("Oil") }) }));
    return text(60, 700, "One");
  };
  const { pages } = await readBytes(await drawnPdf([bookmarked, text(60, 700, "5 \xe6", { font: "Greek" })]));
  expect(pages).toEqual([
    { heading: "Care", text: "One" },
    { heading: "Care > Oil", text: "5 \ufffd", problem: expect.stringMatching(/could not be read/) },
  ]);
});

test("a page that takes too long is given up, and the others are kept", async () => {
  const endless = ({ form, resource }) => {
    let inner = form(text(60, 700, "Again"));
    for (let depth = 0; depth < 7; depth++) inner = form("/F Do ".repeat(10), { Resources: { XObject: { F: inner } } });
    resource("XObject", "F", inner);
    return "/F Do";
  };
  const bytes = await drawnPdf([text(60, 700, "One"), endless, text(60, 700, "Three")]);
  const { pages } = await readBytes(bytes, { page: 500, whole: 30_000 });
  expect(pages.map(({ text, problem }) => problem ?? text)).toEqual(["One", expect.stringMatching(/complex/), "Three"]);
  const late = await readBytes(bytes, { page: 500, whole: 0 });
  expect(late.pages[2].problem).toMatch(/takes too long/);
});

test("a page's marks are where it displays them, however often they are asked for", async () => {
  const turned = ({ page, annotate }) => {
    page.setRotation(degrees(90));
    annotate({ Subtype: "FreeText", Rect: [300, 300, 314, 400], Contents: "Note" });
    return text(100, 50, "Pump", { turn: "0 1 -1 0" });
  };
  const pdf = await openPdf(await drawnPdf([turned]));
  const marks = pageMarksOf(pdf, 0);
  expect(marks.words).toMatchObject([
    { text: "Pump", left: expect.closeTo(50), top: expect.closeTo(92), bottom: expect.closeTo(102) },
    { text: "Note" },
  ]);
  expect(pageMarksOf(pdf, 0)).toEqual(marks);
});

test.each(["chromium", "libreoffice"])("a manual printed by %s", async (producer) => {
  const fixture = (extension) => readFileSync(new URL(`fixtures/${producer}.${extension}`, import.meta.url));
  const { pages } = await readBytes(fixture("pdf"));
  expect(pages.map((page) => page.text).join("\n\n")).toBe(fixture("txt").toString().replaceAll("\r", "").trim());
});
