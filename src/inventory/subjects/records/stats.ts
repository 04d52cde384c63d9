import { z } from "zod";
import type { Kind } from "../../../store/inventory-tables.js";
import { countOf, type Reader } from "../../kernel/reader.js";
import { readTool } from "../../kernel/tool.js";
import { openComments } from "../comments/tools.js";

export async function statsOf(reader: Reader) {
  const count = (kind: Kind) => countOf(reader.from("entities").where("kind", "=", kind));
  return {
    machines: await count("machine"),
    composants: await count("composant"),
    pieces: await count("piece"),
    products: await count("product"),
    sites: await count("site"),
    constructeurs: await count("constructeur"),
    modelTypes: await count("model_type"),
    openComments: await countOf(openComments(reader)),
  };
}

export const getDashboardStats = readTool({
  name: "get_dashboard_stats",
  description: "Counts the records of each kind, and the open comments.",
  input: z.strictObject({}),
  run: (_, reader) => statsOf(reader),
});
