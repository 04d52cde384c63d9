import { type ReactNode, useLayoutEffect, useRef, useState } from "react";

export interface Column<Row> {
  header: string;
  cell(row: Row): ReactNode;
  kind?: "number" | "actions";
}

/** So that no table stays one on a phone. */
const FEWEST_COLUMNS = 5;

/** tables.css makes blocks of the rows under this many times the frame's font size. */
const NARROWEST_EM = 7;

/** The width that a table's content has been found to need, once it has overflowed. */
function useNeededWidth() {
  const table = useRef<HTMLTableElement>(null);
  const [needed, setNeeded] = useState(0);
  useLayoutEffect(() => {
    const [element, frame] = [table.current, table.current?.parentElement];
    if (!element || !frame) return;
    const observer = new ResizeObserver(
      () => element.offsetWidth > frame.offsetWidth && setNeeded(element.offsetWidth),
    );
    for (const box of [element, frame]) observer.observe(box);
    return () => observer.disconnect();
  }, []);
  return [table, needed] as const;
}

/** Where its columns have no room, each row becomes a block, and its cells take their headers with them. */
export function Table<Row>({
  rows,
  columns,
  keyOf,
}: {
  rows: Row[];
  columns: (Column<Row> | false)[];
  keyOf?: (row: Row) => string;
}) {
  const shown = columns.filter((column) => column !== false);
  const [table, needed] = useNeededWidth();
  const fontSize = `max(${Math.max(FEWEST_COLUMNS, shown.length)}rem, ${needed / NARROWEST_EM}px)`;
  return (
    <div className="tabled" style={{ fontSize }}>
      <table ref={table} className="table">
        <thead>
          <tr>
            {shown.map(({ header, kind }) => (
              <th key={header} className={kind}>
                <span className={kind === "actions" ? "unseen" : undefined}>{header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...rows.entries()].map(([place, row]) => (
            <tr key={keyOf?.(row) ?? place}>
              {shown.map(({ header, kind, cell }) => (
                <td key={header} className={kind} data-header={header}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
