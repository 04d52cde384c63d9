import { parseSheet, readTable } from "../../../dist/inventory/import/parse/sheet.js";
import { plainLayout } from "../../../dist/inventory/sheets/grid.js";

export const readingOf = (reading) => ({
  as: "pieces",
  map: [],
  customFields: [],
  numberFields: [],
  modelTypes: [],
  ...reading,
});

export const read = (csv, reading) => readTable({ source: { csv }, reading: readingOf(reading) });

export const sheetOf = (grid, layout, more) => ({
  name: "Parts",
  isHidden: false,
  grid,
  layout: { ...plainLayout(), ...layout },
  ...more,
});

export const readSheet = (grid, layout, reading) => parseSheet(sheetOf(grid, layout), readingOf(reading));

export const valuesOf = ({ rows }, field) => rows.map((row) => row[field]);

export const saidBy = ({ warnings }) => warnings.join("\n");
