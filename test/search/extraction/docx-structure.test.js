import { describe, expect, test } from "vitest";
import { cell, p, read, row, set, style, table, textOf } from "./docx-files.js";

const wide = (text, columns = 2) => cell(text, set("gridSpan", columns));
const tall = (text) => cell(text, set("vMerge", "restart"));
const MERGED = cell("", "<w:vMerge/>");
const withoutRule = (text) => text.split("\n").filter((line) => line && !line.startsWith("|---"));

describe("tables", () => {
  const widths = (...all) => `<w:tblGrid>${all.map((width) => `<w:gridCol w:w="${width}"/>`).join("")}</w:tblGrid>`;
  test.each([
    [
      "merged cells",
      [
        ["Bolt", "Dry", "Oiled"],
        ["M8", tall("25"), "20"],
        ["M9", MERGED, "22"],
        [wide("M10"), "40"],
      ],
      ["| Bolt | Dry | Oiled |", "| M8 | 25 | 20 |", "| M9 | 25 | 22 |", "| M10 | M10 | 40 |"],
    ],
    ["a row that starts late", [["Bolt", "Nm"], row(["25"], set("gridBefore", 1))], ["| Bolt | Nm |", "|  | 25 |"]],
    [
      "a title, and a header of two rows",
      [[wide("Torques", 3)], [tall("Bolt"), wide("Class")], [MERGED, "8.8", "10.9"], ["M8", "25", "35"]],
      ["Torques", "| Bolt | Class / 8.8 | Class / 10.9 |", "| M8 | 25 | 35 |"],
    ],
    [
      "marked header rows",
      [row(["Bolt", "Torque"], "<w:tblHeader/>"), row(["", "Nm"], "<w:tblHeader/>"), ["M8", "25"]],
      ["| Bolt | Torque / Nm |", "| M8 | 25 |"],
    ],
    [
      "data under a wide header",
      [
        ["Bolt", wide("Range")],
        ["M8", "20", "25"],
        ["M9", "30", "35"],
      ],
      ["| Bolt | Range | Range |", "| M8 | 20 | 25 |", "| M9 | 30 | 35 |"],
    ],
    [
      "borders that miss each other",
      [widths(2000, 20, 2000), [wide("Dry"), "Oiled"], ["25", wide("20")]],
      ["| Dry | Oiled |", "| 25 | 20 |"],
    ],
    [
      "a narrow column with its own values",
      [widths(2000, 200), ["Task", "D"], ["Oil", "X"]],
      ["| Task | D |", "| Oil | X |"],
    ],
    [
      "a deleted row, lines and a bar",
      [["A", p("Dry") + p("Nm")], row(["old", "9"], "<w:del/>"), ["a|b", p("1") + p("250")]],
      ["| A | Dry Nm |", "| a\\|b | 1; 250 |"],
    ],
    [
      "a table in a cell",
      [
        ["Part", "Bolts"],
        ["Lid", table(["Size", "Nm"], ["M8", "25"])],
      ],
      ["| Part | Bolts |", "| Lid | [inner table 1] |", "[inner table 1] Lid / Bolts", "| Size | Nm |", "| M8 | 25 |"],
    ],
    ["a box", [[p("DANGER") + p("Hot")]], ["DANGER", "Hot"]],
  ])("%s", async (_, rows, lines) => {
    expect(withoutRule(await textOf(table(...rows)))).toEqual(lines);
  });

  test("each page of a long table has its header, and the notes of its own rows", async () => {
    const rows = Array.from({ length: 300 }, (_, n) => [`Bolt number ${n} of the lid`, String(n)]);
    const last = ["Last", p('<w:r><w:footnoteReference w:id="1"/></w:r>')];
    const { pages, text } = await read(table(["Bolt", "Nm"], ...rows, last), {
      footnotes: `<w:footnote w:id="1">${p("Dry")}</w:footnote>`,
    });
    expect(
      pages.map((page) => [page.text.startsWith("| Bolt | Nm |\n|---|---|\n"), page.text.endsWith("[note 1] Dry")]),
    ).toEqual([
      [true, false],
      [true, true],
    ]);
    expect(text.match(/of the lid/g)).toHaveLength(300);
  });

  test("a cell that spans without end is refused", async () => {
    expect((await read(table([wide("a", 2_000_000_000)]))).problem).toMatch(/1,000 columns/);
  });
});

