// Finds lines of letters at any angle, among the ink that the level reading left.
import type { Box } from "../extraction/words.js";
import { type Blob, sizeOf } from "./blobs.js";
import { boxAround, grown, middleX, middleY, quantile } from "./boxes.js";
import { Neighbours } from "./neighbours.js";

export interface StrayLine extends Box {
  letters: Blob[];
  /** Clockwise from level. */
  degrees: number;
  letter: number;
}

const FEWEST_LETTERS = 4;

/** Blobs of like size that are about a letter apart. */
function clustersOf(blobs: Blob[]): Blob[][] {
  const index = new Neighbours<Blob>();
  for (const blob of blobs) index.add(blob, blob);
  const waiting = new Set(blobs);
  const clusters: Blob[][] = [];
  for (const first of waiting) {
    const cluster = [first];
    waiting.delete(first);
    for (const blob of cluster)
      for (const other of index.near(grown(blob, 2 * sizeOf(blob)))) {
        const [small, large] = [Math.min(sizeOf(blob), sizeOf(other)), Math.max(sizeOf(blob), sizeOf(other))];
        const distance = Math.hypot(middleX(other) - middleX(blob), middleY(other) - middleY(blob));
        if (large < 1.8 * small && distance < 2.2 * small && waiting.delete(other)) cluster.push(other);
      }
    clusters.push(cluster);
  }
  return clusters;
}

/** The direction along which most pairs of neighbours lie, which holds for a stamp of several lines too. */
function directionOf(letters: Blob[], letter: number) {
  const bunching = (degrees: number) => {
    const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
    const across = letters.map((blob) => middleY(blob) * cos - middleX(blob) * sin);
    const nearness = (a: number, b: number) => Math.max(0, 1 - Math.abs(a - b) / (0.4 * letter));
    return across.reduce((sum, a) => sum + across.reduce((inLine, b) => inLine + nearness(a, b), 0), 0);
  };
  const scores = Array.from({ length: 180 }, (_, at) => bunching(at - 90));
  const best = Math.max(...scores);
  return { degrees: scores.indexOf(best) - 90, inLine: best / letters.length };
}

/** A row of terminals, holes or hatching repeats one shape. */
function isVaried(letters: Blob[]): boolean {
  const areas = letters.map(({ area }) => area);
  return quantile(areas, 0.9) > 1.15 * quantile(areas, 0.1);
}

/** The largest come first. `smallest` is the size of the least letter that is looked for. */
export function strayLinesOf(blobs: Blob[], smallest: number): StrayLine[] {
  return clustersOf(blobs.filter((blob) => sizeOf(blob) >= smallest))
    .filter((letters) => letters.length >= FEWEST_LETTERS && letters.length <= 120 && isVaried(letters))
    .flatMap((letters) => {
      const letter = quantile(letters.map(sizeOf), 0.5);
      const { degrees, inLine } = directionOf(letters, letter);
      const isInLines = inLine >= Math.max(0.7 * FEWEST_LETTERS, Math.min(7, 0.4 * letters.length));
      return isInLines ? [{ ...boxAround(letters), letters, degrees, letter }] : [];
    })
    .sort((a, b) => b.letter * b.letters.length - a.letter * a.letters.length);
}
