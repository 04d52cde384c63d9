import Big from "big.js";
import { distinct } from "../../../core/lists.js";
import { BadCell } from "../../sheets/cells.js";
import type { Reading } from "../../sheets/fields.js";
import { type Cell, Formatted, isNumeric, textOf, Unreadable } from "../../sheets/grid.js";

type Mark = "." | ",";

const LONGEST_AMOUNT = 100;
const MONEY_BEFORE = /^(?:(?:us|ca|r)?\p{Sc}|(?:eur|euros?|usd|gbp|chf|cad|s?frs?)(?![a-z])\.?)\s?/iu;
const MONEY_AFTER = /(?:\p{Sc}|(?<![a-z])(?:us|ca|eur|euros?|usd|gbp|chf|cad|s?frs?\.?|ht|h\.t\.?))$/iu;
/** The Swiss and the Germans write a round amount as 12.- or 12,-. */
const NO_CENTS = /(?<=\d[.,])[-–—]{1,2}$/;
/** And fifty centimes as Fr. -.50. */
const NO_FRANCS = /(?<=^(?:s?fr\.?|chf) ?)[-–—]{1,2}(?=\.\d\d$)/i;
/** Accounts write minus three as (3) or 3-. */
const ACCOUNTING_MINUS = /^\((\d[\d.,]{0,20})\)$|^([\d.,]{0,20}\d)-$/;
const UNIT = /(?<=[-\d\s.,\p{Sc}])(?:\/ ?)?\p{L}{1,12}[23²³]?\.?$/u;

const MARKS: Mark[] = [".", ","];
const MARK_NAMED = { point: ".", comma: "," } as const;

