import { expect, test } from "vitest";
import { pagesOfText, passagesOfPages } from "../../../dist/search/extraction/pages.js";
import readText from "../../../dist/search/extraction/text.js";
import { readWith } from "./reading.js";

const WINDOWS = Buffer.from("25 \xb5m, c\x9cur", "latin1");
const marked = () => Buffer.from("\ufeff25 µm, cœur", "utf16le");

test.each([
  ["UTF-8", "25 µm, cœur"],
  ["UTF-16", marked()],
  ["UTF-16, high byte first", marked().swap16()],
  ["the encoding that is named", WINDOWS, "windows-1252"],
  ["its mark, before the name", "\ufeff25 µm, cœur", "windows-1252"],
])("a text is read by %s", async (_, bytes, encoding) => {
  expect((await readWith(readText, bytes, encoding)).text).toBe("25 µm, cœur");
});

test.each([
  [WINDOWS, undefined, /not in UTF-8.*`encoding` \(`--encoding`.*windows-1252/],
  [WINDOWS, "ansi", /"ansi" is not a known encoding/],
  [Buffer.from("25 bar", "utf16le"), undefined, /NUL.*utf-16le/],
  [Buffer.from("25 µm", "utf16le"), undefined, /such as utf-16le\.$/],
  [Buffer.from("25 µm", "utf16le").swap16(), undefined, /such as utf-16be\.$/],
])("nothing is guessed: %#", async (bytes, encoding, reason) => {
  expect(await readWith(readText, bytes, encoding)).toMatchObject({
    pages: [],
    problem: expect.stringMatching(reason),
  });
});

const HEADER = "| Bolt | Nm |\n|---|---|\n";
const TABLE = HEADER + Array.from({ length: 1200 }, (_, n) => `| Bolt ${n} | ${n} |`).join("\n");
const withoutHeader = (passages) => passages.filter(({ text }) => !text.includes(HEADER));

test.each([true, false])("a note's pages join back, and each passage of its table has the header: %s", (isMarkdown) => {
  const { pages } = pagesOfText(TABLE);
  expect(pages.length).toBeGreaterThan(2);
  expect(pages.map(({ text }) => text).join("")).toBe(TABLE);
  expect(withoutHeader(passagesOfPages(pages, "Note", isMarkdown))).toEqual([]);
});

test("a table among a PDF's text keeps its header, and lends it to nothing else", () => {
  const pages = [`Torques\n\n${TABLE}`, "a | b"].map((text) => ({ heading: null, text }));
  const passages = passagesOfPages(pages, "Manual", false);
  expect(withoutHeader(passages.filter(({ text }) => text !== "Torques")).map(({ text }) => text)).toEqual(["a | b"]);
});
