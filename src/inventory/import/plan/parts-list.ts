import { looksLikeId } from "../../../core/ids.js";
import { distinct, groupBy, listed } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Entity, PartKind } from "../../../store/inventory-tables.js";
import { HOLDS, isItem, isPart, mention } from "../../kernel/kinds.js";
import { refusalOf } from "../../sheets/problems.js";
import type { SheetRow } from "../../sheets/rows.js";
import { recordsNamed } from "./names.js";
import type { PlannedRow } from "./planned-rows.js";
import type { Planning } from "./planning.js";

/** What a parts list says that one machine or assembly holds. */
export interface Holding {
  owner: Entity;
  parts: ({ item: Entity; type: PartKind } & Pick<PlannedRow, "quantity" | "link" | "nameplate" | "lineId">)[];
}

type FindMachine = (text: string, siteId: string | undefined) => Entity | undefined;

async function machineFinder(planning: Planning, texts: string[]): Promise<FindMachine> {
  const { work } = planning;
  const exact = await work.rows("entities", "referenceKey", texts.map(fold));
  const byKey = groupBy(
    exact.filter(({ kind }) => kind === "machine"),
    ({ reference }) => fold(reference ?? ""),
  );
  for (const [id, entity] of await work.entities(texts.filter(looksLikeId)))
    if (entity.kind === "machine") byKey.set(id, [entity]);
  const byName = groupBy(await recordsNamed(work, ["machine"], texts), ({ name }) => fold(name));
  return (text, siteId) => {
    const namesakes = byName.get(fold(text)) ?? [];
    const nearby = namesakes.filter((machine) => !siteId || planning.isWithin(machine.siteId, siteId));
    const there = nearby.filter((machine) => machine.siteId === siteId);
    const found = byKey.get(fold(text)) ?? (there.length > 0 ? there : nearby);
    if (found.length < 2) return found[0];
    throw refusalOf(
      "WHICH_MACHINE",
      `the machine "${text}" could be ${listed(found.map(mention))}. Give its reference, or \`site\``,
    );
  };
}

/** A parent that is no row of the sheet may be an assembly of the catalogue, which then gets a row made up for it. */
async function assemblyFinder({ work }: Planning, rows: SheetRow[]) {
  const texts = distinct(rows.map(({ parentName }) => parentName));
  const referenced = groupBy(await work.rows("entities", "referenceKey", texts.map(fold)), ({ reference }) =>
    fold(reference ?? ""),
  );
  const named = groupBy(await recordsNamed(work, ["machine", "composant"], texts), ({ name }) => fold(name));
  const madeUp = new Map<string, SheetRow>();
  return ({ row, parentName = "" }: SheetRow): SheetRow | undefined => {
    const [only, other] = referenced.get(fold(parentName)) ?? named.get(fold(parentName)) ?? [];
    if (!only || other || !isPart(only.kind)) return undefined;
    const holder = madeUp.get(only.id) ?? { row, id: only.id, type: only.kind };
    madeUp.set(only.id, holder);
    return holder;
  };
}

/** The call's machine takes the place of the file's own, which is how a list is copied to another machine. */
function asCalled(root: SheetRow, called: string, machine: Entity | undefined): SheetRow {
  const names = distinct([called, machine?.id, machine?.name, machine?.reference]).map(fold);
  const isSame = distinct([root.id, root.name, root.reference]).some((own) => names.includes(fold(own)));
  if (isSame) return { ...root, id: machine?.id };
  return { row: root.row, type: "machine", name: machine?.name ?? called, id: machine?.id };
}

