import { expect, test } from "vitest";
import { withHeaderCarried } from "../../../dist/search/extraction/layout/continued-tables.js";
import { layOut } from "../../../dist/search/extraction/layout/lay-out.js";

/** Words from a sketch, at 5 points a character and 12 a line. `|` and `=` are rules, and `+` is where they meet. */
function marksOf(sketch, jitter = 0) {
  const marks = { words: [], rules: [] };
  const shake = () => jitter * Math.sin(marks.words.length * 7.3 + shakes++);
  let shakes = 0;
  for (const [row, line] of sketch.split("\n").entries()) {
    const top = 12 * row;
    for (const { 0: text, index } of line.matchAll(/[^\s|=+]+/g)) {
      const [left, y] = [5 * index + shake(), top + shake()];
      marks.words.push({ text, left: left - 1, right: left + 5 * text.length + 1, top: y, bottom: y + 10 });
    }
    for (const { index } of line.matchAll(/\|/g))
      marks.rules.push({ left: 5 * index + 2, right: 5 * index + 3, top: top - 7, bottom: top + 17 });
    for (const { 0: rule, index } of line.matchAll(/[=+]{2,}/g))
      marks.rules.push({ left: 5 * index + 2, right: 5 * (index + rule.length) - 2, top: top + 5, bottom: top + 5.5 });
  }
  return marks;
}

const table = (header, ...rows) =>
  [
    `| ${header.join(" | ")} |`,
    `|${"---|".repeat(header.length)}`,
    ...rows.map((row) => `| ${row.join(" | ")} |`),
  ].join("\n");

