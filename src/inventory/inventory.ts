import type { Tool } from "../core/tool.js";
import type { Records } from "../store/store.js";
import { stockExports } from "./export/stock-tools.js";
import { exportTable } from "./export/tool.js";
import { importTools } from "./import/tools.js";
import { applyChanges } from "./kernel/batch.js";
import { meetsDemands } from "./kernel/demands.js";
import { writeHistory } from "./kernel/history/entries.js";
import { sealChange } from "./kernel/history/seal.js";
import { needsApproval } from "./kernel/holding/policy.js";
import { noteRecentWrites } from "./kernel/holding/recent-writes.js";
import { proposalTools } from "./kernel/holding/tools.js";
import type { Kernel } from "./kernel/pipeline.js";
import { needsItsTools } from "./kernel/pipeline.js";
import { Schema } from "./kernel/schema.js";
import type { Services } from "./kernel/tool.js";
import { undoChange } from "./kernel/undo/tool.js";
import { keepsToPreview, sparesUnseenWork } from "./kernel/unseen-work.js";
import { unitsReliedOn } from "./relied-units.js";
import { updateSearchIndex } from "./search/entries.js";
import { checkInventory } from "./subjects/catalogue/check-tool.js";
import { mergeRecords } from "./subjects/catalogue/merge-tool.js";
import { updateItems } from "./subjects/catalogue/update-tool.js";
import { COMMENTS } from "./subjects/comments/table.js";
import { commentTools } from "./subjects/comments/tools.js";
import { tendBlobs } from "./subjects/documents/blobs.js";
import { DOCUMENTS } from "./subjects/documents/table.js";
import { documentTools } from "./subjects/documents/tools.js";
import { FIELD_VALUES } from "./subjects/fields/table.js";
import { fieldTools } from "./subjects/fields/tools.js";
import { SUBSTITUTES } from "./subjects/lifecycle/substitutes.js";
import { getBom } from "./subjects/machines/bom.js";
import { cloneMachine } from "./subjects/machines/clone.js";
import { getMachineStructure } from "./subjects/machines/tree.js";
import { whereUsed } from "./subjects/machines/where-used.js";
import { METERS } from "./subjects/meters/table.js";
import { modelTypeTools } from "./subjects/model-types/tools.js";
import { ALIASES } from "./subjects/records/aliases.js";
import { historyTools } from "./subjects/records/history-tools.js";
import { replaceRecord } from "./subjects/records/replace.js";
import { resources } from "./subjects/records/resources.js";
import { searchInventory } from "./subjects/records/search-tool.js";
import { getDashboardStats } from "./subjects/records/stats.js";
import { ENTITIES } from "./subjects/records/table.js";
import { recordTools } from "./subjects/records/tools.js";
import { listInterventions } from "./subjects/repairs/list-tool.js";
import { logIntervention, updateIntervention } from "./subjects/repairs/logging.js";
import { listDue, setRoutine } from "./subjects/repairs/routine-tools.js";
import { INTERVENTIONS, ROUTINE_PARTS, ROUTINES } from "./subjects/repairs/tables.js";
import { demandsOf } from "./subjects/rights/demands.js";
import { adjustStock } from "./subjects/stock/adjust-tool.js";
import { isBalancing, sumsReliedOnBy, sumsSetBy } from "./subjects/stock/ledger.js";
import { listStock } from "./subjects/stock/list-tool.js";
import { listMovements } from "./subjects/stock/movements-tool.js";
import { MOVEMENTS, STOCK } from "./subjects/stock/tables.js";
import { machinesHolding } from "./subjects/structure/graph.js";
import { linkTools } from "./subjects/structure/links.js";
import { slotTools } from "./subjects/structure/slots.js";
import { LINES } from "./subjects/structure/table.js";
import { SUPPLIES } from "./subjects/suppliers/table.js";
import { troubleshoot } from "./subjects/troubleshooting/tool.js";

const DECLARATIONS = [
  troubleshoot,
  logIntervention,
  updateIntervention,
  listInterventions,
  listDue,
  setRoutine,
  searchInventory,
  getMachineStructure,
  whereUsed,
  getBom,
  listStock,
  adjustStock,
  listMovements,
  checkInventory,
  getDashboardStats,
  ...historyTools,
  applyChanges,
  undoChange,
  ...proposalTools,
  replaceRecord,
  mergeRecords,
  updateItems,
  ...importTools,
  exportTable,
  ...stockExports,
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

/** Each tool's reply, by its name. */
export type Replies = {
  [Declared in (typeof DECLARATIONS)[number] as Declared["name"]]: NonNullable<Declared["reply"]>;
};

export const SCHEMA = new Schema({
  tables: {
    entities: ENTITIES,
    lines: LINES,
    supplies: SUPPLIES,
    substitutes: SUBSTITUTES,
    aliases: ALIASES,
    fieldValues: FIELD_VALUES,
    comments: COMMENTS,
    documents: DOCUMENTS,
    stock: STOCK,
    movements: MOVEMENTS,
    meters: METERS,
    interventions: INTERVENTIONS,
    routines: ROUTINES,
    routineParts: ROUTINE_PARTS,
  },
  machinesHolding,
  isBalancing,
  sumsSetBy,
  sumsReliedOnBy,
  unitsReliedOn,
  demandsOf,
});

export const kernelOn = (records: Records): Kernel => ({
  records,
  schema: SCHEMA,
  policies: [needsItsTools, meetsDemands, sparesUnseenWork, keepsToPreview, needsApproval],
  projections: [writeHistory, noteRecentWrites, updateSearchIndex, tendBlobs, sealChange],
});

export const inventoryTools = (services: Services): Tool[] => DECLARATIONS.map(({ build }) => build(services));
