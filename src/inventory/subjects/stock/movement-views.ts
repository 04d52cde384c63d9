import { quantityValue } from "../../../core/decimal.js";
import { distinct, filled } from "../../../core/lists.js";
import type { Movement } from "../../../store/inventory-tables.js";
import { changesById } from "../../kernel/history/changes.js";
import type { Reader } from "../../kernel/reader.js";
import { lastKnown, withReference } from "../../search/former.js";
import { valueOfMovement } from "./ledger.js";

export async function movementViews(reader: Reader, movements: Movement[]) {
  const ids = movements.flatMap(({ ownerId, siteId, machineId, constructeurId }) => [
    ownerId,
    siteId,
    machineId,
    constructeurId,
  ]);
  const known = await lastKnown(reader, ids);
  const changes = await changesById(reader, distinct(movements.map(({ changeId }) => changeId)));
  return movements.map((movement) => {
    const { id, at, kind, ownerId, machineId, unitPrice, note, changeId, counted, reversesId, offsetsId } = movement;
    return {
      id,
      at,
      kind,
      item: { ...withReference(known, ownerId), ...filled({ unit: known.record(ownerId).unit }) },
      site: known.brief(movement.siteId),
      delta: quantityValue(movement.delta),
      unitPrice,
      value: valueOfMovement(movement),
      machine: machineId === null ? null : withReference(known, machineId),
      interventionId: movement.interventionId,
      constructeur: known.brief(movement.constructeurId),
      note,
      actor: changes.get(changeId ?? "")?.actorName ?? null,
      changeId,
      ...filled({ counted: counted && quantityValue(counted), reversesId, offsetsId }),
    };
  });
}
