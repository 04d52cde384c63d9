import type { Column, Table } from "./columns.js";
import { valuesOf } from "./numbers.js";

const isAbout = (a: number, b: number) => Math.abs(a - b) <= 0.0051 + Math.abs(b) * 0.001;

/** On how many sampled rows `count` times `each` gives `total`. None if it fails on over a fifth of them. */
export function rowsMultiplying({ grid, sampleRows }: Table, count: Column, each: Column, total: Column): number {
  if (count === each || each === total || count === total) return 0;
  let hits = 0;
  let misses = 0;
  for (const row of sampleRows) {
    const valuesIn = ({ index }: Column) => valuesOf(grid[row]?.[index]).filter((value) => value !== 0);
    // Times one, any two equal columns would pass.
    const counts = valuesIn(count).filter((value) => value !== 1);
    const products = counts.flatMap((times) => valuesIn(each).map((value) => times * value));
    const totals = valuesIn(total);
    if (products.length === 0 || totals.length === 0) continue;
    if (products.some((product) => totals.some((value) => isAbout(product, value)))) hits++;
    else if (++misses > hits + 5) return 0;
  }
  return hits >= misses * 4 ? hits : 0;
}
