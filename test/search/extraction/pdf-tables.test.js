import { expect, test } from "vitest";
import { fill, readCases, text } from "../../support/drawn-pdfs.js";
import { levels, rows, table } from "./pdf-sketches.js";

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

const cases = [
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
  // more
];

// Its name keeps each page from continuing the table of the one before.
const read = await readCases(cases.map(([name, page, ...expected]) => [name, text(50, 770, name) + page, expected]));

test.each(read)("%s", (name, page, [expected, problem]) => {
  expect(page.text).toBe(`${name}\n\n${expected}`);
  expect(page.problem).toEqual(problem && expect.stringMatching(problem));
});
