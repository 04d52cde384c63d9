import { expect, test } from "vitest";
import { drawnPdf, fill, readBytes, readCases, text } from "../../support/drawn-pdfs.js";
import { grid, levels, rows, table } from "./pdf-sketches.js";

const HEADER = ["Pump", "Flow", "Head"];
const BODY = [
  ["P1", "12", "30"],
  ["P2", "140", "8"],
  ["P3", "16", "45"],
];
const PUMPS = table(HEADER, ...BODY);
const withoutFlow = BODY.map(([pump, , head]) => [pump, "", head]);
// The cells begin at 50, 200 and 350, and end at 500.
const centred = rows([112, 264, 413], 700, HEADER);
const setLeft = (body) => rows([56, 206, 356], 680, ...body);
const offCentre = rows([140, 300, 440], 700, HEADER);
const EDGES = [50, 200, 350];

const XS = [55, 155, 255];
const RULES = [50, 150, 250, 350];
const ALARMS = ["Alarm", "Cause", "Lamp"];
const causes = [
  ["", "Low oil", "Red"],
  ["", "Hot oil", "Amber"],
  ["", "No air", "Blue"],
  ["", "Wet air", "White"],
];
const unlabelled = rows(XS, 700, ALARMS, ...causes);
const labelled = (...labels) => table(ALARMS, ...causes.map((row, y) => row.with(0, labels[y])));
const stacked = (x, y, ...lines) => lines.map((words, index) => text(x, y - 12 * index, words)).join("");
const PROSE = [
  "Close the inlet valve and let the pump cool",
  "down before you loosen any of the screws",
  "that hold the cover to the volute casing.",
];
const column = (x, ...cells) => stacked(x, 730, ...PROSE) + rows([x, x + 70, x + 140], 700, ...cells);
const FANS = [
  ["Fan", "Speed", "Mass"],
  ["F1", "900", "4"],
  ["F2", "1400", "7"],
  ["F3", "2800", "9"],
];
const UP = { turn: "0 1 -1 0" };

