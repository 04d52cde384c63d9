import { formOf, held } from "./holding.js";
import { newFolder } from "./places.js";

/** One record of every kind, and the id that fits each argument that takes one. */
export async function stockPlant(plant) {
  const { call } = plant;
  await plant.project("manual", newFolder({ "page.md": "# Page\n\nSome text." }));
  const idOf = async (tool, args) => (await call(tool, args)).id;
  const siteId = await idOf("create_site", { name: "Site" });
  const ids = {
    siteId,
    constructeurId: await idOf("create_constructeur", { name: "Maker" }),
    machineId: await idOf("create_machine", { name: "Machine", siteId }),
    composantId: await idOf("create_composant", { name: "Composant" }),
    pieceId: await idOf("create_piece", { name: "Piece", prix: 100 }),
    productId: await idOf("create_product", { name: "Product" }),
  };
  const { links } = await call("add_machine_links", {
    machineId: ids.machineId,
    links: [{ entityId: ids.composantId }],
  });
  const entityId = ids.composantId;
  const { slots } = await call("update_slots", { entityId, slots: [{ add: true, selectedPieceId: ids.pieceId }] });
  const { fields } = await call("upsert_custom_field_values", {
    entityId,
    fields: [{ name: "Field", value: "Value" }],
  });
  const changed = await call("create_comment", { entityId, content: "Comment" });
  const modelTypes = {};
  for (const category of ["composant", "piece", "product"]) {
    const id = await idOf("create_model_type", { name: "Type", category });
    for (const tool of [`create_${category}`, `update_${category}`, `list_${category}s`])
      modelTypes[`${tool}.modelTypeId`] = id;
  }
  const otherId = await idOf("create_piece", { name: "Other piece" });
  const otherSiteId = await idOf("create_site", { name: "Other place" });
  return {
    ...ids,
    ...modelTypes,
    modelTypeId: modelTypes["create_composant.modelTypeId"],
    entityId,
    fromId: entityId,
    itemId: entityId,
    linkId: links[0].linkId,
    slotId: slots[0].slotId,
    valueId: fields[0].valueId,
    commentId: changed.id,
    changeIds: changed.changeId,
    recordId: ids.pieceId,
    replacementId: otherId,
    replacedById: otherId,
    substituteIds: otherId,
    keepId: await idOf("create_product", { name: "Kept" }),
    mergeIds: await idOf("create_product", { name: "Merged" }),
    ids: ids.pieceId,
    parentId: otherSiteId,
    toSiteId: otherSiteId,
    changeId: changed.changeId,
    documentId: await idOf("add_document", { entityId, name: "notes.txt", text: "Some text." }),
    interventionId: await idOf("log_intervention", { machineId: ids.machineId, text: "Mended." }),
    proposalId: await held(await plant.connect({ approval: "always" }), "create_site", { name: "Proposed" }),
    alsoEntityIds: ids.pieceId,
    selectedComposantId: ids.composantId,
    selectedPieceId: ids.pieceId,
    selectedProductId: ids.productId,
  };
}

export const isIdArgument = (name) => /Ids?$|^ids$/.test(name);

const objectIn = (schema) => (schema.anyOf ?? [schema]).find(({ properties }) => properties);

/** The path of every argument that takes an id, at any depth. */
export function idPaths(schema, path = []) {
  if (isIdArgument(path.at(-1) ?? "")) return [path];
  if (schema.items) return idPaths(schema.items, path);
  return Object.entries(objectIn(schema)?.properties ?? {}).flatMap(([name, inner]) => idPaths(inner, [...path, name]));
}

