import { degrees, PDFName, PDFString } from "pdf-lib";
import { expect, test } from "vitest";
import { fill, line, readCases, text } from "../../support/drawn-pdfs.js";

const small = { size: 7 };
const upright = { turn: "0 1 -1 0" };
const grid = (xs, ys) =>
  xs.map((x) => line(x, ys[0], x, ys.at(-1))).join("") + ys.map((y) => line(xs[0], y, xs.at(-1), y)).join("");

function hiddenLayer({ document, register }) {
  const [off, on] = ["Old", "New"].map((name) => register({ Type: "OCG", Name: PDFString.of(name) }));
  document.catalog.set(PDFName.of("OCProperties"), register({ OCGs: [off, on], D: { OFF: [off] } }));
  return { off, on };
}

const cases = [
  [
    "cells drawn from right to left",
    text(200, 700, "Torque") + text(60, 700, "Part") + text(220, 685, "30") + text(60, 685, "8 studs"),
    "| Part | Torque |\n|---|---|\n| 8 studs | 30 |",
  ],
  ["two numbers that touch", text(71.2, 700, "8 studs") + text(60, 700, "30"), "30  8 studs"],
  ["an exponent drawn last", text(60, 700, "10") + text(80, 700, "mbar") + text(71.2, 704, "-3", small), "10^-3 mbar"],
  ["an exponent by text rise", text(60, 700, "4 m") + text(76.8, 700, "2", { state: "4 Ts" }), "4 m^2"],
  ["an ordinal", text(60, 700, "1") + text(65.6, 704, "er", small) + text(75, 700, "jour"), "1er jour"],
  [
    "subscripts",
    text(60, 700, "CO") + text(75, 698, "2", small) + text(82, 700, "P") + text(88.7, 698, "max", small),
    "CO2 P_max",
  ],
  [
    "a footnote mark",
    text(60, 700, "25") + text(71.2, 704, "1", small) + text(60, 104, "1", small) + text(66, 100, "Dry only"),
    "25 [1]\n\n[1] Dry only",
  ],
  ["a drawn strike", text(60, 700, "16 10 bar") + line(60, 703, 71, 703), "~~16~~ 10 bar"],
  ["a strike as a thin box", text(60, 700, "16 bar 10") + fill(60, 702.6, 28, 0.6, 0), "~~16 bar~~ 10"],
  [
    "a StrikeOut annotation",
    ({ annotate }) => {
      annotate({ Subtype: "StrikeOut", Rect: [59, 697, 72, 709], QuadPoints: [59, 709, 72, 709, 59, 697, 72, 697] });
      annotate({ Subtype: "Highlight", Rect: [73, 697, 86, 709], QuadPoints: [73, 709, 86, 709, 73, 697, 86, 697] });
      return text(60, 700, "16 10 bar");
    },
    "~~16~~ 10 bar",
  ],
  [
    "an underline, and a grid line behind a label",
    line(20, 703, 500, 703) + text(60, 700, "16 bar") + line(60, 698.5, 90, 698.5),
    "16 bar",
  ],
  [
    "Symbol and ZapfDingbats",
    text(60, 700, "\xb1 5 m", { font: "Greek" }) + text(81.3, 700, "m") + text(93, 700, "4", { font: "Signs" }),
    /^± 5 [µμ]m ✔$/,
  ],
  [
    "Wingdings",
    ({ register, resource }) => {
      resource("Font", "W", register({ Type: "Font", Subtype: "TrueType", BaseFont: "Wingdings-Regular" }));
      return text(60, 700, "Done") + text(87, 700, "\xfc", { font: "W" });
    },
    "Done ✓",
  ],
  [
    "form fields",
    async ({ document, page }) => {
      const form = document.getForm();
      const at = (y, width) => ({ x: 130, y, width, height: 16 });
      const serial = form.createTextField("serial");
      serial.setText("AB-1204");
      serial.addToPage(page, at(695, 120));
      const [guards, oil] = ["guards", "oil"].map((name) => form.createCheckBox(name));
      guards.addToPage(page, at(675, 16));
      oil.addToPage(page, at(655, 16));
      guards.check();
      const shift = form.createDropdown("shift");
      shift.addOptions(["Day", "Night"]);
      shift.select("Night");
      shift.addToPage(page, at(635, 80));
      return ["Serial:", "Guards:", "Oil:", "Shift:"].map((label, row) => text(60, 700 - 20 * row, label)).join("");
    },
    "Serial: AB-1204\nGuards: ☑\nOil: ☐\nShift: Night",
  ],
  [
    "notes and stamps, with a face or without, but not hidden ones",
    ({ annotate, form }) => {
      const face = form(text(2, 4, "9 bar"), { BBox: [0, 0, 60, 14] });
      annotate({ Subtype: "FreeText", Rect: [110, 696, 170, 710], Contents: "9 bar", AP: { N: face } });
      annotate({ Subtype: "FreeText", Rect: [110, 682, 170, 696], Contents: "12 l/min" });
      annotate({ Subtype: "Stamp", Rect: [110, 668, 190, 682], Name: "NotApproved" });
      annotate({ Subtype: "FreeText", Rect: [110, 600, 170, 614], Contents: "Hidden", F: 2 });
      return text(60, 700, "Pressure:") + text(60, 686, "Flow:") + text(60, 672, "Status:");
    },
    "Pressure: 9 bar\nFlow: 12 l/min\nStatus: Not Approved",
  ],
  [
    "bold faked by overprinting",
    [0, 0.4, 0.9].map((shift) => text(60 + shift, 700 + shift / 2, "Fill 1100 litres")).join(""),
    "Fill 1100 litres",
  ],
  [
    "bold faked letter by letter",
    [..."1100"].map((digit, at) => text(60 + 5.56 * at, 700, digit) + text(60.9 + 5.56 * at, 700, digit)).join(""),
    "1100",
  ],
  ["letter spacing", text(60, 700, "MAX PRESSURE 250", { state: "4 Tc" }), "MAX PRESSURE 250"],
  ["letter spacing typed with spaces", text(60, 700, "D A N G E R"), "DANGER"],
  ["single letters", text(60, 700, "X X X X X") + text(60, 688, "A B C D E"), "X X X X X\nA B C D E"],
  [
    "a font that needs a CMap",
    ({ register, resource }) => {
      const CIDSystemInfo = { Registry: PDFString.of("Adobe"), Ordering: PDFString.of("Japan1"), Supplement: 2 };
      const font = { Type: "Font", BaseFont: "HeiseiMin-W3" };
      const FontDescriptor = register({ Type: "FontDescriptor", FontName: "HeiseiMin-W3", Flags: 6 });
      const DescendantFonts = [register({ ...font, Subtype: "CIDFontType0", CIDSystemInfo, FontDescriptor })];
      resource("Font", "J", register({ ...font, Subtype: "Type0", Encoding: "90ms-RKSJ-H", DescendantFonts }));
      return text(60, 700, "\x8c\x78\x8d\x90", { font: "J" });
    },
    "警告",
  ],
  [
    "ligatures",
    ({ register, resource }) => {
      const Encoding = { Differences: [1, "fi", "fl"] };
      resource("Font", "L", register({ Type: "Font", Subtype: "Type1", BaseFont: "Times-Roman", Encoding }));
      return text(60, 700, "\x01lter \x02ow", { font: "L" });
    },
    "filter flow",
  ],
  [
    "a word and a code broken at the end of a line",
    text(60, 700, "Check the lubri-") + text(60, 688, "cation on fault E-") + text(60, 676, "217 first"),
    "Check the lubrication on fault E-\n217 first",
  ],
  [
    "a rotated page",
    ({ page }) => {
      page.setRotation(degrees(90));
      return text(72, 60, "Second line", upright) + text(60, 60, "First line", upright);
    },
    "First line\nSecond line",
  ],
  [
    "text on its side",
    text(72, 60, "Second line", upright) + text(60, 60, "First line", upright),
    "First line\nSecond line",
  ],
  [
    "upright headings, and a drawn tick",
    `${grid([50, 150, 180, 210], [640, 660, 680, 750])}${text(55, 685, "Task")}${text(168, 685, "Each day", upright)}
    ${text(198, 685, "Each week", upright)}${text(55, 666, "Drain")}${text(162, 666, "X")}${text(55, 646, "Grease")}
    190 650 m 194 645 l 201 655 l S`,
    "| Task | Each day | Each week |\n|---|---|---|\n| Drain | X |  |\n| Grease |  | ✓ |",
  ],
  [
    "a watermark across the text",
    text(60, 700, "Tighten to 40 Nm") + text(70, 690, "DRAFT", { size: 50, turn: "0.7 0.7 -0.7 0.7" }),
    "Tighten to 40 Nm\n\nDRAFT",
  ],
  [
    "a form XObject",
    ({ form, resource }) => {
      resource("XObject", "F", form(text(0, 0, "40 Nm", { size: 5 }), { Matrix: [1, 0, 0, 1, 5, 0] }));
      return `q 2 0 0 2 88 700 cm /F Do Q ${text(60, 700, "Torque:")}`;
    },
    "Torque: 40 Nm",
  ],
  [
    "text outside the crop box or its clip",
    ({ page }) => {
      page.setCropBox(50, 400, 500, 350);
      return `${text(60, 700, "Shown")}${text(60, 100, "Cropped")} q 0 0 10 10 re W n ${text(60, 600, "Clipped")} Q`;
    },
    "Shown",
  ],
  [
    "a hidden layer",
    (tools) => {
      const { off, on } = hiddenLayer(tools);
      tools.resource("Properties", "Off", off);
      tools.resource("Properties", "On", on);
      tools.resource("XObject", "F", tools.form(text(60, 600, "Old note"), { OC: off }));
      return `/OC /Off BDC ${text(60, 700, "16 bar")} EMC /OC /On BDC ${text(60, 700, "10 bar")} EMC /F Do`;
    },
    "10 bar",
  ],
  [
    "a value covered and typed again",
    text(60, 700, "Set 16 bar") + fill(77, 697, 12.5, 12) + text(77.8, 700, "10"),
    "Set 10 bar",
  ],
  [
    "a digit covered in a transparency group, and text under a veil",
    ({ form, resource }) => {
      const Group = { S: "Transparency" };
      const veil = { Group, Resources: { ExtGState: { Half: { ca: 0.5 } } } };
      resource("XObject", "Patch", form(fill(71.1, 697, 5.6, 12), { Group }));
      resource("XObject", "Veil", form(`/Half gs ${fill(80, 690, 100, 30)}`, veil));
      return `${text(60, 700, "1250 bar")} /Patch Do /Veil Do ${text(71.12, 700, "8")}`;
    },
    "1280 bar",
  ],
  ["text on a box", fill(50, 690, 200, 30) + text(60, 700, "16 bar"), "16 bar"],
  [
    "white text, on a colour and on nothing",
    fill(50, 690, 200, 30, 0.2) + text(60, 700, "Shown", { state: "1 g" }) + text(60, 600, "Unseen", { state: "1 g" }),
    "Shown",
  ],
  [
    "invisible text with no scan under it",
    text(60, 700, "Shown") + text(60, 600, "Unseen", { state: "3 Tr" }),
    "Shown",
  ],
];

test.each(await readCases(cases))("%s", (_, page, expected) => {
  const written = typeof expected === "string" ? expected : expect.stringMatching(expected);
  expect(page).toEqual({ heading: null, text: written });
});
