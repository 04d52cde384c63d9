// A call for every tool, and for the main kinds of query that a tool takes. test/bench.test.js fails if a tool has none.
// `args` may make calls of its own to set the scene, which are not timed.
import { request } from "undici";
import { FAULT_CODES, MODEL_TYPES, SITES, supplierAt } from "./parts.js";
import { QUERIES } from "./queries.js";

/** Its answer is as large on a large plant as on a small one, so it must not take much longer. */
const bounded = (tool, args = () => ({}), kind = undefined) => ({ tool, args, kind });

/** Its answer counts, adds up or lists rows of which a plant ten times as large has ten times as many. */
const growing = (...workload) => ({ ...bounded(...workload), grows: true });

const anySite = (plant) => plant.anyOf(SITES);
const anySupplier = (plant) => supplierAt(plant.below(20));
const STRUCTURE = { customFields: [{ name: "Tension", type: "number", unit: "V" }] };

const EXISTING = {
  site: anySite,
  constructeur: anySupplier,
  machine: (plant) => plant.machine(),
  composant: (plant) => plant.composant(),
  piece: (plant) => plant.piece(),
  product: (plant) => plant.product(),
  model_type: (plant) => plant.anyOf(MODEL_TYPES),
};

const fieldsOfNew = (kind, plant) => ({
  name: plant.newName(),
  ...(kind === "machine" && { siteId: anySite(plant) }),
  ...(kind === "model_type" && { category: "piece", structure: STRUCTURE }),
});

const idOfNew = async (kind, plant, fields) =>
  (await plant.call(`create_${kind}`, { ...fieldsOfNew(kind, plant), ...fields })).id;

function ofRecords(kind) {
  const argument = kind === "model_type" ? "modelTypeId" : `${kind}Id`;
  const existing = (plant) => ({ [argument]: EXISTING[kind](plant) });
  const edit = (plant) => ({ [kind === "constructeur" ? "phone" : "description"]: plant.newName() });
  const isFew = ["site", "constructeur", "model_type"].includes(kind);
  return [
    (isFew ? bounded : growing)(`list_${kind}s`),
    bounded(`get_${kind}`, existing),
    bounded(`create_${kind}`, (plant) => fieldsOfNew(kind, plant)),
    // That of a model type counts the items that it leaves out of step.
    (kind === "model_type" ? growing : bounded)(`update_${kind}`, (plant) => ({ ...existing(plant), ...edit(plant) })),
    bounded(`delete_${kind}`, async (plant) => ({ [argument]: await idOfNew(kind, plant) })),
  ];
}

const onMachine = (plant) => ({ machineId: plant.machine() });
const ofMachine = (plant) => ({ entityId: plant.machine() });
const ofPiece = (plant) => ({ itemId: plant.piece() });
const symptom = (plant) => `${plant.anyOf(FAULT_CODES)} ${plant.partWith().noun}`;
const repair = (plant) => ({ ...onMachine(plant), text: symptom(plant), downtimeMinutes: 30 });
const newLink = (plant) => ({ ...onMachine(plant), links: [{ entityId: plant.piece() }] });
const idOfNewLink = async (plant) => {
  const machineId = await idOfNew("machine", plant);
  await plant.call("add_machine_links", { ...newLink(plant), machineId });
  return (await plant.call("list_machine_links", { machineId })).items[0].linkId;
};
const newValue = (plant) => ({ entityId: plant.piece(), fields: [{ name: "Couleur", value: plant.newName() }] });
const newComment = (plant) => ({ ...ofMachine(plant), content: symptom(plant) });
const newDocument = (plant) => ({ ...ofMachine(plant), name: plant.newName(), text: `# Note\n\n${plant.newName()}` });
const ofNewDocument = async (plant) => ({ documentId: (await plant.call("add_document", newDocument(plant))).id });

function receipt(plant) {
  const { reference, site } = plant.partWith();
  return { itemId: reference, siteId: site, delta: 1 };
}

async function heldWrite({ url, heldToken, piece, newName }) {
  const { body } = await request(`${url}/api/tools/update_piece`, {
    method: "POST",
    headers: { authorization: `Bearer ${heldToken}` },
    body: JSON.stringify({ pieceId: piece(), description: newName() }),
  });
  return { proposalId: (await body.json()).proposalId };
}

/** Only so many may be pending. */
function oneProposal(plant) {
  plant.proposal ??= heldWrite(plant);
  return plant.proposal;
}

const TWIN = { prix: "4.20" };
const twins = async (plant) => [await idOfNew("piece", plant, TWIN), await idOfNew("piece", plant, TWIN)];

