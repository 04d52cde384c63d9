import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { bearer } from "../../support/clients.js";

export async function exportingPlant(server) {
  const plant = await server.newPlant();
  const headers = bearer(await plant.token());
  return {
    ...plant,
    async exported(query) {
      const response = await server.fetch(`/api/export?${new URLSearchParams({ format: "csv", ...query })}`, {
        headers,
      });
      return parse(await response.text(), { bom: true, columns: true });
    },
    load: (as, rows, more) => plant.call("import_table", { as, csv: stringify(rows, { header: true }), ...more }),
    piece: (pieceId) => plant.call("get_piece", { pieceId }),
    stock: async (itemId) => (await plant.call("list_stock", { itemId })).items[0],
  };
}

export const edited = (rows, reference, cells) =>
  rows.map((row) => (row.reference === reference ? { ...row, ...cells } : row));