describe("lists and headings", () => {
  const level = (at, format, text, more = "", start = 1) =>
    `<w:lvl w:ilvl="${at}">${set("start", start)}${set("numFmt", format)}${set("lvlText", text)}${more}</w:lvl>`;
  const abstract = (id, ...levels) => `<w:abstractNum w:abstractNumId="${id}">${levels.join("")}</w:abstractNum>`;
  const list = (id, of, more = "") => `<w:num w:numId="${id}">${set("abstractNumId", of)}${more}</w:num>`;
  const inList = (id, at = 0) => `<w:numPr>${set("ilvl", at)}${set("numId", id)}</w:numPr>`;
  const item = (id, at) => p("x", inList(id, at));
  const parts = {
    numbering: [
      abstract(1, level(0, "decimal", "%1."), level(1, "lowerLetter", "%2)"), level(2, "bullet", "o")),
      abstract(
        2,
        level(0, "upperRoman", "%1", "", 4),
        level(1, "decimal", "%1.%2", `<w:isLgl/>${set("pStyle", "Sub")}`),
      ),
      abstract(3, set("numStyleLink", "Steps")),
      abstract(4, level(0, "decimal", "%1.", '<w:pPr><w:ind w:left="720"/></w:pPr>')),
      list(1, 1),
      list(2, 1),
      list(3, 1, `<w:lvlOverride w:ilvl="0">${set("startOverride", 1)}</w:lvlOverride>`),
      list(4, 2),
      list(5, 3),
      list(6, 4),
    ].join(""),
    styles: [
      style("Titre1", `${set("name", "heading 1")}<w:pPr><w:numPr>${set("numId", 4)}</w:numPr></w:pPr>`),
      style("Sub", `${set("basedOn", "Titre1")}<w:pPr>${set("outlineLvl", 1)}</w:pPr>`),
      style("Mine", set("basedOn", "Titre1")),
      style("Contents", `${set("basedOn", "Titre1")}<w:pPr>${set("outlineLvl", 9)}${inList(0)}</w:pPr>`),
      style("Steps", `<w:pPr>${inList(1)}</w:pPr>`),
      style("Loop", set("basedOn", "Loop")),
    ].join(""),
  };
  const styled = (id) => p("x", set("pStyle", id));

  test.each([
    [
      "levels",
      [item(1), item(1, 1), item(1, 1), item(1, 2), item(1), item(1, 1)],
      ["1. x", "   a) x", "   b) x", "     - x", "2. x", "   a) x"],
    ],
    [
      "a list that goes on, and one that starts again",
      [item(1), p("y"), item(2), item(3), item(3)],
      ["1. x", "y", "2. x", "1. x", "2. x"],
    ],
    ["a level that is skipped", [item(3, 1), item(3)], ["a) x", "2. x"]],
    ["a list style", [item(5), item(5)], ["1. x", "2. x"]],
    ["another list, further in", [item(1), item(6), item(1)], ["1. x", "   1. x", "2. x"]],
    [
      "deleted and hidden steps",
      [item(1), p("", `${inList(1)}<w:rPr><w:del/></w:rPr>`), p("", `${inList(1)}<w:rPr><w:vanish/></w:rPr>`), item(1)],
      ["1. x", "2. x"],
    ],
    ["numbered headings", ["Titre1", "Sub", "Mine", "Sub"].map(styled), ["# IV x", "## 4.1 x", "# V x", "## 5.1 x"]],
    ["outline levels", [styled("Contents"), styled("Loop"), p("x", set("outlineLvl", 2))], ["x", "x", "### x"]],
  ])("%s", async (_, body, lines) => {
    expect(withoutRule(await textOf(body.join(""), parts))).toEqual(lines);
  });
});