export const WORKLOADS = [
  bounded("ping", () => ({ message: "Bonjour" })),
  growing("list_docs"),
  bounded("read_doc", () => ({ path: "0/0.md" })),
  bounded("search_docs", (plant) => ({ query: plant.partWith().name })),

  ...Object.entries(QUERIES).map(([kind, queryOf]) =>
    bounded("search_inventory", (plant) => ({ query: queryOf(plant) }), kind),
  ),
  bounded("search_inventory", (plant) => ({ query: plant.piece(), siteId: anySite(plant) }), "a reference at a site"),
  bounded(
    "search_inventory",
    (plant) => ({ query: plant.partWith().noun, siteId: anySite(plant) }),
    "a word at a site",
  ),
  growing("search_inventory", () => ({ fields: [{ name: "Pression", op: "gte", value: 3990 }] }), "by a field"),

  ...Object.keys(EXISTING).flatMap(ofRecords),
  bounded("list_pieces", (plant) => ({ reference: plant.piece() }), "by reference"),
  growing("list_pieces", (plant) => ({ name: plant.partWith().noun }), "by name"),
  growing("list_pieces", (plant) => ({ constructeurId: anySupplier(plant) }), "by supplier"),
  bounded("clone_machine", (plant) => ({ ...onMachine(plant), name: plant.newName() })),
  growing("sync_model_type", (plant) => ({
    modelTypeId: EXISTING.model_type(plant),
    action: "preview",
    structure: STRUCTURE,
  })),
  growing("get_dashboard_stats"),
  // All checks but that of duplicates, which has its own benchmark, come from one reading of the plant.
  growing("check_inventory", () => ({ check: "unused" })),

  bounded("get_machine_structure", onMachine),
  bounded("get_bom", (plant) => ({ itemId: plant.machine() })),
  bounded("where_used", (plant) => ({ itemId: plant.composant() })),
  bounded("list_machine_links", onMachine),
  bounded("add_machine_links", newLink),
  bounded("update_machine_link", async (plant) => ({ linkId: await idOfNewLink(plant), quantity: 2 })),
  bounded("remove_machine_link", async (plant) => ({ linkId: await idOfNewLink(plant) })),
  bounded("list_slots", (plant) => ({ entityId: plant.composant() })),
  bounded("update_slots", (plant) => ({
    entityId: plant.composant(),
    slots: [{ add: true, selectedPieceId: plant.piece() }],
  })),
  bounded("list_custom_field_values", (plant) => ({ entityId: plant.partWith("pressure").reference })),
  bounded("upsert_custom_field_values", newValue),
  bounded("delete_custom_field_value", async (plant) => ({
    valueId: (await plant.call("upsert_custom_field_values", newValue(plant))).fields[0].valueId,
  })),

  bounded("adjust_stock", receipt),
  bounded("list_stock", ofPiece, "of a part"),
  bounded("list_stock", onMachine, "of a machine"),
  bounded("list_stock", (plant) => ({ query: plant.piece() }), "by reference"),
  growing("list_stock"),
  growing("list_stock", (plant) => ({ siteId: anySite(plant), toOrder: true }), "to order at a site"),
  bounded("list_movements", ofPiece, "of a part"),
  bounded("list_movements", onMachine, "of a machine"),
  growing("list_movements", () => ({ groupBy: "month" }), "by month"),

  bounded("troubleshoot", (plant) => ({ query: `${plant.machine()}, défaut ${symptom(plant)}` })),
  bounded("log_intervention", repair),
  bounded("update_intervention", async (plant) => ({
    interventionId: (await plant.call("log_intervention", repair(plant))).id,
    downtimeMinutes: 45,
  })),
  bounded("list_interventions", onMachine, "of a machine"),
  bounded("list_interventions", (plant) => ({ ...onMachine(plant), groupBy: "month" }), "of a machine, by month"),
  growing("list_interventions", () => ({ since: "1y", groupBy: "machine" }), "a year, by machine"),
  bounded("set_routine", (plant) => ({ ...onMachine(plant), name: plant.newName(), everyDays: 90 })),
  bounded("list_due", onMachine, "of a machine"),
  growing("list_due"),

  bounded("create_comment", newComment),
  bounded("resolve_comment", async (plant) => ({
    commentId: (await plant.call("create_comment", newComment(plant))).id,
  })),
  bounded("list_comments", ofMachine),
  growing("get_unresolved_comments_count"),
  bounded("list_documents", ofMachine),
  bounded("search_documents", (plant) => ({ query: symptom(plant), itemId: plant.machine() }), "of a machine"),
  bounded("search_documents", (plant) => ({ query: plant.partWith().name })),
  bounded("add_document", newDocument),
  bounded("read_document", ofNewDocument),
  bounded("update_document", async (plant) => ({ ...(await ofNewDocument(plant)), name: plant.newName() })),
  bounded("delete_document", ofNewDocument),

  bounded("get_entity_history", (plant) => ({ entityId: plant.piece() })),
  growing("get_activity_log"),
  growing("get_activity_log", () => ({ groupBy: "change" }), "by change"),
  bounded("apply_changes", (plant) => ({
    steps: Array.from({ length: 5 }, () => ({ tool: "adjust_stock", arguments: receipt(plant) })),
  })),
  bounded("undo_change", async (plant) => ({
    changeIds: [(await plant.call("adjust_stock", receipt(plant))).changeId],
  })),
  { ...bounded("get_proposal", oneProposal), isOfHeldCaller: true },
  bounded("replace_record", async (plant) => ({
    recordId: plant.composant(),
    replacementId: await idOfNew("composant", plant),
    dryRun: true,
  })),
  bounded("merge_records", async (plant) => twins(plant).then(([keepId, other]) => ({ keepId, mergeIds: [other] }))),
  bounded("update_items", (plant) => ({ where: { ids: [plant.piece(), plant.piece()] }, pricePercent: 1 })),
  bounded("update_items", (plant) => ({ where: { query: plant.piece() }, pricePercent: 1 }), "by reference"),
  bounded("import_table", (plant) => ({
    as: "pieces",
    csv: `Name;Reference;Description\n;${plant.piece()};${plant.newName()}\n${plant.partWith().name};${plant.newName()};`,
  })),
];

export const titleOf = ({ tool, kind }) => (kind ? `${tool}, ${kind}` : tool);

export const toolsLeftOut = (names) => names.filter((name) => !WORKLOADS.some(({ tool }) => tool === name));
