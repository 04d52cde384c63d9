import fc from "fast-check";
import { INVENTORY_TABLES } from "./plant.js";

const WORDS = ["alpha", "bravo", "charlie", "delta", "foxtrot", "hotel"];
const PARTS = ["composant", "composant", "piece", "product"];
const SELECTORS = { composant: "selectedComposantId", piece: "selectedPieceId", product: "selectedProductId" };

const FIELD_TYPES = [
  { type: "text" },
  { type: "text" },
  { type: "number" },
  { type: "number", unit: "kW" },
  { type: "boolean" },
  { type: "date" },
  { type: "select", options: ["4", "delta"] },
  { type: "select", options: ["4", "1"] },
];
const VALUES = [4, 4, 1, "0090", "4 kW", "delta", "true", "2027-03-01"];

export async function stateOf(plant) {
  const tables = await Promise.all(INVENTORY_TABLES.map(async (table) => [table, await plant.rowsOf(table)]));
  return Object.fromEntries(tables);
}

/** What a write chooses from. Rows are sorted by what they say, not by their random ids, so a seed replays. */
function chooser(state, dice, order) {
  let thrown = 0;
  const roll = () => dice[thrown++ % dice.length];
  const pick = (list) => list[roll() % list.length];
  const row = (table, keep = () => true) => pick(state[table].filter(keep).sort((a, b) => order(a) - order(b)));
  const id = (...kinds) => row("entities", ({ kind }) => kinds.includes(kind))?.id ?? "nothing";
  const word = () => pick(WORDS);
  const structure = (category) => ({
    requirements: WORDS.slice(roll() % 3, category === "product" ? 0 : 3).map((name) => {
      const type = category === "piece" ? "product" : pick(PARTS);
      const modelTypeId = roll() % 3 === 0 ? row("entities", (entity) => entity.category === type)?.id : undefined;
      return { name, type, modelTypeId, quantity: 1 + (roll() % 2) };
    }),
    customFields: WORDS.slice(roll() % 3, 3).map((name) => ({ name, ...pick(FIELD_TYPES) })),
  });
  return {
    roll,
    pick,
    row,
    id,
    word,
    structure,
    item: () => id("machine", ...PARTS),
    quantity: () => pick([1, 2, 0.5]),
  };
}

const isLink = ({ id }) => id.startsWith("lnk");

const PAST_DAYS = ["2020-01-01", "2020-01-02", "2020-01-03"];

function usedParts({ row, id, quantity }) {
  const level = row("stock", (stocked) => stocked.quantity !== "0");
  const part = level ? { itemId: level.ownerId, siteId: level.siteId } : { itemId: id("piece"), fromStock: false };
  return [{ ...part, quantity: quantity() }];
}