const cases = [
  [
    "a table across two columns of text",
    stacked(50, 730, ...PROSE) + stacked(248, 730, ...PROSE) + rows([50, 150, 241], 695, HEADER, BODY[0]),
    [PROSE.join("\n"), PROSE.join("\n"), table(HEADER, BODY[0])].join("\n\n"),
  ],
  [
    "a dash drawn in a cell",
    rows(XS, 700, HEADER, BODY[0], ["P2", "", "8"]) + levels(50, 350, [680, 660, 640]) + levels(155, 165, [650]),
    table(HEADER, BODY[0], ["P2", "", "8"]),
  ],
  [
    "a value across columns",
    centred +
      setLeft([BODY[0], ["P2"], BODY[2]]) +
      text(270, 646, "7") +
      EDGES.map((x) => levels(x, x + 150, [680])).join(""),
    table(HEADER, BODY[0], ["P2", "7", ""], BODY[2]),
    /columns beside/,
  ],
  ["centred headings over values set left", centred + setLeft(BODY), PUMPS],
  ["the same, with a blank column", centred + setLeft(withoutFlow), table(HEADER, ...withoutFlow)],
  [
    "headings off centre, with rules drawn cell by cell",
    offCentre + setLeft(BODY) + EDGES.map((x) => levels(x, x + 150, [680])).join(""),
    PUMPS,
  ],
  [
    "headings off centre, on backgrounds",
    EDGES.map((x) => fill(x, 680, 150, 20, 0.8)).join("") + offCentre + setLeft(BODY),
    PUMPS,
  ],
  ["headings off centre, with nothing to go by", offCentre + setLeft(BODY), PUMPS, /wrong one/],
  [
    "a blank corner",
    rows([0, 264, 413], 700, ["", "Flow", "Head"]) + setLeft(BODY),
    table(["", "Flow", "Head"], ...BODY),
  ],
  [
    "labels merged between rules",
    unlabelled +
      text(55, 656, "A1") +
      text(55, 616, "A2") +
      levels(50, 350, [680, 640, 600]) +
      levels(150, 350, [660, 620]),
    labelled("A1", "A1", "A2", "A2"),
  ],
  [
    "labels halfway down their rows",
    unlabelled + text(55, 646, "A1") + text(55, 606, "A2"),
    labelled("A1", "A1", "A1", "A2"),
  ],
  ["a label whose rows are not plain", unlabelled + text(55, 646, "A1"), labelled("", "A1", "", ""), /rows around it/],
  [
    "a row that rules leave with no label",
    unlabelled + text(55, 666, "A1") + levels(50, 350, [680, 660, 640, 620]),
    labelled("A1", "", "", ""),
  ],
  [
    "a value merged in each block of a grid",
    grid(RULES, [700, 680, 636, 592]) +
      rows(XS, 700, HEADER) +
      stacked(55, 666, "P1", "P2", "P3") +
      stacked(255, 666, "1", "2", "3") +
      text(155, 654, "12") +
      stacked(55, 622, "P4", "P5", "P6") +
      stacked(255, 622, "4", "5", "6") +
      text(155, 610, "16"),
    table(HEADER, ...[1, 2, 3, 4, 5, 6].map((n) => [`P${n}`, n < 4 ? 12 : 16, n])),
  ],
  [
    "cells that list, and cells that wrap",
    grid(RULES, [700, 680, 650, 620]) +
      rows(XS, 700, ALARMS) +
      text(55, 668, "Noise") +
      stacked(155, 668, "Air", "Wear") +
      stacked(255, 668, "Red", "Blue") +
      text(55, 638, "Heat") +
      stacked(155, 638, "Too much of the", "Mobil grease"),
    table(ALARMS, ["Noise", "Air; Wear", "Red; Blue"], ["Heat", "Too much of the Mobil grease", ""]),
  ],
  [
    "headings halfway down a header of two rows",
    text(170, 686, "Flow") +
      text(55, 677, "Pump") +
      text(255, 677, "Head") +
      text(155, 668, "Min") +
      text(190, 668, "Max") +
      rows([55, 155, 190, 255], 664, ["P1", "3", "12", "30"], ["P2", "5", "14", "8"]),
    table(["Pump", "Flow Min", "Flow Max", "Head"], ["P1", 3, 12, 30], ["P2", 5, 14, 8]),
  ],
  [
    "two columns with a table each",
    column(50, HEADER, ...BODY) + column(270, ...FANS),
    [PROSE.join("\n"), PUMPS, PROSE.join("\n"), table(...FANS)].join("\n\n"),
  ],
  [
    "a table on its side under an upright header",
    [HEADER, ...BODY].flatMap((row, y) => row.map((cell, x) => text(300 + 20 * y, 100 + 100 * x, cell, UP))).join(""),
    PUMPS,
  ],
  [
    "turned headings of different lengths",
    text(55, 706, "Pump") + text(162, 700, "Flow", UP) + text(262, 684, "Highest head", UP) + rows(XS, 680, ...BODY),
    table(["Pump", "Flow", "Highest head"], ...BODY),
  ],
  [
    "the lines of a form",
    rows(XS, 700, ["Gap: 0.35", "mm"], ["Seal:", "NBR"], ["Oil:", "VG 68"]),
    "Gap: 0.35 mm\nSeal: NBR\nOil: VG 68",
  ],
];

// Its name keeps each page from continuing the table of the one before.
const read = await readCases(cases.map(([name, page, ...expected]) => [name, text(50, 770, name) + page, expected]));

test.each(read)("%s", (name, page, [expected, problem]) => {
  expect(page.text).toBe(`${name}\n\n${expected}`);
  expect(page.problem).toEqual(problem && expect.stringMatching(problem));
});

const afterPumps = rows(XS, 700, HEADER, ["P1", "12", "30"], ["P1", "14", "25"]);
const rest = [
  ["P2", "", "8"],
  ["P3", "", "45"],
];
const merged = [
  ["", "16", "20"],
  ["", "18", "15"],
  ["P2", "9", "8"],
];
const continuations = [
  ["a blank column", rows(XS, 700, ...rest), table(HEADER, ...rest)],
  ["a blank column in a grid", grid(RULES, [700, 680, 660]) + rows(XS, 700, ...rest), table(HEADER, ...rest)],
  [
    "a merged label",
    grid(RULES, [700, 680, 660, 640]) + rows(XS, 700, ...merged),
    table(HEADER, ...merged.map((row) => row.with(0, row[0] || "P1"))),
  ],
  [
    "columns that have moved",
    rows([55, 400], 700, ["P2", "8"], ["P3", "45"]),
    table(["P2", "8"], ["P3", "45"]),
    /may continue/,
  ],
  ["another table", rows(XS, 700, ...FANS), table(...FANS)],
];
const { pages } = await readBytes(
  await drawnPdf(continuations.flatMap(([name, page]) => [text(50, 770, name) + afterPumps, page])),
);

test.each(continuations.map(([name, , ...expected], index) => [name, pages[2 * index + 1], expected]))(
  "after a page break: %s",
  (_, page, [expected, problem]) => {
    expect(page.text).toBe(expected);
    expect(page.problem).toEqual(problem && expect.stringMatching(problem));
  },
);
