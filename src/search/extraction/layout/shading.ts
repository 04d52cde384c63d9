// A schedule may say that a task is due only by shading its cell.
import type { Box, Word } from "../words.js";
import { BoxIndex } from "./box-index.js";
import { areaOf, grown, heightOf, holdsMiddle, intersection, middleY, overlapX, widthOf } from "./boxes.js";
import { areAlike, type Colour, colourName, WHITE } from "./colours.js";
import type { Fill } from "./sheet.js";

interface PlacedCell extends Box {
  text: string;
}

function colourUnder(box: Box, fills: BoxIndex<Fill>): Colour {
  const under = fills.touching(box).filter((fill) => areaOf(intersection(fill, box)) > 0.6 * areaOf(box));
  return under.sort((a, b) => b.order - a.order)[0]?.colour ?? WHITE;
}

/** Several shades mean several things, and go by their colours, or else by numbers. */
function shadeNames(colours: Colour[]): string[] {
  const shades: Colour[] = [];
  const own = colours.map((colour) => {
    const known = shades.findIndex((shade) => areAlike(shade, colour));
    return known >= 0 ? known : shades.push(colour) - 1;
  });
  const names = shades.map(colourName);
  const areDistinct = new Set(names).size === names.length;
  return own.map((shade) => (shades.length === 1 ? "[shaded]" : `[shaded ${areDistinct ? names[shade] : shade + 1}]`));
}

/** Writes in each empty cell whose fill is not simply that of its row or of its column. */
export function markShadedCells(table: PlacedCell[][], fills: BoxIndex<Fill>): void {
  const colours = new Map(table.flat().map((cell) => [cell, colourUnder(cell, fills)]));
  const colourOf = (cell: PlacedCell) => colours.get(cell) ?? WHITE;
  const shaded = table.slice(1).flatMap((row) =>
    row.filter((cell, x) => {
      if (x === 0 || cell.text !== "" || areAlike(colourOf(cell), WHITE)) return false;
      const isAlike = (other: PlacedCell) => areAlike(colourOf(other), colourOf(cell));
      // A label or a heading may have a fill of its own beside a stripe, which then runs under values too.
      const isStripe = (cells: PlacedCell[]) =>
        cells.slice(1).every(isAlike) && cells.some((other) => other.text !== "" && isAlike(other));
      return !isStripe(row) && !isStripe(table.flatMap((other) => other[x] ?? []));
    }),
  );
  const names = shadeNames(shaded.map(colourOf));
  for (const [index, cell] of shaded.entries()) cell.text = names[index] ?? "";
}

/** With no grid, a shaded cell is a bare patch that has a label to its left and a heading above. */
export function shadedPatches(fills: Fill[], words: Word[], grids: Box[]): Word[] {
  const candidates = fills.filter(
    (fill) =>
      heightOf(fill) > 8 &&
      heightOf(fill) < 40 &&
      widthOf(fill) > 8 &&
      !areAlike(fill.colour, WHITE) &&
      !grids.some((grid) => holdsMiddle(grid, fill)),
  );
  if (candidates.length === 0) return [];
  const [written, painted] = [new BoxIndex(words), new BoxIndex(fills)];
  const patches = candidates.flatMap((fill) => {
    if (written.touching(grown(fill, -1)).length > 0 || colourUnder(fill, painted) !== fill.colour) return [];
    const level = written.touching({ left: -Infinity, right: Infinity, top: middleY(fill), bottom: middleY(fill) });
    const label = level.find(({ right }) => right < fill.left);
    if (!label || level.some((word) => areAlike(colourUnder(word, painted), fill.colour))) return [];
    const above = written
      .touching({ ...fill, top: -Infinity, bottom: fill.top })
      .filter((word) => overlapX(word, fill) > 0.9 * widthOf(word));
    if (above.length === 0) return [];
    const { left, right } = grown(fill, -Math.min(6, widthOf(fill) / 4));
    return { left, right, top: label.top, bottom: label.bottom, colour: fill.colour };
  });
  const names = shadeNames(patches.map(({ colour }) => colour));
  return patches.map(({ colour: _, ...box }, index) => ({ ...box, text: names[index] ?? "", apart: true }));
}