/** Each gives a call that is likely, but not sure, to be valid. */
export const WRITES = {
  createPart({ pick, word, row, roll, id }) {
    const kind = pick(PARTS);
    const modelTypeId = roll() % 2 ? row("entities", ({ category }) => category === kind)?.id : undefined;
    return [
      `create_${kind}`,
      { name: word(), reference: `${word()}-${roll() % 4}`, modelTypeId, constructeurs: [id("constructeur")] },
    ];
  },
  updatePart({ pick, word, row, id, roll }) {
    const kind = pick(PARTS);
    const modelTypeId = row("entities", ({ category }) => category === kind)?.id ?? null;
    const supplied = [{ constructeurId: id("constructeur"), reference: word(), prix: pick([undefined, 2, 3]) }];
    return [
      `update_${kind}`,
      {
        [`${kind}Id`]: id(kind),
        ...pick([
          { name: word() },
          { reference: `${word()}-${roll() % 4}` },
          { modelTypeId },
          { prix: roll() },
          { constructeurs: supplied },
        ]),
      },
    ];
  },
  deleteRecord({ row }) {
    const { kind, id } = row("entities") ?? { kind: "site", id: "nothing" };
    return [`delete_${kind}`, { [kind === "model_type" ? "modelTypeId" : `${kind}Id`]: id }];
  },
  createOther: ({ pick, word }) => [pick(["create_site", "create_constructeur"]), { name: word() }],
  createMachine: ({ word, id }) => ["create_machine", { name: word(), siteId: id("site") }],
  clone: ({ word, id }) => ["clone_machine", { machineId: id("machine"), name: word(), siteId: id("site") }],
  link: ({ id, word, quantity }) => [
    "add_machine_links",
    {
      machineId: id("machine"),
      links: [{ entityId: id(...PARTS), quantity: quantity(), overrides: { serialNumber: word() } }],
    },
  ],
  changeLink({ row, roll, word, quantity }) {
    const linkId = row("lines", isLink)?.id ?? "nothing";
    return roll() % 2
      ? ["remove_machine_link", { linkId }]
      : ["update_machine_link", { linkId, quantity: quantity(), overrides: { name: word() } }];
  },
  nest: ({ id }) => [
    "update_slots",
    { entityId: id("composant"), slots: [{ add: true, selectedComposantId: id("composant") }] },
  ],
  fillSlot({ row, id, pick }) {
    const { id: slotId = "nothing", type = "piece" } = row("lines", (line) => !isLink(line)) ?? {};
    const filling = { [SELECTORS[type]]: id(type) };
    return [
      "update_slots",
      { slots: [{ slotId, ...pick([filling, filling, { [SELECTORS[type]]: null }, { remove: true }]) }] },
    ];
  },
  setField: ({ item, word, pick }) => [
    "upsert_custom_field_values",
    { entityId: item(), fields: [{ name: word(), value: pick([word(), 4, 400]) }] },
  ],
  setTypedField: ({ row, pick }) => [
    "upsert_custom_field_values",
    {
      entityId: row("entities", ({ modelTypeId }) => modelTypeId)?.id ?? "nothing",
      fields: [{ name: pick(WORDS.slice(1, 3)), value: pick(VALUES) }],
    },
  ],
  deleteField: ({ row }) => ["delete_custom_field_value", { valueId: row("fieldValues")?.id ?? "nothing" }],
  createType({ pick, word, structure }) {
    const category = pick(PARTS);
    return ["create_model_type", { name: word(), category, structure: structure(category) }];
  },
  changeType({ row, roll, structure }) {
    const { id: modelTypeId = "nothing", category } = row("entities", ({ kind }) => kind === "model_type") ?? {};
    const args = { modelTypeId, structure: structure(category) };
    return roll() % 3 ? ["sync_model_type", { ...args, action: "sync" }] : ["update_model_type", args];
  },
  stock: ({ id, pick, word }) => [
    "adjust_stock",
    {
      itemId: id("piece", "product"),
      siteId: id("site"),
      ...pick([
        { delta: 3 },
        { delta: -1 },
        { count: 2, bin: word() },
        { count: 3 },
        { delta: 0.5, minimum: 2 },
        { minimum: 1 },
      ]),
    },
  ],
  moveStock({ row, id, pick }) {
    const { ownerId: itemId = id("piece"), siteId = id("site") } = row("stock") ?? {};
    const at = pick(PAST_DAYS);
    const toSiteId = row("entities", (entity) => entity.kind === "site" && entity.id !== siteId)?.id;
    const moves = [
      { delta: 1, toSiteId },
      { delta: 1, toSiteId, at },
      { delta: -1, at },
      { delta: 2, at },
      { count: 4, at },
      { onOrder: 5 },
      { delta: 2, onOrder: 0 },
      { maximum: 1.5 },
    ];
    return ["adjust_stock", { itemId, siteId, ...pick(moves) }];
  },
  merge({ id, pick, row }) {
    const keepId = id(pick([...PARTS, "piece", "constructeur"]));
    const other = row("entities", (entity) => entity.id !== keepId && entity.id.slice(0, 3) === keepId.slice(0, 3));
    return ["merge_records", { keepId, mergeIds: [other?.id ?? "nothing"] }];
  },
  moveSite: ({ id, pick }) => ["update_site", { siteId: id("site"), parentId: pick([id("site"), id("site"), null]) }],
  lifecycle({ id, pick }) {
    const kind = pick(PARTS);
    const change = pick([
      { status: "obsolete", replacedById: id(kind) },
      { status: "active", replacedById: null },
      { substituteIds: [id(kind), id(...PARTS)] },
    ]);
    return [`update_${kind}`, { [`${kind}Id`]: id(kind), ...change }];
  },
  updateMany({ id, pick, word, row }) {
    const type = pick(PARTS);
    const modelTypeId = row("entities", ({ category }) => category === type)?.id ?? null;
    const sets = [{ status: "obsolete" }, { modelTypeId }, { fields: [{ name: word(), value: 4 }] }];
    return [
      "update_items",
      { where: pick([{ type }, { type, constructeurId: id("constructeur") }]), set: pick(sets), pricePercent: 4 },
    ];
  },
  nameplate: ({ row, word }) => [
    "upsert_custom_field_values",
    { entityId: row("lines", isLink)?.id ?? "nothing", fields: [{ name: word(), value: word() }] },
  ],
  replace({ id, pick, row }) {
    const recordId = id(pick([...PARTS, "constructeur"]));
    const other = row("entities", (entity) => entity.id !== recordId && entity.id.slice(0, 3) === recordId.slice(0, 3));
    return ["replace_record", { recordId, replacementId: other?.id ?? "nothing" }];
  },
  attach: ({ item, word }) => ["add_document", { entityId: item(), name: word(), text: word() }],
  detach: ({ row }) => ["delete_document", { documentId: row("documents")?.id ?? "nothing" }],
  moveDocument: ({ row, item, pick, word }) => [
    "update_document",
    {
      documentId: row("documents")?.id ?? "nothing",
      ...pick([{ name: word() }, { entityId: item() }, { alsoEntityIds: [item()] }]),
    },
  ],
  logRepair(choose) {
    const { id, pick, word, row, roll } = choose;
    const routine = roll() % 3 === 0 ? row("routines") : undefined;
    const more = pick([
      {},
      { meter: roll() },
      { itemId: id("piece") },
      { resolves: [row("comments")?.id].filter(Boolean) },
    ]);
    const machineId = routine?.ownerId ?? id("machine");
    const at = pick([undefined, ...PAST_DAYS]);
    return [
      "log_intervention",
      { machineId, text: word(), routine: routine?.name, at, parts: usedParts(choose), ...more },
    ];
  },
  correctRepair(choose) {
    const { id, pick, word, row, roll } = choose;
    const interventionId = row("interventions", ({ at }) => at < "2021")?.id ?? "nothing";
    const parts = usedParts(choose);
    const change = pick([
      { parts },
      { parts },
      { parts: [] },
      { at: pick(PAST_DAYS) },
      { text: word() },
      { meter: roll() },
      { machineId: id("machine") },
    ]);
    return ["update_intervention", { interventionId, ...change }];
  },
  routine({ id, pick, roll, quantity }) {
    const parts = [{ itemId: id("piece", "product"), quantity: quantity() }];
    const change = pick([
      { everyDays: 30, parts },
      { everyMeter: 500 },
      { everyDays: 7, lastDoneAt: "2020-01-02" },
      { parts },
      { remove: true },
    ]);
    return ["set_routine", { machineId: id("machine"), name: WORDS[roll() % 2], ...change }];
  },
  meter: ({ id, pick, roll }) => ["update_machine", { machineId: id("machine"), meter: pick([roll(), roll(), null]) }],
  comment: ({ item, word }) => ["create_comment", { entityId: item(), content: word() }],
  resolve: ({ row }) => ["resolve_comment", { commentId: row("comments")?.id ?? "nothing" }],
};

