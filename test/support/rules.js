// What must hold of a plant's rows, said again without the product's code.
import Big from "big.js";

export function reaches(lines, from, to, seen = new Set()) {
  if (from === to) return true;
  if (seen.has(from)) return false;
  seen.add(from);
  return lines.some(({ ownerId, itemId }) => ownerId === from && itemId && reaches(lines, itemId, to, seen));
}

const HOLDS = { machine: /./, composant: /./, piece: /product/ };
const READABLE = { number: /^-?(0|[1-9]\d*)(\.\d+)?$/, boolean: /^(true|false)$/, date: /^\d{4}-\d\d-\d\d$/ };

const repeated = (rows, keyOf) =>
  rows
    .map(keyOf)
    .filter((key, index, keys) => key && keys.indexOf(key) !== index)
    .map((key) => `${key} is there twice`);

function faultsOfLine({ id, ownerId, itemId, type, modelTypeId }, lines, byId) {
  const [owner, item] = [byId.get(ownerId), byId.get(itemId)];
  return [
    !HOLDS[owner?.kind]?.test(type) && "cannot be held",
    !item && owner?.kind === "machine" && "is an empty link",
    item && (item.kind !== type || (modelTypeId && item.modelTypeId !== modelTypeId)) && "does not fit",
    item && reaches(lines, itemId, ownerId) && "makes a cycle",
  ].flatMap((fault) => (fault ? `${id} ${fault}` : []));
}

export function brokenRules({ entities, movements, interventions, ...owned }) {
  const { lines, supplies, substitutes, aliases, fieldValues, documents, stock, meters, routines, routineParts } =
    owned;
  const byId = new Map(entities.map((entity) => [entity.id, entity]));
  const pointers = [...entities, ...Object.values(owned).flat()].flatMap((row) =>
    ["ownerId", "itemId", "siteId", "modelTypeId", "constructeurId", "parentId", "replacedById", "substituteId"].map(
      (column) => row[column],
    ),
  );
  // What an intervention names may be gone, but not its machine.
  pointers.push(...interventions.map(({ ownerId }) => ownerId));
  const required = entities.flatMap(({ structure }) => JSON.parse(structure)?.requirements ?? []);
  const isItem = ({ kind }) => /machine|composant|piece|product/.test(kind);
  return [
    ...[...pointers, ...required.map(({ modelTypeId }) => modelTypeId)]
      .filter((id) => id && !byId.has(id))
      .map((id) => `${id} is gone`),
    ...lines.flatMap((line) => faultsOfLine(line, lines, byId)),
    ...fieldValues
      .filter(({ type, value, fieldId }) => READABLE[type]?.test(value) === false || (!fieldId && type !== "text"))
      .map(({ type, value }) => `${value} is no ${type}`),
    ...stock.filter(({ quantity }) => Number(quantity) < 0).map(({ id }) => `${id} is below zero`),
    ...stock
      .filter(({ minimum, maximum }) => maximum !== null && Number(maximum) < Number(minimum))
      .map(({ id }) => `${id} has its maximum too low`),
    ...["parentId", "replacedById"].flatMap((column) => {
      const steps = entities.map((entity) => ({ ownerId: entity.id, itemId: entity[column] }));
      return steps
        .filter(({ ownerId, itemId }) => itemId && reaches(steps, itemId, ownerId))
        .map(({ ownerId }) => `${ownerId} is its own ${column}`);
    }),
    ...substitutes
      .filter(({ ownerId, substituteId }) => ownerId === substituteId)
      .map(({ id }) => `${id} stands for itself`),
    ...aliases
      .filter(({ formerId }) => byId.has(formerId))
      .map(({ formerId }) => `${formerId} is both merged and there`),
    ...fieldValues
      .filter(({ linkId }) => linkId && !lines.some(({ id }) => id === linkId))
      .map(({ id }) => `${id} has lost its link`),
    ...repeated(substitutes, ({ ownerId, substituteId }) => `${ownerId} ${substituteId}`),
    ...repeated(aliases, ({ formerId }) => formerId),
    ...repeated(entities, (one) =>
      isItem(one)
        ? one.reference && `${one.kind} ${one.reference}`
        : `${one.kind} ${one.category} ${one.parentId} ${one.name}`,
    ),
    ...repeated(lines, ({ ownerId, requirementId }) => requirementId && `${ownerId} ${requirementId}`),
    ...repeated(supplies, ({ ownerId, constructeurId, reference }) => `${ownerId} ${constructeurId} ${reference}`),
    ...repeated(fieldValues, ({ ownerId, linkId, name }) => `${ownerId} ${linkId} ${name}`),
    ...repeated(documents, ({ ownerId, name, contentHash }) => `${ownerId} ${name} ${contentHash}`),
    ...repeated(stock, placeOf),
    ...repeated(meters, ({ ownerId }) => ownerId),
    ...repeated(routines, ({ ownerId, name }) => `${ownerId} ${name}`),
    ...repeated(routineParts, ({ ownerId, routine, rank }) => `${ownerId} ${routine} ${rank}`),
    ...routines
      .filter(({ everyDays, everyMeter }) => !everyDays && !everyMeter)
      .map(({ id }) => `${id} never falls due`),
    ...routineParts
      .filter((part) => !routines.some(({ ownerId, name }) => ownerId === part.ownerId && name === part.routine))
      .map(({ id }) => `${id} has lost its routine`),
  ];
}

export const placeOf = ({ ownerId, siteId }) => `${ownerId} ${siteId}`;

/** The sum of one column for each part and site, where it is not zero. */
export function sumsByPlace(rows, column) {
  const sums = {};
  for (const row of rows) sums[placeOf(row)] = new Big(row[column]).plus(sums[placeOf(row)] ?? 0).toFixed();
  return Object.fromEntries(Object.entries(sums).filter(([, sum]) => sum !== "0"));
}

/** The slots and values that answer to nothing in their owner's model type, each with what it holds. */
export function misfits({ entities, lines, fieldValues }) {
  const structureOf = ({ ownerId }) => {
    const { modelTypeId } = entities.find(({ id }) => id === ownerId);
    return JSON.parse(entities.find(({ id }) => id === modelTypeId)?.structure ?? "{}");
  };
  const isAskedFor = (slot) =>
    structureOf(slot).requirements?.some(
      ({ id, type, modelTypeId }) =>
        id === slot.requirementId && type === slot.type && modelTypeId === slot.modelTypeId,
    );
  const isAllowed = (row) =>
    structureOf(row).customFields?.some(
      ({ id, type, unit = null, options }) =>
        id === row.fieldId && type === row.type && unit === row.unit && (options?.includes(row.value) ?? true),
    );
  return [
    ...lines.filter((slot) => slot.requirementId && !isAskedFor(slot)).map(({ id, type }) => `${id} ${type}`),
    ...fieldValues
      .filter((row) => row.fieldId && !isAllowed(row))
      .map(({ id, type, value }) => `${id} ${type} ${value}`),
  ];
}
