import Big from "big.js";
import { BadCell } from "../../sheets/cells.js";
import type { Reading } from "../../sheets/fields.js";
import { type Cell, Formatted, textOf, Unreadable } from "../../sheets/grid.js";

type Mark = "." | ",";

const MONEY = /\p{Sc}|(?<![a-z])(us|ca|eur|euros?|usd|gbp|chf|cad|ht)(?![a-z])/giu;
const COUNT = /^[x×]\s*|(x|×|u|un|ea|each|pcs?|pces?|pi[eè]ces?|units?|unités?)\.?$/gi;

const MARKS: Mark[] = [".", ","];
const MARK_NAMED = { point: ".", comma: "," } as const;

/** A number, by its decimal mark. Thousands never start with a zero, and one number groups them all with one sign. */
const SPELLINGS: Record<Mark, RegExp> = {
  ".": /^[-+]?([1-9]\d{0,2}((,\d{3})+|(\s\d{3})+|(['’]\d{3})+)|\d*)(\.\d*)?(e[-+]?\d{1,2})?$/i,
  ",": /^[-+]?([1-9]\d{0,2}((\.\d{3})+|(\s\d{3})+|(['’]\d{3})+)|\d*)(,\d*)?(e[-+]?\d{1,2})?$/i,
};

/** Without its currency or its "pcs". In 12€50, the sign is the decimal mark. */
const bare = (text: string) =>
  text
    .slice(0, 100)
    .replace(/(?<=\d)€(?=\d\d$)/, ",")
    .replace(MONEY, " ")
    .replace(COUNT, "")
    .replace(/^\s*[-−]\s*/, "-")
    .trim();

function marksFitting(text: string): Mark[] {
  const hasDigitBeforeExponent = /^[^e]*\d/i.test(text);
  return hasDigitBeforeExponent ? MARKS.filter((mark) => SPELLINGS[mark].test(text)) : [];
}

export const currencyOf = (cell: Cell) => (typeof cell === "string" ? /\p{Sc}/u.exec(cell)?.[0] : undefined);

/** The decimal marks that these cells surely use. */
const marksIn = (values: Cell[]) =>
  new Set(
    values.flatMap((cell) => {
      const marks = typeof cell === "string" ? marksFitting(bare(cell)) : [];
      return marks.length === 1 ? marks : [];
    }),
  );

/** Reads the numbers of one column, whose other cells say what `1,234` means. `all` has every column of numbers. */
export function numberReader(
  values: Cell[],
  all: Cell[][],
  decimal: Reading["decimal"],
  onGuess: (text: string) => void,
) {
  let clues: Set<Mark> | undefined;
  let hasCommas: boolean | undefined;
  const columnMark = () => {
    clues ??= marksIn(values);
    return clues.size === 1 ? [...clues][0] : undefined;
  };

  function markOf(text: string): Mark {
    const [first, second] = marksFitting(text);
    if (!first) throw new BadCell("must be a number such as 27.83, with any unit in a column of its own");
    const readsBothWays = second !== undefined && /[.,]/.test(text);
    if (!readsBothWays) return first;
    if (decimal) return MARK_NAMED[decimal];
    const mark = columnMark();
    // People who write commas also type the odd point, and seldom for thousands.
    if (mark && (mark === "." || text.includes(","))) return mark;
    hasCommas ??= all.some((column) => marksIn(column).has(","));
    if (text.includes(".") && !hasCommas) {
      onGuess(text);
      return ".";
    }
    const [whole, rest] = text.split(/[.,]/);
    throw new BadCell(
      `is ambiguous: it could be ${whole}.${rest} or ${whole}${rest}. Settle it with --decimal comma or --decimal point`,
    );
  }

  return (cell: Cell): Big => {
    if (cell instanceof Date) throw new BadCell("must be a number, and the spreadsheet made it a date");
    if (cell instanceof Unreadable) throw new BadCell(cell.problem, "DAMAGED_CELL");
    if (cell instanceof Formatted) {
      if (!cell.isAmount) throw new BadCell("must be a number, and the spreadsheet made it a time", "NOT_A_NUMBER");
      return new Big(textOf(cell.value));
    }
    if (typeof cell === "number" || /^\d{1,30}(\.\d\d?)?$/.test(cell)) return new Big(textOf(cell));
    const text = bare(cell);
    const grouping = markOf(text) === "." ? /[,\s'’]|^\+/g : /[.\s'’]|^\+/g;
    return new Big(text.replace(grouping, "").replace(",", "."));
  };
}