/** Gives each row the row that holds it. A machine that only a cell or the call names gets a row made up for it. */
export async function arrange(planning: Planning, given: SheetRow[]) {
  const { machine: called } = planning.to;
  const find = await machineFinder(
    planning,
    distinct([called, ...given.flatMap(({ machine, parentName }) => [machine, parentName])]),
  );
  const assemblyRowFor = await assemblyFinder(planning, given);
  const roots = given.filter(({ type }) => type === "machine");
  if (called && roots.length > 1)
    throw refusalOf("WHICH_MACHINE", "the table has rows for several machines, so leave out `machine`");

  const rows = given.map((row) => {
    if (!called || row !== roots[0]) return row;
    // Only the call's site counts: the row's is that of the file's own machine.
    return asCalled(row, called, find(called, planning.namedSiteId({ row: row.row })));
  });

  const madeUp = new Map<string, SheetRow>();
  function machineRowFor(row: SheetRow, text: string): SheetRow {
    const machine = find(text, planning.namedSiteId(row));
    const key = machine?.id ?? `${planning.siteIdFor(row, "a new machine")} ${fold(text)}`;
    const identity = machine ? { id: machine.id } : { name: text, site: row.site, places: row.places };
    const holder = madeUp.get(key) ?? { row: row.row, type: "machine", ...identity };
    madeUp.set(key, holder);
    return holder;
  }

  const byNumber = new Map(rows.map((row) => [row.row, row]));
  const holderOf = new Map<SheetRow, SheetRow>();
  const tops = distinct(
    rows.filter((row) => row.parentName && !assemblyRowFor(row)).map(({ parentName = "" }) => fold(parentName)),
  );
  for (const row of rows) {
    const parent = row.parent === undefined ? undefined : byNumber.get(row.parent);
    // The top of a tree goes by a code of its own, which need not be the machine's name.
    const isOwnTop = called !== undefined && tops.length === 1 && !find(row.parentName ?? "", undefined);
    const text = row.machine ?? (isOwnTop ? undefined : row.parentName) ?? called;
    const assembly = assemblyRowFor(row);
    if (row.isUnfitted || row.type === "machine") continue;
    if (parent) holderOf.set(row, parent);
    else if (assembly) holderOf.set(row, assembly);
    else if (called && row.parentName && !isOwnTop && !find(text ?? "", undefined) && fold(text ?? "") !== fold(called))
      planning.refuse(
        row,
        "parent",
        row.parentName,
        "UNKNOWN_RECORD",
        "is no row of this sheet, and no known assembly or machine. Give it a row",
      );
    else if (text) holderOf.set(row, machineRowFor(row, text));
    else if (planning.labels.machine)
      planning.refuse(row, "machine", undefined, "WHICH_MACHINE", "is empty. Fill it in, or give `machine`");
    else throw refusalOf("WHICH_MACHINE", "say which machine this parts list is for, with `machine`");
  }
  const inFile = new Set(rows);
  return { rows: [...distinct(holderOf.values()).filter((holder) => !inFile.has(holder)), ...rows], holderOf };
}

type EntityOf = (row: SheetRow) => Entity | undefined;

function partsHeld(planning: Planning, owner: Entity, rows: PlannedRow[], entityOf: EntityOf): Holding["parts"] {
  const allowed = isItem(owner.kind) ? HOLDS[owner.kind] : [];
  const parts: Holding["parts"] = [];
  for (const row of rows) {
    const item = entityOf(row);
    if (!item) continue;
    const { quantity, link, nameplate, lineId } = row;
    if (isPart(item.kind) && allowed.includes(item.kind))
      parts.push({ item, type: item.kind, quantity, lineId, ...(owner.kind === "machine" && { link, nameplate }) });
    else {
      const problem = `puts a ${item.kind} inside the ${owner.kind} "${owner.name}", which cannot hold one`;
      planning.refuse(row, "level", row.level, "BAD_LEVEL", problem);
    }
  }
  return parts;
}

/** Equal for the same parts in any order. */
const signatureOf = (parts: Holding["parts"]) =>
  parts
    .map(({ item, quantity }) => `${item.id} ${quantity ?? "1"}`)
    .sort()
    .join();

/** An assembly that is spelled out twice holds its parts once. */
export function holdingsOf(planning: Planning, holderOf: Map<SheetRow, SheetRow>, entityOf: EntityOf): Holding[] {
  const holdings = new Map<string, Holding & { row: number; signature: string }>();
  for (const [holder, rows] of groupBy(holderOf.keys(), (row) => holderOf.get(row))) {
    const owner = holder && entityOf(holder);
    if (!holder || !owner) continue;
    const parts = partsHeld(planning, owner, rows, entityOf);
    const signature = signatureOf(parts);
    const earlier = holdings.get(owner.id);
    if (!earlier) holdings.set(owner.id, { owner, parts, signature, row: holder.row });
    else if (earlier.signature !== signature) {
      const problem = `holds other parts here than on row ${earlier.row}. Give each variant its own reference`;
      planning.refuse(holder, "name", owner.name, "ROWS_DISAGREE", problem);
    }
  }
  const inAssemblies = [...holderOf].filter(
    ([row, holder]: [PlannedRow, SheetRow]) => (row.link ?? row.nameplate) && entityOf(holder)?.kind !== "machine",
  );
  if (inAssemblies.length > 0) {
    const numbers = listed(inAssemblies.map(([{ row }]) => String(row)));
    planning.warnings.push(
      `A position, a serial number or a nameplate is kept only for what a machine holds directly, and not for row ${numbers}.`,
    );
  }
  return [...holdings.values()];
}