export const randomWrites = (length) =>
  fc.array(
    fc.record({
      write: fc.constantFrom(...Object.keys(WRITES)),
      dice: fc.array(fc.noBias(fc.nat(999)), { minLength: 12, maxLength: 12 }),
    }),
    {
      minLength: length,
      maxLength: length,
    },
  );

/** Gives the function that turns a random step into a call on this plant as it then is. */
export async function writerOn(plant) {
  const seen = new Map();
  const order = ({ id }) => seen.get(id);
  const content = (row) =>
    JSON.stringify(row, (_, value) => seen.get(value) ?? value).replace(/\w{3}_\w{12}|\d{4}-\d\d-\d\dT[\d:.]+Z/g, "");
  function look(state) {
    for (const rows of Object.values(state)) {
      for (const row of rows.filter(({ id }) => !seen.has(id)).sort((a, b) => content(a).localeCompare(content(b))))
        seen.set(row.id, seen.size);
    }
    return state;
  }

  await plant.call("create_site", { name: "Base" });
  await plant.call("create_site", { name: "Annex" });
  for (const name of ["Maker", "Seller"]) await plant.call("create_constructeur", { name });
  await plant.call("create_machine", { name: "Line", siteId: "Base" });
  const structure = {
    requirements: [{ name: "alpha", type: "piece" }],
    customFields: [{ name: "bravo", type: "text" }],
  };
  await plant.call("create_model_type", { name: "Kind", category: "composant", structure });
  for (const [index, kind] of PARTS.entries()) {
    await plant.call(`create_${kind}`, { name: WORDS[index], modelTypeId: kind === "composant" ? "Kind" : undefined });
  }
  await plant.call("create_piece", { name: "twin" });
  await plant.call("add_machine_links", { machineId: "Line", links: [{ entityId: "twin" }] });
  return async ({ write, dice }, state) => WRITES[write](chooser(look(state ?? (await stateOf(plant))), dice, order));
}

/** For each word, the records that search gives. */
export async function searchResults({ call }) {
  const results = {};
  for (const query of WORDS)
    results[query] = (await call("search_inventory", { query, limit: 100 })).items.map(({ id }) => id).sort();
  return results;
}
