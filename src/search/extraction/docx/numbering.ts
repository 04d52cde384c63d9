import { visibleText } from "../../../core/text.js";
import { childOf, childrenOf, type Element, numberOf, settingOf, switchOf } from "../office/xml.js";
import { inRepeatedLetters, inRoman } from "../writing/list-numbers.js";
import { drawnAs } from "../writing/symbol-fonts.js";
import type { Styles } from "./styles.js";

const LEVELS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
/** In twentieths of a point. */
const INDENT_STEP = 360;
const LONGEST_LABEL = 100;

const FORMATS = new Map<string | undefined, (number: number) => string>([
  ["lowerLetter", inRepeatedLetters],
  ["upperLetter", (number) => inRepeatedLetters(number).toUpperCase()],
  ["lowerRoman", inRoman],
  ["upperRoman", (number) => inRoman(number).toUpperCase()],
  ["decimalZero", (number) => String(number).padStart(2, "0")],
  [
    "decimalEnclosedCircle",
    (number) => (number >= 1 && number <= 20 ? String.fromCharCode(0x245f + number) : String(number)),
  ],
  ["none", () => ""],
  ["bullet", () => ""],
]);

/** Formats that spell a number out, or that are of another script, give its digits. */
export const inFormat = (number: number, format: string | undefined) => (FORMATS.get(format) ?? String)(number);

interface List {
  levels: (Element | undefined)[];
  /** The last number at each level. Lists of one definition count on from each other. */
  counts: (number | undefined)[];
  /** Where this list starts again, until it first does. */
  restarts: (number | undefined)[];
  starts: number[];
  /** How many steps it is indented by. Word's own styles nest a list by making it another one, further in. */
  steps: number;
}

const atLevel = (elements: Element[], level: number) =>
  elements.find(({ attributes }) => Number(attributes.ilvl) === level);

/** A tick or a box says something, and any other bullet does not. */
function bulletOf(level: Element | undefined): string {
  const font = childOf(childOf(level, "w:rPr"), "w:rFonts")?.attributes.ascii;
  const sign = drawnAs(settingOf(level, "w:lvlText")?.[0] ?? "", font) ?? "";
  return /[☐☑☒✓✔✗✘⚠]/.test(sign) ? `- ${sign}` : "-";
}

export class Numbering {
  readonly #lists = new Map<string | undefined, List>();

  constructor(root: Element | undefined, styles: Styles) {
    const abstracts = new Map(
      childrenOf(root, "w:abstractNum").map((element) => [element.attributes.abstractNumId, element]),
    );
    const instances = new Map(childrenOf(root, "w:num").map((element) => [element.attributes.numId, element]));
    const abstractOf = (id: string | undefined) => abstracts.get(settingOf(instances.get(id), "w:abstractNumId"));
    const countsOf = new Map<Element | undefined, List["counts"]>();
    for (const [id, instance] of instances) {
      // A definition may only name the list style that holds the levels.
      const [listStyle] = styles.chainOf(settingOf(abstractOf(id), "w:numStyleLink"));
      const abstract = abstractOf(settingOf(childOf(childOf(listStyle, "w:pPr"), "w:numPr"), "w:numId") ?? id);
      const overrides = LEVELS.map((level) => atLevel(childrenOf(instance, "w:lvlOverride"), level));
      const levels = LEVELS.map(
        (level) => childOf(overrides[level], "w:lvl") ?? atLevel(childrenOf(abstract, "w:lvl"), level),
      );
      const restarts = overrides.map((override) => numberOf(override, "w:startOverride"));
      const starts = LEVELS.map((level) => restarts[level] ?? numberOf(levels[level], "w:start") ?? 0);
      const counts = countsOf.get(abstract) ?? [];
      countsOf.set(abstract, counts);
      const { left, start = left } = childOf(childOf(levels[0], "w:pPr"), "w:ind")?.attributes ?? {};
      this.#lists.set(id, { levels, counts, restarts, starts, steps: Math.round(Number(start) / INDENT_STEP) || 0 });
    }
  }

  /** Counts a paragraph, if it is in a list. */
  next(properties: Element | undefined, styles: Element[]): { label: string; depth: number } | undefined {
    const layers = [properties, ...styles.map((style) => childOf(style, "w:pPr"))].map((layer) =>
      childOf(layer, "w:numPr"),
    );
    const list = this.#lists.get(layers.map((layer) => settingOf(layer, "w:numId")).find(Boolean));
    if (!list) return undefined;
    const { levels, counts, restarts, starts } = list;
    const levelOfStyle = (style: Element) => {
      const linked = levels.findIndex((level) => settingOf(level, "w:pStyle") === style.attributes.styleId);
      return linked >= 0 ? linked : numberOf(childOf(childOf(style, "w:pPr"), "w:numPr"), "w:ilvl");
    };
    const depth = numberOf(layers[0], "w:ilvl") ?? styles.map(levelOfStyle).find((level) => level !== undefined) ?? 0;
    const level = levels[depth];
    if (!level) return undefined;

    const last = counts[depth];
    counts[depth] = restarts[depth] ?? (last === undefined ? starts[depth] : last + 1);
    restarts[depth] = undefined;
    // A level that is skipped counts as begun, and those below start again.
    for (const other of LEVELS) {
      if (other < depth && counts[other] === undefined) [counts[other], restarts[other]] = [starts[other], undefined];
      else if (other > depth && depth < (numberOf(levels[other], "w:lvlRestart") ?? other)) counts[other] = undefined;
    }

    if (settingOf(level, "w:numFmt") === "bullet") return { label: bulletOf(level), depth: depth + list.steps };
    const pattern = (settingOf(level, "w:lvlText") ?? "").slice(0, LONGEST_LABEL);
    const label = pattern.replace(/%([1-9])/g, (_, digit: string) => {
      const at = Number(digit) - 1;
      const format = settingOf(levels[at], "w:numFmt");
      return inFormat(
        counts[at] ?? starts[at] ?? 0,
        switchOf(level, "w:isLgl") && format !== "decimalZero" ? "decimal" : format,
      );
    });
    return { label: visibleText(label).replace(/\s+/g, " ").trim(), depth: depth + list.steps };
  }
}
