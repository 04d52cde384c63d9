import { expect, test } from "vitest";
import { readTable } from "../../../dist/inventory/import/parse/sheet.js";

// Nothing is timed here: the texts are large enough for quadratic work to stall the run.

const read = (csv) =>
  readTable({ source: { csv }, reading: { as: "bom", map: [], customFields: [], numberFields: [], modelTypes: [] } });

test("a header on every other row is reported as several tables", async () => {
  await expect(read("name,ref\nx,\n".repeat(90_000))).rejects.toThrow("the sheet has several tables: A1:B2, A3:B4");
});

test("a cell of a million combining marks is refused for its length", async () => {
  const { errors } = await read(`name,qty\na${"\u0301\u0323".repeat(500_000)},1`);
  expect(errors).toMatchObject([{ row: 2, column: "name", message: "has 1000001 characters, and may have 500" }]);
});
