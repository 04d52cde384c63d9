import { filled, groupBy } from "../../../core/lists.js";
import type { Line } from "../../../store/inventory-tables.js";
import type { UnitOfWork, Update } from "../../kernel/unit-of-work.js";
import { setValuesOfEach } from "../../subjects/fields/setting.js";
import { freeValue } from "../../subjects/fields/values.js";
import { fits, newLine, nextRank } from "../../subjects/structure/lines.js";
import type { Holding } from "../plan/parts-list.js";

type Part = Holding["parts"][number];

const hasItsPosition = ({ link }: Part, line: Line) => link?.position !== undefined && link.position === line.position;

/** Where an item is held twice, the surest ways to tell its lines apart come first. */
const PAIRINGS: ((part: Part, line: Line) => boolean)[] = [
  ({ lineId }, line) => lineId === line.id,
  (part, line) => hasItsPosition(part, line) && part.quantity === line.quantity,
  hasItsPosition,
  ({ quantity }, line) => quantity === line.quantity,
  () => true,
];

/** Gives each part the line that stands for it, if any does. */
function pairedWithLines(parts: Part[], lines: Line[]): Map<Part, Line> {
  const unpaired = groupBy(lines, ({ itemId }) => itemId);
  const lineOf = new Map<Part, Line>();
  function pairBy(itemIdOf: (part: Part) => string | null, test: (part: Part, line: Line) => boolean): void {
    for (const part of parts.filter((each) => !lineOf.has(each))) {
      const candidates = unpaired.get(itemIdOf(part)) ?? [];
      const index = candidates.findIndex((line) => test(part, line));
      const [line] = index < 0 ? [] : candidates.splice(index, 1);
      if (line) lineOf.set(part, line);
    }
  }
  for (const test of lines.length > 0 ? PAIRINGS : []) pairBy(({ item }) => item.id, test);
  pairBy(
    () => null,
    ({ item }, emptySlot) => emptySlot.modelTypeId !== null && fits(item, emptySlot),
  );
  return lineOf;
}

/** Adds the lines that are missing, and corrects quantities, overrides and nameplates. It removes none. */
export async function writeHoldings(work: UnitOfWork, holdings: Holding[]): Promise<void> {
  const linesOf = await work.ownedByEach(
    "lines",
    holdings.map(({ owner }) => owner.id),
  );
  const added: Line[] = [];
  const updates: Update<"lines">[] = [];
  const nameplates: Parameters<typeof setValuesOfEach>[1] = [];
  for (const { owner, parts } of holdings) {
    const lines = linesOf.get(owner.id) ?? [];
    const lineOf = pairedWithLines(parts, lines);
    let rank = nextRank(lines);
    for (const part of parts) {
      const { item, type, quantity, link, nameplate = [] } = part;
      const patch = { itemId: item.id, ...filled({ quantity, ...link }) };
      const line = lineOf.get(part) ?? newLine({ ownerId: owner.id, rank: rank++, type, ...patch });
      if (lineOf.has(part)) updates.push({ row: line, patch });
      else added.push(line);
      const values = nameplate.map(({ name, value }) => freeValue(name, value));
      if (values.length > 0) nameplates.push({ ownerId: owner.id, linkId: line.id, values });
    }
  }
  await work.updateAll("lines", updates);
  await work.insertAll("lines", added);
  await setValuesOfEach(work, nameplates);
}
