import { boxAround, middleY, widthOf } from "./boxes.js";
import { isTable, type Line, phrasesOf, type Rules, rulesBetween, wraps } from "./lines.js";
import { betweenNeighbours, median, shareOf } from "./series.js";
import { hasLeader, isListMarker, startsInLowerCase } from "./wording.js";

/** What one side of a gutter looks like. */
function sideOf(all: Line[], rules: Rules) {
  const lines = all.filter((line) => !isTable(line));
  const width = widthOf(boxAround(all));
  const size = median(lines.map((line) => line.size));
  const isUnbroken = (line: Line) => phrasesOf(line, rules).filter(({ text }) => !isListMarker(text)).length === 1;
  const runsOn = betweenNeighbours(
    lines,
    (line, next) => next.top - line.bottom < line.size && wraps(line, next, 0.93 * width),
  );
  const full = lines.filter((line, index) => runsOn[index] && line.words.length >= 3 && isUnbroken(line));
  return {
    lines,
    width,
    isWide: width > 9 * size,
    flows: full.length >= Math.max(1, 0.4 * (lines.length - 1)) && width > 8 * size,
    fullLines: full.length,
    wordsPerLine: median(full.map(({ words }) => words.length)),
    /** The lines, after the first, on which something new begins. */
    starts: lines.slice(1).filter((line, index) => {
      const hasEnded = !runsOn[index] || /[.!?]$/.test(lines[index]?.text ?? "") || /^\p{Lu}\p{Ll}/u.test(line.text);
      return hasEnded && !startsInLowerCase(line.text);
    }),
    opensShort: lines.slice(0, 1).every((line) => line.words.length <= 4 && widthOf(line) < 0.75 * width),
    isList:
      shareOf(
        lines,
        ({ words, text }) => (words.length > 1 && isListMarker(words[0]?.text ?? "")) || hasLeader(text),
      ) >= 0.5,
  };
}

const areLevel = (a?: Line, b?: Line) => !!a && !!b && Math.abs(middleY(a) - middleY(b)) < 0.4 * a.size;

/** The running text of a column that also holds a table of its own, with labels at its margin. */
function proseAroundTable(lines: Line[], rules: Rules): Line[] | undefined {
  const isRow = (line: Line) => phrasesOf(line, rules).filter(({ text }) => !isListMarker(text)).length > 1;
  const [rows, prose] = [lines.filter(isRow), lines.filter((line) => !isRow(line))];
  const margin = boxAround(prose).left;
  const hasLabel = ({ left, size, words }: Line) => left < margin + 2 * size && /\p{L}/u.test(words[0]?.text ?? "");
  if (rows.length < 2 || shareOf(rows, hasLabel) < 0.5) return;
  const { fullLines, wordsPerLine } = sideOf(prose, rules);
  return fullLines >= 2 && wordsPerLine >= 5 ? prose : undefined;
}

function areRuledAcross(left: Line[], right: Line[], rules: Rules): boolean {
  const crossing = betweenNeighbours(left, (above, below) =>
    rulesBetween(above, below, rules).some((rule) => rule.right > (right[0]?.left ?? 0) + above.size),
  );
  return crossing.filter(Boolean).length > 1;
}

/** Whether what is on either side of a gutter is read down, as columns, and not across, as the rows of a table. */
export function areColumnsOfText(leftLines: Line[], rightLines: Line[], rules: Rules): boolean {
  if (leftLines.length === 0 || rightLines.length === 0) return false;
  const [left, right] = [sideOf(leftLines, rules), sideOf(rightLines, rules)];
  if (!left.isWide || !right.isWide) return left.isList && right.isList && left.lines.length > 2;
  if (left.isList && right.isList) return true;
  if (areRuledAcross(left.lines, rightLines, rules)) return false;
  if (proseAroundTable(left.lines, rules) && proseAroundTable(right.lines, rules)) return true;
  const shared = left.starts.filter((start) => right.starts.some((other) => areLevel(start, other))).length;
  const isInStep = shared > 0 && shared >= 0.7 * left.starts.length && shared >= 0.35 * right.starts.length;
  const hasHeader = left.opensShort && right.opensShort && areLevel(left.lines[0], right.lines[0]);
  if (left.flows && right.flows) {
    const isAlike = Math.max(left.width, right.width) < 1.5 * Math.min(left.width, right.width);
    const linesPerRow = Math.max(left.lines.length, right.lines.length) / (shared + 1);
    const hasLongLines = isAlike && Math.min(left.wordsPerLine, right.wordsPerLine) >= 5;
    if (!isInStep) return isAlike || Math.min(left.fullLines, right.fullLines) >= 3;
    if (hasHeader) return linesPerRow > 5;
    return linesPerRow < 1.2 ? hasLongLines : shared < 3 || linesPerRow > 4;
  }
  const isRunningText = (side: typeof left) =>
    side.flows && side.fullLines >= 4 && side.wordsPerLine >= 5 && side.starts.length < 0.5 * side.lines.length;
  return !isInStep && !hasHeader && (isRunningText(left) || isRunningText(right));
}
