import { invalid } from "../../../core/errors.js";
import { looksLikeId, newId } from "../../../core/ids.js";
import { distinct, groupBy, listed } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import { breathe } from "../../../core/turns.js";
import type { Entity, ItemKind, Line, PartKind } from "../../../store/inventory-tables.js";
import { HOLDS, mention } from "../../kernel/kinds.js";
import type { NewRow } from "../../kernel/rows.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { fits } from "../../subjects/model-types/plan.js";
import { nextRank } from "../../subjects/structure/graph.js";
import type { SheetRow } from "../parse/rows.js";
import { recordsNamed } from "./names.js";
import type { Planning } from "./planning.js";

/** What a parts list says that one machine or assembly holds. */
export interface Holding {
  owner: Entity;
  parts: { item: Entity; quantity?: string }[];
}

async function machineFinder({ work }: Planning, texts: string[]) {
  const exact = await work.rows("entities", "referenceKey", texts.map(fold));
  const byKey = groupBy(
    exact.filter(({ kind }) => kind === "machine"),
    ({ reference }) => fold(reference ?? ""),
  );
  for (const [id, entity] of await work.entities(texts.filter(looksLikeId)))
    if (entity.kind === "machine") byKey.set(id, [entity]);
  const byName = groupBy(await recordsNamed(work, ["machine"], texts), ({ name }) => fold(name));
  return (text: string, siteId: string | undefined) => {
    const found =
      byKey.get(fold(text)) ?? byName.get(fold(text))?.filter((machine) => !siteId || machine.siteId === siteId) ?? [];
    if (found.length < 2) return found[0];
    throw invalid(`the machine "${text}" could be ${listed(found.map(mention))}. Give its reference, or --site`);
  };
}

/** Gives each row the row that holds it. A machine that only a cell or the call names gets a row made up for it. */
export async function arrange(planning: Planning, given: SheetRow[]) {
  const { machine: called } = planning.to;
  const find = await machineFinder(planning, distinct([called, ...given.map(({ machine }) => machine)]));
  const roots = given.filter(({ type }) => type === "machine");
  if (called && roots.length > 1) throw invalid("the table has rows for several machines, so leave out --machine");

  // The call's machine takes the place of the file's own, which is how a list is copied to another machine.
  const asCalled = (row: SheetRow, text: string): SheetRow => {
    const machine = find(text, planning.namedSiteId({ row: row.row }));
    const names = distinct([text, machine?.id, machine?.name, machine?.reference]).map(fold);
    const isSame = distinct([row.id, row.name, row.reference]).some((own) => names.includes(fold(own)));
    return { ...(isSame ? row : { row: row.row, type: "machine", name: machine?.name ?? text }), id: machine?.id };
  };
  const rows = given.map((row) => (called && row === roots[0] ? asCalled(row, called) : row));
  const byNumber = new Map(rows.map((row) => [row.row, row]));
  const machines = new Map<string, SheetRow>();
  const holderOf = new Map<SheetRow, SheetRow>();
  for (const row of rows) {
    const text = row.machine ?? called;
    if (row.parent !== undefined) holderOf.set(row, byNumber.get(row.parent) as SheetRow);
    else if (row.type === "machine") continue;
    else if (text) {
      const machine = find(text, planning.namedSiteId(row));
      const key = machine?.id ?? `${planning.siteIdFor(row, "a new machine")} ${fold(text)}`;
      const holder = machines.get(key) ?? {
        row: row.row,
        type: "machine",
        ...(machine ? { id: machine.id } : { name: text, site: row.site }),
      };
      machines.set(key, holder);
      holderOf.set(row, holder);
    } else if (planning.labels.machine)
      planning.refuse(row, "machine", undefined, "is empty. Fill it in, or give --machine");
    else throw invalid("say which machine this parts list is for, with --machine");
  }
  return { rows: [...machines.values(), ...rows], holderOf };
}

/** An assembly that is spelled out twice holds its parts once. */
export function holdingsOf(
  planning: Planning,
  holderOf: Map<SheetRow, SheetRow>,
  entityOf: (row: SheetRow) => Entity | undefined,
): Holding[] {
  const holdings = new Map<string, Holding & { row: number; signature: string }>();
  for (const [holder, rows] of groupBy(holderOf.keys(), (row) => holderOf.get(row) as SheetRow)) {
    const owner = entityOf(holder);
    if (!owner) continue;
    const parts = rows.flatMap((row) => {
      const item = entityOf(row);
      if (!item) return [];
      if (HOLDS[owner.kind as ItemKind].includes(item.kind as PartKind)) return { item, quantity: row.quantity };
      planning.refuse(
        row,
        "level",
        row.level,
        `puts a ${item.kind} inside the ${owner.kind} "${owner.name}", which cannot hold one`,
      );
      return [];
    });
    const signature = parts
      .map(({ item, quantity = "1" }) => `${item.id} ${quantity}`)
      .sort()
      .join();
    const earlier = holdings.get(owner.id);
    if (!earlier) holdings.set(owner.id, { owner, parts, signature, row: holder.row });
    else if (earlier.signature !== signature)
      planning.refuse(
        holder,
        "name",
        owner.name,
        `holds other parts here than on row ${earlier.row}. Give each variant its own reference`,
      );
  }
  return [...holdings.values()];
}

/** Adds the lines that are missing and corrects quantities. It removes none. */
export async function writeHoldings(work: UnitOfWork, holdings: Holding[]): Promise<void> {
  const linesOf = await work.ownedByEach(
    "lines",
    holdings.map(({ owner }) => owner.id),
  );
  const added: NewRow<Line>[] = [];
  for (const { owner, parts } of holdings) {
    const lines = linesOf.get(owner.id) ?? [];
    const unpaired = groupBy(lines, ({ itemId }) => itemId);
    const take = (itemId: string | null, test: (line: Line) => boolean) => {
      const index = unpaired.get(itemId)?.findIndex(test) ?? -1;
      return index < 0 ? undefined : unpaired.get(itemId)?.splice(index, 1)[0];
    };
    let rank = nextRank(lines);
    // Where an item is held twice, the lines that already agree are paired first.
    for (const { item, quantity } of parts.filter(
      (part) => !take(part.item.id, (line) => line.quantity === part.quantity),
    )) {
      await breathe();
      const line = take(item.id, () => true) ?? take(null, (slot) => slot.modelTypeId !== null && fits(item, slot));
      if (line) await work.update("lines", line, { itemId: item.id, quantity });
      else {
        const id = newId(owner.kind === "machine" ? "lnk" : "slt");
        added.push({
          id,
          ownerId: owner.id,
          rank: rank++,
          type: item.kind as PartKind,
          itemId: item.id,
          quantity: quantity ?? "1",
          required: 0,
        });
      }
    }
  }
  await work.insert("lines", added);
}
