import { z } from "zod";
import { inventoryTool, readPlant } from "../kernel/tool.js";
import { find, recordId } from "../search/find.js";
import { levelFilters } from "../subjects/stock/level-query.js";
import { movementFilters } from "../subjects/stock/movement-query.js";
import { downloadOf, EXPORTING, fileInput } from "./spreadsheet.js";
import { columnsIn, MOVEMENT_COLUMNS, ORDER_COLUMNS, STOCK_COLUMNS } from "./stock-columns.js";
import { movementRows, orderRows, stockRows } from "./stock-rows.js";

const NO_SUPPLIER = "none";

const inputs = {
  format: fileInput.format,
  locale: fileInput.locale.describe(
    "The language of the headers. For CSV, fr also writes semicolons and decimal commas",
  ),
};

export const stockExports = [
  inventoryTool({
    name: "export_stock",
    description: "Gives all the levels that list_stock's filters match, as a file.",
    ...EXPORTING,
    unlisted: { scope: "list_stock" },
    input: levelFilters.extend(inputs),
    async execute({ format, locale, ...filters }, context, services) {
      const rows = await readPlant(services, context, (reader) => stockRows(reader, filters));
      return downloadOf("stock", { columns: columnsIn(locale, STOCK_COLUMNS), rows }, { format, locale });
    },
  }),

  inventoryTool({
    name: "export_order",
    description: "Gives what to order from one supplier, as a file.",
    ...EXPORTING,
    unlisted: { scope: "list_stock" },
    input: z.strictObject({
      constructeurId: recordId.describe(`The usual supplier, or ${NO_SUPPLIER} for the parts that have none`),
      siteId: recordId.optional(),
      ...inputs,
    }),
    async execute({ constructeurId, siteId, format, locale }, context, services) {
      const { supplier, rows } = await readPlant(services, context, async (reader) => {
        const supplier =
          constructeurId === NO_SUPPLIER ? undefined : await find(reader, "constructeur", constructeurId);
        const whose = supplier ? { constructeurId: supplier.id } : { noConstructeur: true };
        return { supplier, rows: await orderRows(reader, { ...whose, siteId }) };
      });
      const word = { en: "order", fr: "commande" }[locale];
      const title = supplier ? `${word} ${supplier.name}` : word;
      return downloadOf(title, { columns: columnsIn(locale, ORDER_COLUMNS), rows }, { format, locale });
    },
  }),

  inventoryTool({
    name: "export_movements",
    description: "Gives all the movements that list_movements' filters match, as a file.",
    ...EXPORTING,
    unlisted: { scope: "list_movements" },
    input: movementFilters.extend(inputs),
    async execute({ format, locale, ...filters }, context, services) {
      const rows = await readPlant(services, context, (reader) => movementRows(reader, filters, locale));
      const title = { en: "movements", fr: "mouvements" }[locale];
      return downloadOf(title, { columns: columnsIn(locale, MOVEMENT_COLUMNS), rows }, { format, locale });
    },
  }),
];
