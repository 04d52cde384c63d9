import type { Tool } from "../core/tool.js";
import { sheetTools } from "./import/tools.js";
import { applyChanges } from "./kernel/batch.js";
import { historyTools } from "./kernel/history-tools.js";
import type { Services } from "./kernel/tool.js";
import { undoChange } from "./kernel/undo.js";
import { commentTools } from "./subjects/comments/tools.js";
import { documentTools } from "./subjects/documents/tools.js";
import { fieldTools } from "./subjects/fields/tools.js";
import { getBom } from "./subjects/machines/bom.js";
import { cloneMachine } from "./subjects/machines/clone.js";
import { getMachineStructure } from "./subjects/machines/tree.js";
import { whereUsed } from "./subjects/machines/where-used.js";
import { modelTypeTools } from "./subjects/model-types/tools.js";
import { replaceRecord } from "./subjects/records/replace.js";
import { resources } from "./subjects/records/resources.js";
import { searchInventory } from "./subjects/records/search-tool.js";
import { getDashboardStats } from "./subjects/records/stats.js";
import { recordTools } from "./subjects/records/tools.js";
import { stockTools } from "./subjects/stock/tools.js";
import { linkTools } from "./subjects/structure/links.js";
import { slotTools } from "./subjects/structure/slots.js";

const DECLARATIONS = [
  searchInventory,
  getMachineStructure,
  whereUsed,
  getBom,
  ...stockTools,
  getDashboardStats,
  ...historyTools,
  applyChanges,
  undoChange,
  replaceRecord,
  ...sheetTools,
  ...recordTools,
  cloneMachine,
  ...linkTools,
  ...slotTools,
  ...fieldTools,
  ...modelTypeTools,
  ...commentTools,
  ...documentTools,
  ...resources,
];

export const inventoryTools = (services: Services): Tool[] => DECLARATIONS.map((declare) => declare(services));
