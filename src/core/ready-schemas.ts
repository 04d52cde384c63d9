import type { JsonSchema } from "./json-schema.js";

/** The schemas of the inventory's tools, by name. Empty here: scripts/bundle.js fills it in the command's bundle. */
export const READY_SCHEMAS: Record<string, JsonSchema> = {};
