import { type Area, type Cell, isFilled, textOf } from "../../sheets/grid.js";
import { columnsFor, isMostly, type Table } from "./columns.js";
import { mentionsTotal } from "./totals.js";

const isInCapitals = (cell: Cell) => /\p{Lu}{3}/u.test(textOf(cell)) && !/[\p{Ll}\d]/u.test(textOf(cell));
const hasDigit = (cell: Cell) => /\d/.test(textOf(cell));

const FOOTER =
  /^(page \d{1,4}( ?(\/|of|sur) ?\d{1,4})?$|(imprim|[ée]dit|g[ée]n[ée]r|export)[ée] (le|par) |(printed|generated|exported) (on|by|at)[ :]|(fin du rapport|end of report)$|\d{1,6} (lignes|rows|records|articles|enregistrements)$|(nombre|nb|number) (d'|d’|de |of )(lignes|rows|records|items|articles|enregistrements|r[ée]f[ée]rences) ?: ?\d{0,6}$)/i;

export const isFooter = (label: string) => FOOTER.test(label);

export const isMarkedAsTitle = (label: string) => label.endsWith(":") || /^(# |[-=*]{2})/.test(label);

/**
 * The rows of one cell that head the rows under them. A record may well have nothing but a name, so it takes a merged
 * cell or two signs. `lone` has all the rows of one cell, and `wide` the others.
 */
export function headingsAmong(table: Table, { top }: Area, lone: number[], wide: number[]): Set<number> {
  if (lone.length === 0 || wide.length === 0) return new Set();
  const { grid, layout, columns } = table;
  const isWide = new Set(wide);
  const isLone = new Set(lone);
  const followsGap = (row: number) => row - 1 > top && !isWide.has(row - 1) && !isLone.has(row - 1);
  const precedesData = (row: number) => isWide.has(row + 1) || (isWide.has(row + 2) && !isLone.has(row + 1));
  const bannerRows = new Map(layout.merged.filter((area) => area.top === area.bottom).map((area) => [area.top, area]));

  const [reference] = columnsFor(table, "reference");
  const isRecord = (row: number) => !grid[row]?.some((cell) => mentionsTotal(cell) || isFooter(textOf(cell)));
  const othersHaveReferences =
    reference !== undefined && wide.every((row) => isFilled(grid[row]?.[reference.index]) || !isRecord(row));
  const cutsIntoSections = lone.length > 1 && (lone[0] ?? 0) < (wide[0] ?? 0) && lone.every(precedesData);
  const gapsAreRare = wide.filter(followsGap).length * 2 < wide.length;
  const styles = new Map(
    columns.map((column) => {
      const others = table.sampleRows
        .flatMap((row) => (isWide.has(row) && isRecord(row) ? (grid[row]?.[column.index] ?? []) : []))
        .filter(isFilled);
      return [
        column,
        { inCapitals: isMostly(others, isInCapitals), hasDigits: others.length > 0 && others.every(hasDigit) },
      ];
    }),
  );

  function isHeading(row: number): boolean {
    const column = columns.find(({ index }) => isFilled(grid[row]?.[index]));
    const cell = column && grid[row]?.[column.index];
    if (!column || typeof cell !== "string") return false;
    const banner = bannerRows.get(row);
    const covered = columns.filter(
      ({ index, header }) => header && banner && index >= banner.left && index <= banner.right,
    );
    if (covered.length > 1) return true;
    if (!precedesData(row)) return false;
    const style = styles.get(column);
    const isNoCode = !column.fields.includes("name") && style?.hasDigits && !hasDigit(cell);
    const standsOut = isNoCode || (isInCapitals(cell) && !style?.inCapitals);
    const lacksReference = othersHaveReferences && (column !== reference || !hasDigit(cell));
    return [standsOut, lacksReference, cutsIntoSections, gapsAreRare && followsGap(row)].filter(Boolean).length > 1;
  }
  return new Set(lone.filter(isHeading));
}
