import type { Box } from "../words.js";
import { isRow, type SplitLine } from "./bands.js";
import { middleX } from "./boxes.js";
import { gapsOf, type Line } from "./lines.js";
import { betweenNeighbours, shareOf } from "./series.js";
import { hasLeader, isBullet, isListMarker, isSectionNumber, isValue } from "./wording.js";

/** Justified lines end together too: so running words count only when they begin together. */
function linesUp(phrase: Line, other: Box, slack: number): boolean {
  if (Math.abs(phrase.left - other.left) <= slack) return true;
  const isRunning = phrase.words.length > 4 || /^\p{Ll}{4}/u.test(phrase.text);
  return (
    Math.abs(middleX(phrase) - middleX(other)) <= slack || (!isRunning && Math.abs(phrase.right - other.right) <= slack)
  );
}

/** A list, a table of contents or the labels of a form: they line up, but read best as lines. */
export function readsAsLines(band: SplitLine[]): boolean {
  const rows = band.filter(isRow);
  const texts = rows.map(({ phrases }) => phrases.map(({ text }) => text));
  const isItem = ([marker = "", text = "", ...rest]: string[]) =>
    rest.length === 0 ? isListMarker(marker) || (isSectionNumber(marker) && /^\p{L}{2}/u.test(text)) : isBullet(marker);
  const pages = texts.map((row) => Number(row.at(-1)));
  const isContents =
    rows.length > 2 &&
    texts.every((row) => row.length === 2 || (row.length === 3 && isSectionNumber(row[0] ?? ""))) &&
    texts.every((row) => /\p{L}{3}/u.test(row.at(-2) ?? "")) &&
    pages.every(Number.isInteger) &&
    betweenNeighbours(pages, (before, after) => after >= before).every(Boolean);
  return (
    isContents ||
    texts.every(isItem) ||
    shareOf(rows, ({ text }) => hasLeader(text)) > 0.5 ||
    texts.every(([label]) => /:(?: |$)/.test(label ?? ""))
  );
}

export function hasAlignedCells(band: SplitLine[]): boolean {
  const rows = band.filter(isRow);
  const isAligned = (row: SplitLine, index: number) => {
    const others = [...rows.slice(Math.max(0, index - 8), index), ...rows.slice(index + 1, index + 9)];
    const cells = others.flatMap(({ phrases }) => phrases);
    const slack = rows.length > 2 ? 0.4 * row.size : 0.25 * row.size;
    return shareOf(row.phrases.slice(1), (phrase) => cells.some((cell) => linesUp(phrase, cell, slack))) >= 0.5;
  };
  const [first, second] = rows;
  const isHeadedRow =
    rows.length === 2 &&
    first?.phrases.length === second?.phrases.length &&
    !!second?.phrases.slice(1).every(({ text }) => isValue(text));
  const isHeader = !!first && (isAligned(first, 0) || gapsOf(first.phrases).some((gap) => gap > 0.75 * first.size));
  return rows.length > 1 && isHeader && (isHeadedRow || shareOf(rows, isAligned) >= 0.5);
}
