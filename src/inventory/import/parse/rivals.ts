import { listed } from "../../../core/lists.js";
import { quote } from "../../../core/text.js";
import { isNumberField, type SheetField } from "../../sheets/fields.js";
import { isFilled, letterOf, textOf } from "../../sheets/grid.js";
import { BadFile } from "../../sheets/problems.js";
import { rowsMultiplying } from "./arithmetic.js";
import { type Column, columnsFor, isFree, isMostly, shown, type Table } from "./columns.js";
import { ACCESSORY_FIELDS, type Guess } from "./guessing.js";
import { keyOf, LOOSE } from "./headers.js";
import { looksLikeAmount } from "./numbers.js";
import { lotInHeader } from "./units.js";

const FOR =
  /\b(ht|h t|hor taxe|excl?|net|unitaire|unit|pu|p u|each|actuel|actuelle|current|physique|reel|new|nouveau)\b/;
const AGAINST =
  /\b(ttc|t t c|incl?|gross|brut|maxi?|total|ancien|ancienne|old|previous|precedent|initial|vente|sale|selling|reserved?|reservee|ordered|commandee?|theorique|10{2,3})\b/;
const MOST_COMPARED = 30;

/** The word that makes a header about another figure than its field. */
function wordAgainst({ column, field }: Guess): string | undefined {
  if (!["prix", "stock", "quantity"].includes(field)) return undefined;
  const word = lotInHeader(column.header) ? undefined : AGAINST.exec(keyOf(column.header))?.[0];
  return word === "total" && field === "stock" ? undefined : word;
}

const yearOf = ({ header }: Column) => Number(/(?<!\d)(19|20)\d\d(?!\d)/.exec(header)?.[0] ?? 0);

/** A way to tell rivals apart. Those with the highest score stay. */
interface Evidence {
  scoreOf(guess: Guess): number | boolean;
  why: string;
}

const figuresOf = ({ columns }: Table) =>
  columns.filter(({ values }) => values.length > 0 && isMostly(values, looksLikeAmount)).slice(0, MOST_COMPARED);

function columnsLike(table: Table, guesses: Guess[], ...fields: SheetField[]): Column[] {
  const guessed = guesses.filter(({ field }) => fields.includes(field)).map(({ column }) => column);
  return [...columnsFor(table, ...fields), ...guessed].slice(0, 4);
}

function evidenceOfFigures(table: Table, rivals: Guess[], guesses: Guess[]): Evidence[] {
  const counts = columnsLike(table, guesses, "quantity", "stock");
  const prices = columnsLike(table, guesses, "prix");
  const figures = figuresOf(table);
  const isLineTotal = ({ column, field }: Guess) =>
    field === "prix" && counts.some((count) => prices.some((each) => rowsMultiplying(table, count, each, column)));
  const givesTotal = ({ column, field }: Guess) =>
    figures.some((total) =>
      field === "prix"
        ? counts.some((count) => rowsMultiplying(table, count, column, total))
        : counts.includes(column) && prices.some((each) => rowsMultiplying(table, column, each, total)),
    );
  const areDated = rivals.every(({ column }) => yearOf(column));
  return [
    { scoreOf: (guess) => !isLineTotal(guess), why: "this one is a line's total: the quantity times that price" },
    { scoreOf: ({ column }) => !lotInHeader(column.header), why: "this one is for several units" },
    { scoreOf: (guess) => !wordAgainst(guess), why: "this one's header names another figure" },
    { scoreOf: ({ column }) => areDated && yearOf(column), why: "its year is the later" },
    { scoreOf: givesTotal, why: "the quantity times the price then gives the total" },
    {
      scoreOf: ({ column, rank, field }) => (rank < LOOSE || field === "prix") && FOR.test(keyOf(column.header)),
      why: "its header is the more exact",
    },
  ];
}

/** Where only the first will be read, a cell that the other alone fills would be lost. */
function disagree({ grid }: Table, { column: first, rank }: Guess, other: Column): boolean {
  return other.rows.some((row) => {
    const cell = grid[row]?.[first.index];
    return (rank > 0 || isFilled(cell)) && textOf(cell) !== textOf(grid[row]?.[other.index]);
  });
}

