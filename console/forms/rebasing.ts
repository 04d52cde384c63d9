// Puts one person's edits on top of another's, once the server has refused to let the first replace the second.
import type { Values } from "../api/client";
import { changedArguments, type Field, rowsIn } from "./fields";

interface Versions<Value> {
  opened: Value;
  mine: Value;
  theirs: Value;
}

function rebasedRows({ fields }: NonNullable<Field["rows"]>, { opened, mine, theirs }: Versions<Values[]>): Values[] {
  const sameIn = (rows: Values[], { key }: Values) => rows.find((row) => key !== undefined && row.key === key);
  const kept = theirs.flatMap((row) => {
    const [was, own] = [sameIn(opened, row), sameIn(mine, row)];
    if (!was) return [row];
    return own ? [rebased(fields(own), { opened: was, mine: own, theirs: row })] : [];
  });
  const isMyWork = (row: Values) => {
    const was = sameIn(opened, row);
    return !was || Object.keys(changedArguments(fields(row), was, row)).length > 0;
  };
  return [...kept, ...mine.filter((row) => !sameIn(theirs, row) && isMyWork(row))];
}

/** Their values, but for the fields that I changed. A list keeps the rows that each side added, changed or removed. */
export function rebased(fields: Field[], { opened, mine, theirs }: Versions<Values>): Values {
  const changed = changedArguments(fields, opened, mine);
  const own = fields
    .filter(({ name }) => name in changed)
    .map(({ name, rows }) => {
      const lists = () => ({ opened: rowsIn(opened[name]), mine: rowsIn(mine[name]), theirs: rowsIn(theirs[name]) });
      return [name, rows ? rebasedRows(rows, lists()) : mine[name]];
    });
  return { ...theirs, ...Object.fromEntries(own) };
}
