import { describe, expect, test } from "vitest";
import readWorkbookText from "../../../dist/inventory/import/parse/workbook-text.js";
import readHtml from "../../../dist/search/extraction/html/read.js";
import { xlsxWith } from "../../inventory/import/workbook-files.js";
import { cell, table, textOf } from "./docx-files.js";
import { readWith } from "./reading.js";

const COLOURS = { g: "888888", r: "FF0000", w: "FFFFFF" };

/** "Oil:g" is the text Oil on grey. */
const cellsOf = (rows, write) =>
  rows.map((row) => row.split("|").map((one) => write(one.split(":")[0], COLOURS[one.split(":")[1]])));

const FORMATS = {
  async HTML(rows) {
    const cells = cellsOf(rows, (text, fill) => `<td ${fill ? `style="background-color:#${fill}"` : ""}>${text}`);
    return (await readWith(readHtml, `<table>${cells.map((row) => `<tr>${row.join("")}`).join("")}</table>`)).text;
  },
  DOCX: (rows) =>
    textOf(table(...cellsOf(rows, (text, fill = "auto") => cell(text, `<w:shd w:val="clear" w:fill="${fill}"/>`)))),
  async XLSX(rows) {
    const cells = cellsOf(rows, (value, fill) => ({ value: value || undefined, fill }));
    return (await readWith(readWorkbookText, xlsxWith({ S: { rows: cells } }))).text;
  },
};

const bodyOf = (text) =>
  text
    .split("\n")
    .filter((line) => line.startsWith("| "))
    .slice(1)
    .map((line) => line.slice(2, -2).replaceAll(" | ", "|"));

describe.each(Object.entries(FORMATS))("in %s", (_, read) => {
  test.each([
    ["a schedule", ["Oil|:g|:g", "Belt||:g"], ["Oil|[shaded]|[shaded]", "Belt||[shaded]"]],
    ["two colours", ["Oil|:g|", "Belt||:r"], ["Oil|[shaded 1]|", "Belt||[shaded 2]"]],
    ["a mark on a stripe", ["Oil:g|:g|:r", "Belt||"], ["Oil||[shaded]", "Belt||"]],
    ["stripes", ["Oil:g|:g|:g", "Belt||2", "Fan:g|1:g|:g"], ["Oil||", "Belt||2", "Fan|1|"]],
    ["a coloured column", ["Oil|1:g|", "Belt|:g|"], ["Oil|1|", "Belt||"]],
    ["a column to fill in", ["Oil|1|:g", "Belt|2|:g"], ["Oil|1|", "Belt|2|"]],
    ["a table all in colour", ["Oil:g|:g|:g", "Belt:g|:g|2:g"], ["Oil||", "Belt||2"]],
    ["white", ["Oil|:w|", "Belt||2"], ["Oil||", "Belt||2"]],
  ])("%s", async (_, rows, expected) => {
    expect(bodyOf(await read(["Task:r|Week:r|Year:r", ...rows]))).toEqual(expected);
  });
});

test("a sheet's schedule goes on after an empty row", async () => {
  const text = await FORMATS.XLSX(["Task|Week|Year", "Oil|:g|", "||", "Belt||:g"]);
  expect(bodyOf(text)).toEqual(["Oil|[shaded]|", "Belt||[shaded]"]);
});

test("a colour has the same number in a legend and in its schedule", async () => {
  const legend = "<table><tr><td bgcolor=red><td>Replace<tr><td bgcolor=#888><td>Check</table>";
  const schedule = "<table><tr><th>Task<th>Week<tr><td>Oil<td class=due><tr><td>Belt<td></table>";
  const { text } = await readWith(readHtml, `<style>.due{background:rgb(136, 136, 136)}</style>${legend}${schedule}`);
  expect(text).toContain("| [shaded 2] | Check |");
  expect(text).toContain("| Oil | [shaded 2] |");
});
