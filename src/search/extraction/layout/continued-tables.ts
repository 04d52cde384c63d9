import { isValue } from "./wording.js";

const isTable = (block = "") => block.startsWith("| ") && block.includes("\n|---|");
const cellsOf = (row: string) => row.slice(2, -2).split(" | ");
const holdsValues = (row: string) => cellsOf(row).slice(1).some(isValue);
const withoutNumbers = (block = "") => block.replace(/\d/g, "");

/** A table that runs over from the page before, and does not repeat its header, is given it. */
export function withHeaderCarried(text: string, pageBefore: string): string {
  const [blocks, before] = [text.split("\n\n"), pageBefore.split("\n\n")];
  const hasRunningHeader = !isTable(blocks[0]) && withoutNumbers(blocks[0]) === withoutNumbers(before[0]);
  const last = before.at(-1) ?? "";
  const hasFooter = !isTable(last) && !last.includes("\n");
  const [start, end] = [blocks[Number(hasRunningHeader)] ?? "", before.at(hasFooter ? -2 : -1) ?? ""];
  if (!isTable(start) || !isTable(end)) return text;
  const [header = "", rule] = end.split("\n");
  const [firstRow = "", ownRule, ...rows] = start.split("\n");
  // Two columns are as likely a list of names and values, which has no header.
  const isContinued = rule === ownRule && cellsOf(header).length > 2 && !holdsValues(header) && holdsValues(firstRow);
  // A blank corner is the sign of a header whose headings are numbers.
  if (!isContinued || cellsOf(firstRow)[0] === "") return text;
  return blocks.with(Number(hasRunningHeader), [header, rule, firstRow, ...rows].join("\n")).join("\n\n");
}
