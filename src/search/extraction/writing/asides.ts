import { distinct, listed } from "../../../core/lists.js";

interface Aside {
  /** What stands in the text, at its place. */
  shown: string;
  note?: string;
  problem?: string;
}

// A mark is its aside's number, in code points that Unicode keeps for a program's own use.
const MARK = /([\ufdd0-\ufddf]{1,8})\ufde0/g;
const FIRST_DIGIT = 0xfdd0;

export const withoutMarks = (text: string) => text.replace(/[\ufdd0-\ufde0]/g, "");

/** Notes and problems belong on the page of their place, which is known last. Until then, a mark holds that place. */
export class Asides {
  /** The number of each colour that marks cells, which is the same in all the tables of a file. */
  readonly shades = new Map<string, number>();
  readonly #all: Aside[] = [];
  readonly #problemMarks = new Map<string, string>();
  #tables = 0;

  #mark(aside: Aside): string {
    const digits = [...(this.#all.push(aside) - 1).toString(16)];
    return `${String.fromCharCode(...digits.map((digit) => FIRST_DIGIT + Number.parseInt(digit, 16)))}\ufde0`;
  }

  #at(digits: string): Aside | undefined {
    return this.#all[[...digits].reduce((sum, digit) => sum * 16 + digit.charCodeAt(0) - FIRST_DIGIT, 0)];
  }

  /** `name` is such as "note 1". */
  note(name: string, text: string): string {
    return this.#mark({ shown: `[${name}]`, note: `[${name}] ${text}` });
  }

  /** `what` is such as "chart". It is named in the text too, or a cell that holds only it would look empty. */
  unread(what: string): string {
    const problem = `${/^[aeiou]/.test(what) ? "An" : "A"} ${what} was not read.`;
    return this.problem(problem, `[${what}: not read]`);
  }

  problem(problem: string, shown = ""): string {
    const mark = this.#problemMarks.get(problem) ?? this.#mark({ shown, problem });
    this.#problemMarks.set(problem, mark);
    return mark;
  }

  get hasNotes(): boolean {
    return this.#all.some(({ note }) => note);
  }

  nextTableName(): string {
    return `[inner table ${++this.#tables}]`;
  }

  #within(text: string): Aside[] {
    return distinct(Array.from(text.matchAll(MARK), ([, digits = ""]) => this.#at(digits)));
  }

  /** The text as it is read, with the notes that it cites under it. */
  resolve(marked: string): { text: string; problems: string[] } {
    const found = new Set(this.#within(marked));
    for (const { note } of found) for (const inner of this.#within(note ?? "")) found.add(inner);
    const whole = [marked, ...distinct([...found].map(({ note }) => note))].join("\n\n");
    return {
      text: withoutMarks(whole.replace(MARK, (_, digits: string) => this.#at(digits)?.shown ?? "")),
      problems: distinct([...found].map(({ problem }) => problem)),
    };
  }
}

export const inOneProblem = (problems: string[]) => listed(distinct(problems), undefined, " ");