/** Of columns that nothing tells apart. Only headers that say just the same thing share a field. */
function settleTie(table: Table, first: Guess, others: Guess[]): Guess[] {
  const { field, column, rank } = first;
  const tied = [first, ...others];
  const differ = others.some((other) => disagree(table, first, other.column));
  const names = listed(tied.map((guess) => `${letterOf(guess.column.index)} ${quote(guess.column.header)}`));
  if (differ && isNumberField(field)) {
    if (!ACCESSORY_FIELDS.includes(field))
      throw new BadFile(
        "WHICH_COLUMN",
        `several columns could be the ${field}: ${names}. Choose one with \`map\`, as in $${letterOf(column.index)}=${field}`,
      );
    for (const guess of tied) guess.column.whyLeftOut = `Several columns could be the ${field}.`;
    return [];
  }
  if (rank > 0) {
    for (const other of others)
      other.column.whyLeftOut = `Column ${shown(column)} is read as the ${field} instead, since it comes first.`;
    return [first];
  }
  if (differ)
    table.warn(
      `Columns ${names} could each be the ${field}, and the first that is filled is read. \`map\` chooses one.`,
    );
  return tied;
}

/** A price that is the quantity times a column of no known header is a line's total, and that column is the price. */
function unitPriceBehind(table: Table, { column }: Guess, guesses: Guess[]): Guess | undefined {
  if (FOR.test(keyOf(column.header))) return undefined;
  const counts = columnsLike(table, guesses, "quantity", "stock");
  const unknown = figuresOf(table).filter((other) => isFree(other) && !guesses.some((guess) => guess.column === other));
  const each = unknown.find((other) => counts.some((count) => rowsMultiplying(table, count, other, column) > 1));
  if (!each) return undefined;
  column.whyLeftOut = `Column ${shown(each)} is read as the prix instead, since this one is a line's total: the quantity times that price.`;
  return { column: each, field: "prix", rank: 0 };
}

function soleWinner(table: Table, guess: Guess, guesses: Guess[]): Guess {
  const { column, field, rank } = guess;
  const unitPrice = field === "prix" ? unitPriceBehind(table, guess, guesses) : undefined;
  if (unitPrice) return unitPrice;
  const word = wordAgainst(guess);
  const isHidden = table.layout.hiddenColumns.has(column.index);
  const isUnusual = rank === LOOSE && ["prix", "stock", "quantity"].includes(field) && !FOR.test(keyOf(column.header));
  const doubt = word
    ? `its header says ${quote(word)}`
    : isHidden
      ? "it is hidden"
      : isUnusual && "its header is not a usual one";
  if (doubt) table.warn(`Column ${shown(column)} is read as the ${field}, though ${doubt}. \`map\` can leave it out.`);
  return guess;
}

/** Of the columns that seem to hold one field, those that get it. The others are told why they do not. */
export function winnersAmong(table: Table, all: Guess[], guesses: Guess[]): Guess[] {
  const field = all[0]?.field ?? "name";
  if (field === "otherFields" || field === "place") return all;
  let rivals = all.filter(({ column }) => column.values.length > 0);
  if (rivals.length === 0) return all.toSorted((a, b) => a.rank - b.rank).slice(0, 1);
  if (table.isExport && rivals.length === 1) return rivals;

  const evidence: Evidence[] = [
    { scoreOf: ({ column }) => !table.layout.hiddenColumns.has(column.index), why: "this one is hidden" },
    ...(isNumberField(field) && rivals.length > 1 ? evidenceOfFigures(table, rivals, guesses) : []),
    { scoreOf: ({ rank }) => -rank, why: "its header is the more usual" },
  ];
  const losers = new Map<Column, string>();
  for (const { scoreOf, why } of evidence) {
    if (rivals.length === 1) break;
    const scores = rivals.map((guess) => Number(scoreOf(guess)));
    const best = Math.max(...scores);
    for (const [index, { column }] of rivals.entries()) if (scores[index] !== best) losers.set(column, why);
    rivals = rivals.filter(({ column }) => !losers.has(column));
  }
  const [first, ...others] = rivals;
  if (!first) return [];
  const winners = others.length > 0 ? settleTie(table, first, others) : [soleWinner(table, first, guesses)];
  const [winner] = winners;
  for (const [column, why] of losers)
    column.whyLeftOut = winner && `Column ${shown(winner.column)} is read as the ${field} instead, since ${why}.`;
  return winners;
}