/** Where a schema alone does not say what makes a sensible call. */
const EXTRAS = {
  read_doc: () => ({ path: "page.md" }),
  import_table: () => ({ csv: "name\nImported", as: "pieces" }),
  adjust_stock: ({ siteId }, sampled) => ({ count: 3, siteId, ...sampled }),
  update_items: ({ pieceId }, { where }) => ({ where: { ids: [pieceId], ...where }, pricePercent: 1 }),
  apply_changes: () => ({ steps: [{ tool: "create_piece", arguments: { name: "Step" } }] }),
  undo_change: ({ changeIds }, sampled) => ({ changeIds: [changeIds], ...sampled }),
  sync_model_type: (_ids, { structure = { customFields: [{ name: "Synced", type: "text" }] } }) => ({
    action: "sync",
    structure,
  }),
  update_intervention: () => ({ text: `Mended ${++counter}` }),
  update_machine_link: () => ({ quantity: ++counter }),
  set_routine: () => ({ everyDays: 30 }),
  update_document: (_ids, sampled) => ({ name: "renamed.txt", ...sampled }),
  search_inventory: () => ({ query: "Piece" }),
  update_slots: ({ slotId }, { slots: [entry] }) => ({ slots: [{ slotId, quantity: 2, ...entry }] }),
  upsert_custom_field_values: ({ entityId }, sampled) => (sampled.machineId || sampled.entityId ? {} : { entityId }),
};

let counter = 0;

/** Arguments that the schema accepts: the required ones and, given a `target`, that id at that path. */
export function sampleArguments({ name: tool, inputSchema }, ids, target = { path: [] }) {
  function sample(schema, name, path, isOnPath) {
    if (schema.items) return [sample(schema.items, name, path, isOnPath)];
    if (isIdArgument(name)) return (isOnPath && target.id) || idFor(tool, name, ids);
    const object = objectIn(schema);
    if (!object)
      return schema.enum?.[0] ?? { integer: 1, number: 1, boolean: true }[schema.type] ?? `text ${++counter}`;
    const next = isOnPath ? path[0] : undefined;
    const names = new Set([...(object.required ?? []), ...(next ? [next] : [])]);
    return Object.fromEntries(
      [...names].map((key) => [key, sample(object.properties[key], key, path.slice(1), key === next)]),
    );
  }
  const sampled = sample(inputSchema, "", target.path, true);
  const renames = /^update_(site|constructeur|machine|composant|piece|product|model_type)$/.test(tool);
  return { ...(renames && { name: `Renamed ${++counter}` }), ...sampled, ...EXTRAS[tool]?.(ids, sampled, target) };
}

export function idFor(tool, name, ids) {
  const id = ids[`${tool}.${name}`] ?? ids[name];
  if (!id) throw new Error(`stockPlant must give an id for ${name}, which ${tool} takes.`);
  return id;
}

/** The writes that are routes, each with its path and its form. */
export const UPLOADS = {
  upload_document: (ids) => ["/documents", formOf("Manual.txt", "Grease it.", { entityId: ids.machineId })],
  import_file: () => ["/import", formOf("parts.csv", "Name;Price\nBelt;4,20", { as: "pieces" })],
};

/** What a write needs to go through on the sample plant, where what it would delete is in use. */
export async function spareFor(name, { call }, ids) {
  const [, kind] = /^delete_(site|constructeur|machine|composant|piece|product|model_type)$/.exec(name) ?? [];
  const more = { machine: { siteId: ids.siteId }, model_type: { category: "piece" } }[kind];
  if (kind) return { [`${kind.replace("_t", "T")}Id`]: (await call(`create_${kind}`, { name: "Spare", ...more })).id };
  if (name === "undo_change") return { changeIds: (await call("create_piece", { name: "Undone" })).changeId };
  if (name !== "delete_document") return {};
  return { documentId: (await call("add_document", { entityId: ids.entityId, name: "spare.txt", text: "Spare." })).id };
}

/** Every write to the inventory, those that delete last. */
export function writeNames(catalogue) {
  const writes = [...catalogue.list(), ...Object.keys(UPLOADS).map((name) => catalogue.peek(name))];
  return ["write", "delete"].flatMap((effect) =>
    writes.filter((tool) => tool.effect === effect).map(({ name }) => name),
  );
}

/** The path and the body of a write's sample call over REST. */
export const requestOf = (name, tools, ids) =>
  UPLOADS[name]?.(ids) ?? [
    `/tools/${name}`,
    sampleArguments(
      tools.find((tool) => tool.name === name),
      ids,
    ),
  ];
