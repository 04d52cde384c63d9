import type { Line } from "./lines.js";
import { isTable } from "./lines.js";
import { betweenNeighbours, runsOf } from "./series.js";
import { joinLines, startsInLowerCase } from "./wording.js";

export function paragraphsOf(lines: Line[]): string[] {
  const gaps = betweenNeighbours(lines, (above, below) => (below.top - above.bottom) / below.size);
  const usualGap = Math.max(0.1, Math.min(1, gaps.sort((a, b) => a - b)[Math.floor(gaps.length / 3)] ?? 0));
  const paragraphs = runsOf(lines, (line, above) => {
    if (isTable(line) || isTable(above)) return true;
    const [smaller, larger] = [Math.min(line.size, above.size), Math.max(line.size, above.size)];
    const leeway = startsInLowerCase(line.text) ? 0.7 : 0.35;
    return larger > 1.3 * smaller || (line.top - above.bottom) / smaller > usualGap + leeway;
  });
  return paragraphs.map((paragraph) =>
    joinLines(
      // Dots that lead to a page number say nothing, and there can be a hundred.
      paragraph.map(({ text }) => text.replace(/(?:\. ?){5,400}/g, "... ").trim()),
      "\n",
    ),
  );
}
