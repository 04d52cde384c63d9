import { expect, test } from "vitest";
import { fill, line, picture, readCases, text } from "../../support/drawn-pdfs.js";
import { grid, rows, table } from "./pdf-sketches.js";

// Each sign is drawn in a square of 10 points.
const CIRCLE = "10 5 m 10 7.8 7.8 10 5 10 c 2.2 10 0 7.8 0 5 c 0 2.2 2.2 0 5 0 c 7.8 0 10 2.2 10 5 c";
const TICK = "1 5 m 4 1 l 9 9 l S";
const CROSS = "0 0 m 10 10 l S 0 10 m 10 0 l S";
const BOX = "0 0 10 10 re S";
const [DOT, RING] = [`${CIRCLE} f`, `${CIRCLE} S`];
const DIAMOND = "5 0 m 10 5 l 5 10 l 0 5 l f";
const HALF = `${RING} 5 10 m 2.2 10 0 7.8 0 5 c 0 2.2 2.2 0 5 0 c f`;
const smaller = (sign) => `q 0.6 0 0 0.6 2 2 cm 2 w ${sign} Q`;
const at = (x, y, sign) => `q 1 0 0 1 ${x} ${y} cm ${sign} Q\n`;
const legend = (...signs) =>
  signs.map((sign, index) => at(60.3 + 35.1 * index, 719, sign) + text(74 + 35 * index, 720, "abcdef"[index])).join("");

const HEADER = ["Task", "Week", "Year"];
const labels = rows([55, 155, 255], 700, HEADER, ["Belt"], ["Seal"]);
const ruled = grid([50, 150, 250, 350], [700, 680, 660, 640]) + labels;
const inCells = (...signs) =>
  signs.map((sign, index) => at(160 + 100 * (index % 2), index < 2 ? 665 : 645, sign)).join("");
const schedule = (a, b, c, d) => table(HEADER, ["Belt", a, b], ["Seal", c, d]);
const due = fill(150, 660, 100, 20, 0.6) + fill(250, 640, 100, 20, 0.6);

const SMALL = { size: 7 };
const notes = text(60, 103, "1", SMALL) + text(66, 100, "Dry.") + text(87.5, 103, "2", SMALL) + text(94, 100, "Cold.");

const cases = [
  ["ticks and crosses", ruled + inCells(TICK, CROSS, CROSS, TICK), schedule("✓", "✗", "✗", "✓")],
  [
    "circles with no grid, and their legend",
    legend(DOT, RING) + labels + inCells(RING, DOT, "", RING),
    `● a ○ b\n\n${schedule("○", "●", "", "○")}`,
  ],
  [
    "shapes with no name",
    ruled + inCells(DIAMOND, HALF, HALF, DIAMOND),
    schedule("[mark 1]", "[mark 2]", "[mark 2]", "[mark 1]"),
  ],
  [
    "colours",
    legend(`1 0 0 rg ${DOT}`, `0 0.6 0 rg ${DOT}`, TICK, `1 0 0 RG ${TICK}`),
    "[red ●] a [green ●] b ✓ c [red ✓] d",
  ],
  [
    "check boxes",
    legend(BOX, `${BOX} ${smaller(TICK)}`, `${BOX} ${CROSS}`, `${BOX} 2 5 m 5 2 l 12 14 l S`, "0 0 10 10 re f"),
    "☐ a ☑ b ☒ c ☑ d ■ e",
  ],
  [
    "a box of four lines",
    legend(line(0, 0, 10, 0) + line(10, 0, 10, 10) + line(10, 10, 0, 10) + line(0, 10, 0, 0)),
    "☐ a",
  ],
  ["radio buttons", legend(RING, `${RING} q 0.5 0 0 0.5 2.5 2.5 cm ${DOT} Q`), "○ a ◉ b"],
  ["a ring around a number", at(60, 718, RING) + text(62, 720, "4") + text(74, 720, "Seal"), "4 Seal"],
  [
    "the head of an arrow",
    at(100, 719, "0 0 m 10 5 l 0 10 l f") + line(50, 724, 102, 724) + text(115, 720, "25 mm"),
    "25 mm",
  ],
  ["a small logo", picture(40, 760, 20, 20) + text(65, 766, "Acme"), "Acme"],
  ["shaded cells", due + ruled, schedule("[shaded]", "", "", "[shaded]")],
  ["shaded cells with no grid", due + labels, schedule("[shaded]", "", "", "[shaded]")],
  [
    "two shades",
    fill(150, 660, 100, 20, 0.6) + fill(250, 640, 100, 20, 0) + ruled,
    schedule("[shaded grey]", "", "", "[shaded black]"),
  ],
  [
    "a stripe and a shaded header",
    fill(50, 680, 300, 20, 0.6) + fill(50, 640, 300, 20, 0.9) + ruled,
    schedule("", "", "", ""),
  ],
  [
    "a stacked tolerance",
    text(60, 700, "25") + text(71.5, 704, "+0.02", SMALL) + text(71.5, 697, "0", SMALL) + text(93, 700, "mm"),
    "25 +0.02/0 mm",
  ],
  [
    "a fraction",
    text(60, 700, "2") + text(65.6, 703, "3", SMALL) + text(69.5, 700, "/") + text(72.3, 698, "4", SMALL),
    "2 3/4",
  ],
  ["an index under an exponent", text(60, 700, "x") + text(65, 704, "2", SMALL) + text(69, 697, "1", SMALL), "x^2_1"],
  [
    "two notes on one value",
    text(60, 700, "900") + text(76.8, 703, "1,2", SMALL) + notes,
    "900 [1] [2]\n\n[1] Dry. [2] Cold.",
  ],
];

test.each(await readCases(cases))("%s", (_, page, expected) => expect(page.text).toBe(expected));
