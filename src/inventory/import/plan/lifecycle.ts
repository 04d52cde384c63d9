// What replaces a part, and what may stand in for it. Either may be a later row of the same sheet.
import { distinct, groupBy, SHOWN } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { codeOrName, isPart, PART_KINDS } from "../../kernel/kinds.js";
import type { SheetRow } from "../../sheets/rows.js";
import { agreed } from "./agreeing.js";
import type { Planned } from "./merging.js";
import { keptRecords, recordsNamed } from "./names.js";
import type { Planning } from "./planning.js";

const linesOf = (text = "") =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

async function partFinder({ work }: Planning, planned: Planned[], texts: string[]) {
  const stored = [
    ...(await work.rows("entities", "id", texts)),
    ...(await work.rows("entities", "referenceKey", texts.map(fold))),
    ...(await recordsNamed(work, PART_KINDS, texts)),
  ];
  const parts = [
    ...new Map([...stored, ...planned.map(({ entity }) => entity)].map((part) => [part.id, part])).values(),
  ].filter(({ kind }) => isPart(kind));
  const byColumn = (["id", "reference", "name"] as const).map((column) =>
    groupBy(parts, (part) => fold(part[column] ?? "")),
  );
  const merged = await keptRecords(work, "referenceKey", texts.map(fold));
  return (text: string): Entity[] => [...byColumn, merged].map((known) => known.get(fold(text))).find(Boolean) ?? [];
}

export async function planLifecycle(planning: Planning, planned: Planned[]): Promise<void> {
  const { work } = planning;
  const concerned = planned.filter(
    ({ entity, rows }) => isPart(entity.kind) && rows.some((row) => row.replacedBy ?? row.substitutes),
  );
  if (concerned.length === 0) return;
  const texts = distinct(
    concerned.flatMap(({ rows }) => rows.flatMap((row) => [row.replacedBy, ...linesOf(row.substitutes)])),
  );
  const find = await partFinder(planning, planned, texts);
  const substitutesOf = await work.ownedByEach(
    "substitutes",
    concerned.map(({ entity }) => entity.id),
  );
  const named = await work.entities([
    ...concerned.map(({ entity }) => entity.replacedById),
    ...[...substitutesOf.values()].flat().map(({ substituteId }) => substituteId),
  ]);

  /** What a part already points at is meant, even if it has namesakes. */
  function idOf(
    row: SheetRow,
    part: Entity,
    field: "replacedBy" | "substitutes",
    text: string,
    presentIds: (string | null)[],
  ) {
    const present = distinct(presentIds).find((id) => fold(codeOrName(named.at(id))) === fold(text));
    if (present) return present;
    const [only, other] = find(text).filter(({ id }) => id !== part.id);
    if (other) planning.refuse(row, field, text, "WHICH_RECORD", "names several parts. Give a reference or an id");
    else if (!only)
      planning.warnings.push(
        `Row ${row.row}: ${field} ${quote(text)} is no other known part, and is left out. Import that part, then this file again.`,
      );
    return only?.id;
  }

  for (const record of concerned) {
    const { entity, rows } = record;
    const replacement = agreed(planning, rows, "replacedBy");
    if (replacement)
      entity.replacedById =
        idOf(rows[0], entity, "replacedBy", replacement, [entity.replacedById]) ?? entity.replacedById;
    const presentIds = (substitutesOf.get(entity.id) ?? []).map(({ substituteId }) => substituteId);
    const ids = rows.flatMap((row) =>
      linesOf(row.substitutes).map((text) => idOf(row, entity, "substitutes", text, presentIds)),
    );
    const all = distinct([...presentIds, ...ids]);
    if (all.length > SHOWN)
      planning.refuse(
        rows[0],
        "substitutes",
        rows[0].substitutes,
        "BAD_CELL",
        `makes over ${SHOWN} substitutes. List fewer`,
      );
    if (all.length > presentIds.length) record.substituteIds = all;
  }
}