const cases = [
  [
    "blank cells, between paragraphs",
    `
Do each of these tasks at the interval that is given.

Task            Daily    Weekly    Yearly
Drain water       X
Clean filter               X
Change oil                           X

Write down each one in the logbook of the machine.`,
    `Do each of these tasks at the interval that is given.

${table(["Task", "Daily", "Weekly", "Yearly"], ["Drain water", "X", "", ""], ["Clean filter", "", "X", ""], ["Change oil", "", "", "X"])}

Write down each one in the logbook of the machine.`,
  ],
  [
    "rows that begin in lower case",
    `
Tâche                Jour    Mois
vérifier le niveau    X
nettoyer le filtre            X
contrôle visuel
vidanger              X`,
    table(
      ["Tâche", "Jour", "Mois"],
      ["vérifier le niveau", "X", ""],
      ["nettoyer le filtre", "", "X"],
      ["contrôle visuel", "", ""],
      ["vidanger", "X", ""],
    ),
  ],
  [
    "numbers set to the right of their headings",
    `
Part     Qty           Price
Nut             4            1.20
Washer                       0.10
Stud          120`,
    table(["Part", "Qty", "Price"], ["Nut", "4", "1.20"], ["Washer", "", "0.10"], ["Stud", "120", ""]),
  ],
  [
    "wrapped cells with no rules",
    `
Code    Cause                      Remedy
E1      The suction filter is      Rinse the filter in
        clogged                    warm water
E2      The belt slips when it     Tighten it
        starts`,
    table(
      ["Code", "Cause", "Remedy"],
      ["E1", "The suction filter is clogged", "Rinse the filter in warm water"],
      ["E2", "The belt slips when it starts", "Tighten it"],
    ),
  ],
  [
    "two columns of wrapped cells, which are not prose",
    `
Cause                              Remedy
The suction filter is clogged      Remove the filter and rinse it
after a long run                   in warm water
The belt slips on its pulley       Tighten the belt and check the
under load                         two pulleys`,
    table(
      ["Cause", "Remedy"],
      ["The suction filter is clogged after a long run", "Remove the filter and rinse it in warm water"],
      ["The belt slips on its pulley under load", "Tighten the belt and check the two pulleys"],
    ),
  ],
  [
    "a header of two rows with no rules",
    `
            Torque          Load
Bolt     Dry    Oiled    Min    Max
M8       25     22       10     12
M10             40       15`,
    table(
      ["Bolt", "Torque Dry", "Torque Oiled", "Load Min", "Load Max"],
      ["M8", "25", "22", "10", "12"],
      ["M10", "", "40", "15", ""],
    ),
  ],
  [
    "a header of two rows set to the right",
    `
             Torque             Load
Bolt    Dry   Oiled     Min      Max
M8       25      22      10       12
M10              40      15`,
    table(
      ["Bolt", "Torque Dry", "Torque Oiled", "Load Min", "Load Max"],
      ["M8", "25", "22", "10", "12"],
      ["M10", "", "40", "15", ""],
    ),
  ],
  [
    "merged cells with rules",
    `
+======+===============+
| Bolt |    Torque     |
|      +=======+=======+
|      | Dry   | Oiled |
+======+=======+=======+
| M8   | 25    | 22    |
|      +=======+=======+
|      |       | 20    |
+======+=======+=======+
| M10  | Ask the maker |
+======+===============+`,
    table(
      ["Bolt", "Torque Dry", "Torque Oiled"],
      ["M8", "25", "22"],
      ["M8", "", "20"],
      ["M10", "Ask the maker", "Ask the maker"],
    ),
  ],
  [
    "ruled columns with unruled rows",
    `
+======+=====+=======+
| Bolt | Dry | Oiled |
+======+=====+=======+
| M8   | 25  |       |
| M10  |     | 40    |
| M12  | 85  | 70    |
+======+=====+=======+`,
    table(["Bolt", "Dry", "Oiled"], ["M8", "25", ""], ["M10", "", "40"], ["M12", "85", "70"]),
  ],
  [
    "three columns of prose under a title",
    `
What to do before, during and after any work on the sealing station

Isolate the supply and     the drain valve under      a soft brush and then
lock the main switch       the filter. Remove all     refit the guards and
with your own padlock      the guards and clean       test every switch.
before you start. Open     the sealing frame with`,
    `What to do before, during and after any work on the sealing station

Isolate the supply and\nlock the main switch\nwith your own padlock\nbefore you start. Open

the drain valve under\nthe filter. Remove all\nthe guards and clean\nthe sealing frame with

a soft brush and then\nrefit the guards and\ntest every switch.`,
  ],
  ["a list", "1.   Stop the pump\n2.   Open the valve\n3.   Wait", "1. Stop the pump\n2. Open the valve\n3. Wait"],
  [
    "a table of contents",
    "1     Safety           3\n2     Installation     7\n2.1   Wiring          12",
    "1 Safety 3\n2 Installation 7\n2.1 Wiring 12",
  ],
  [
    "justified text",
    "the   contactor   opens   when\nthe   regulator   reads   more\nthan its threshold",
    "the contactor opens when\nthe regulator reads more\nthan its threshold",
  ],
  ["a box around a warning", "+===========+\n| Hot parts |\n| Wait      |\n+===========+", "Hot parts\nWait"],
];

test.each(cases)("%s", (_, sketch, expected) => expect(layOut(marksOf(sketch))).toBe(expected));

const withoutBlankLines = (text) => text.replaceAll("\n\n", "\n");

test.each(cases)("%s, with the jitter of OCR", (_, sketch, expected) =>
  expect(withoutBlankLines(layOut(marksOf(sketch, 1.2)))).toBe(withoutBlankLines(expected)),
);

test("a table of hundreds of rows is laid out whole", () => {
  const rows = Array.from({ length: 400 }, (_, row) => `P${1000 + row}    Nut     ${row}`);
  expect(layOut(marksOf(["Code     Part    Qty", ...rows].join("\n"))).split("\n")).toHaveLength(402);
});

test("a table that runs over a page keeps its header, and a new table does not take it", () => {
  const header = ["Bolt", "Dry", "Oiled"];
  const row = ["M10", "", "40"];
  const before = `Manual, page 1\n\n${table(header, ["M8", "25", "22"])}\n\nAcme`;
  expect(withHeaderCarried(`Manual, page 2\n\n${table(row)}`, before)).toBe(`Manual, page 2\n\n${table(header, row)}`);
  for (const other of [`Studs\n\n${table(row)}`, table(["Stud", "Min", "Max"], row)])
    expect(withHeaderCarried(other, before)).toBe(other);
});