/** A number, by its decimal mark. Thousands never start with a zero, and one number groups them all with one sign. */
const SPELLINGS: Record<Mark, RegExp> = {
  ".": /^[-+]?([1-9]\d{0,2}((,\d{3})+|(\s\d{3})+|(['’]\d{3})+)|\d*)(\.\d*)?(e[-+]?\d{1,2})?$/i,
  ",": /^[-+]?([1-9]\d{0,2}((\.\d{3})+|(\s\d{3})+|(['’]\d{3})+)|\d*)(,\d*)?(e[-+]?\d{1,2})?$/i,
};

function withoutMoneyAfter(text: string): string {
  const shorter = text.replace(MONEY_AFTER, "").trim();
  return shorter === text ? text : withoutMoneyAfter(shorter);
}

/** An amount's digits without its currency, and the unit after them, such as "kg" or "/m". */
export function partsOf(cell: string): { digits: string; unit?: string } {
  if (cell.length > LONGEST_AMOUNT) return { digits: "" };
  // In 12€50, the sign is the decimal mark. In "x2" and "2x", the letter only says that it is a count.
  const text = withoutMoneyAfter(
    cell
      .replace(/\s+/g, " ")
      .replace(/(?<=\d)€(?=\d\d$)/, ",")
      .replace(NO_FRANCS, "0")
      .replace(ACCOUNTING_MINUS, "-$1$2")
      .replace(/^[x×] ?|(?<=[\d ])[x×]$/i, "")
      .trim(),
  );
  const unit = UNIT.exec(text)?.[0];
  const amount = unit ? withoutMoneyAfter(text.slice(0, -unit.length).trim()) : text;
  const sign = /^[-−] ?/.exec(amount)?.[0] ?? "";
  const unsigned = amount.slice(sign.length).replace(MONEY_BEFORE, "").replace(MONEY_BEFORE, "");
  return { digits: (sign && "-") + unsigned.replace(NO_CENTS, "00"), unit };
}

function marksFitting(text: string): Mark[] {
  const hasDigitBeforeExponent = /^[^e]*\d/i.test(text);
  return hasDigitBeforeExponent ? MARKS.filter((mark) => SPELLINGS[mark].test(text)) : [];
}

export const currencyOf = (cell: Cell) =>
  typeof cell === "string" || cell instanceof Formatted ? /\p{Sc}/u.exec(textOf(cell))?.[0] : undefined;

export const looksLikeAmount = (cell: Cell | undefined) =>
  typeof cell === "string" ? marksFitting(partsOf(cell).digits).length > 0 : isNumeric(cell);

/** What a cell may be worth, as evidence about its row or its column. None for text, and two for 1,234. */
export function valuesOf(cell: Cell | undefined): number[] {
  if (typeof cell === "number") return [cell];
  if (cell instanceof Formatted) return [cell.value];
  if (typeof cell !== "string") return [];
  const { digits } = partsOf(cell);
  return distinct(marksFitting(digits).map((mark) => Number(withPoint(digits, mark))));
}

const withPoint = (digits: string, mark: Mark) =>
  digits.replace(mark === "." ? /[,\s'’]|^\+/g : /[.\s'’]|^\+/g, "").replace(",", ".");

export interface Amount {
  value: Big;
  unit?: string;
}

export const notANumber = () =>
  new BadCell("must be a number such as 27.83, with any unit in a column of its own", "NOT_A_NUMBER");

/** What the cells that can be read one way only say of the others. */
interface Clues {
  marks: Set<Mark>;
  /** The signs seen between thousands, as the comma is in 1,234.50. */
  grouping: Set<Mark>;
}

const otherThan = (mark: Mark): Mark => (mark === "." ? "," : ".");

function cluesIn(values: Cell[]): Clues {
  const clues: Clues = { marks: new Set(), grouping: new Set() };
  for (const cell of values) {
    const digits = typeof cell === "string" ? partsOf(cell).digits : "";
    const [mark, other] = marksFitting(digits);
    if (!mark || other) continue;
    clues.marks.add(mark);
    if (digits.includes(otherThan(mark))) clues.grouping.add(otherThan(mark));
  }
  return clues;
}

/** Reads the numbers of one column, whose other cells say what `1,234` means. `all` has every column of numbers. */
export function numberReader(
  values: Cell[],
  all: Cell[][],
  decimal: Reading["decimal"],
  onGuess: (text: string, mark: Mark) => void,
) {
  let own: Clues | undefined;
  let table: Clues | undefined;

  /** For digits with one sign, which three more digits follow. */
  function markByClues(text: string): Mark {
    const sign: Mark = text.includes(".") ? "." : ",";
    const other = otherThan(sign);
    own ??= cluesIn(values);
    table ??= cluesIn(all.flat());
    const guess = (mark: Mark) => {
      onGuess(text, mark);
      return mark;
    };
    // People who write commas also type the odd point, so a point is the weaker clue.
    if (own.marks.has(sign) && !own.marks.has(other)) return sign === "." && table.marks.has(",") ? guess(sign) : sign;
    if (own.grouping.has(sign) && !own.marks.has(sign)) return other;
    const groupsThousands = table.grouping.has(sign) || (sign === "," && own.marks.has("."));
    if (groupsThousands && !table.marks.has(sign)) return guess(other);
    if (sign === "." && !table.marks.has(",")) return guess(sign);
    const [whole, rest] = text.split(sign);
    throw new BadCell(
      `is ambiguous: it could be ${whole}.${rest} or ${whole}${rest}. Set \`decimal\` to comma or point`,
      "AMBIGUOUS_NUMBER",
    );
  }

  function markOf(text: string): Mark {
    const [first, second] = marksFitting(text);
    if (!first) throw notANumber();
    const readsBothWays = second !== undefined && /[.,]/.test(text);
    if (!readsBothWays) return first;
    return decimal ? MARK_NAMED[decimal] : markByClues(text);
  }

  return (cell: Cell): Amount => {
    if (cell instanceof Date) throw new BadCell("must be a number, and the spreadsheet made it a date", "DAMAGED_CELL");
    if (cell instanceof Unreadable) throw new BadCell(cell.problem, "DAMAGED_CELL");
    if (cell instanceof Formatted) {
      if (!cell.isAmount) throw new BadCell("must be a number, and the spreadsheet made it a time", "NOT_A_NUMBER");
      return { value: new Big(textOf(cell.value)) };
    }
    if (typeof cell === "number") return { value: new Big(textOf(cell)) };
    if (/^\d{1,30}([.,]\d\d?)?$/.test(cell)) return { value: new Big(cell.replace(",", ".")) };
    const { digits, unit } = partsOf(cell);
    return { value: new Big(withPoint(digits, markOf(digits))), unit };
  };
}
