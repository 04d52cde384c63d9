import { distinct, groupBy } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import { type Problem, problemAt } from "../../sheets/problems.js";
import type { SheetRow } from "../../sheets/rows.js";
import { type Column, labelOf } from "./columns.js";

const partOf = ({ reference, name, id }: SheetRow) =>
  reference ? `reference ${fold(reference)}` : `name ${fold(name ?? id ?? "")}`;

/** One row's place: the part that it is, and the part that holds it. */
interface Link {
  row: SheetRow;
  part: string;
  holder: string;
}

/** Takes away, over and over, the links whose `from` end no other link leads to. */
function peeled(links: Link[], from: "part" | "holder", to: "part" | "holder"): Link[] {
  const leaving = groupBy(links, (link) => link[from]);
  const arriving = new Map([...groupBy(links, (link) => link[to])].map(([end, some]) => [end, some.length]));
  const loose = new Set([...leaving.keys()].filter((end) => !arriving.has(end)));
  for (const end of loose) {
    for (const link of leaving.get(end) ?? []) {
      const left = (arriving.get(link[to]) ?? 0) - 1;
      arriving.set(link[to], left);
      if (left === 0) loose.add(link[to]);
    }
  }
  return links.filter((link) => !loose.has(link[from]));
}

/** Gives an assembly's parts to its rows, of which there is one for each place where it is used. */
function share(uses: SheetRow[], children: SheetRow[]): void {
  let nearest = 0;
  for (const child of children) {
    while ((uses[nearest + 1]?.row ?? Infinity) < child.row) nearest++;
    child.parent = uses[nearest]?.row;
  }
  // Spelled out under each use, the lists repeat their parts. Otherwise they are one list, in any order.
  const isRepeated = [...groupBy(children, partOf).values()].some(
    (same) => distinct(same.map(({ parent }) => parent)).length > 1,
  );
  if (!isRepeated) for (const child of children) child.parent = uses[0]?.row;
}

/** Finds the row that each `parentName` gives by its reference, else its name, else its id. */
export function placeByParent(rows: SheetRow[], column: Column): Problem[] {
  const [byReference, byName, byId] = (["reference", "name", "id"] as const).map((field) =>
    groupBy(
      rows.filter((row) => row[field]),
      (row) => fold(row[field] ?? ""),
    ),
  );
  const partsNamed = new Map([...(byName ?? [])].map(([name, some]) => [name, distinct(some.map(partOf)).length]));
  const errors: Problem[] = [];
  const refuse = (row: SheetRow, message: string) => {
    errors.push(
      problemAt({ row: row.row, column: labelOf(column), value: row.parentName ?? null }, "BAD_LEVEL", message),
    );
  };

  const links = rows.flatMap((row): Link | [] => {
    const key = fold(row.parentName ?? "");
    const referenced = byReference?.get(key);
    const [holder] = referenced ?? byName?.get(key) ?? byId?.get(key) ?? [];
    if (!holder) return [];
    if (referenced || (partsNamed.get(key) ?? 0) < 2) return { row, part: partOf(row), holder: partOf(holder) };
    refuse(row, "is the name of several parts. Give the parent's reference");
    return [];
  });
  const circular = new Set(peeled(peeled(links, "holder", "part"), "part", "holder"));
  for (const { row } of circular) refuse(row, "puts the part inside itself. Check the parents of these rows");

  const usesOf = groupBy(rows, partOf);
  const sound = links.filter((link) => !circular.has(link));
  for (const [holder, held] of groupBy(sound, (link) => link.holder))
    share(
      usesOf.get(holder) ?? [],
      held.map(({ row }) => row),
    );
  return errors;
}
