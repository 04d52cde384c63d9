// As much of CSS as decides what is seen: word processors export strikes and exponents as classes.
import { groupBy } from "../../../core/lists.js";
import { attributeOf, type Element, findAll, isElement, rawTextOf } from "./document.js";

export type Style = Map<string, string>;

const TELLING =
  /^(display|visibility|text-decoration(-line)?|vertical-align|font-family|list-style(-type)?|white-space|background(-color)?)$/;
const LONGEST_SELECTOR = 200;

interface Rule {
  /** The element's own names, such as `p` and `.note`, and then those of its ancestors. ">" asks for the parent. */
  steps: string[][];
  weight: number;
  style: Style;
}

function declarationsIn(text: string): Style {
  const style: Style = new Map();
  for (const declaration of text.toLowerCase().split(";")) {
    const [name = "", value = ""] = declaration.split(":", 2).map((part) => part.trim());
    const short = name.replace(/-(line|type|color)$/, "");
    if (TELLING.test(name)) style.set(short, value.replace("!important", "").trim());
  }
  return style;
}

/** Leaves out what is meant for print or for some sizes of screen. */
function* rulesIn(css: string): Generator<[selectors: string, declarations: string]> {
  const text = css
    .split("/*")
    .map((part, index) => (index === 0 ? part : part.slice(part.indexOf("*/") + 2)))
    .join("");
  const open: string[] = [];
  let start = 0;
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    const before = text.slice(start, index);
    start = index + 1;
    if (brace === "{")
      open.push(
        before
          .slice(before.lastIndexOf(";") + 1)
          .replace(/<!--|-->/g, "")
          .trim(),
      );
    else {
      const selectors = open.pop() ?? "";
      if (open.length < 3 && open.every((outer) => /^@media (screen|all)$|^@layer/i.test(outer)))
        yield [selectors, before];
    }
  }
}

const weightOf = (name: string) => (name.startsWith("#") ? 10_000 : name.startsWith(".") ? 100 : name === ">" ? 0 : 1);

function ruleOf(selector: string, style: Style): Rule[] {
  if (style.size === 0 || selector.length > LONGEST_SELECTOR || /[^\w\s.#>-]/.test(selector)) return [];
  const compounds = selector.toLowerCase().match(/>|[\w.#-]+/g) ?? [];
  const steps = compounds.map((compound) => compound.split(/(?=[.#])/)).reverse();
  return [{ steps, style, weight: steps.flat().reduce((sum, name) => sum + weightOf(name), 0) }];
}

function namesOf(element: Element): string[] {
  const classes = attributeOf(element, "class")?.split(/\s+/) ?? [];
  return [element.tagName, `#${attributeOf(element, "id") ?? ""}`, ...classes.map((name) => `.${name}`)].map((name) =>
    name.toLowerCase(),
  );
}

function matches(element: Element, { steps }: Rule): boolean {
  let candidate: Element["parentNode"] = element;
  let mustBeNext = true;
  for (const step of steps) {
    if (step[0] === ">") {
      mustBeNext = true;
      continue;
    }
    const fits = (names: string[]) => step.every((name) => names.includes(name));
    while (!mustBeNext && isElement(candidate) && !fits(namesOf(candidate))) candidate = candidate.parentNode;
    if (!isElement(candidate) || !fits(namesOf(candidate))) return false;
    candidate = candidate.parentNode;
    mustBeNext = false;
  }
  return true;
}

/** Gives the style that the page's own sheets, and an element's `style`, set on it. */
export function styleReader(root: Element): (element: Element) => Style {
  const sheets = findAll(root, "style").filter((sheet) => attributeOf(sheet, "media") !== "print");
  const rules = sheets
    .flatMap((sheet) => [...rulesIn(rawTextOf(sheet))])
    .flatMap(([selectors, declarations]) => {
      const style = declarationsIn(declarations);
      return selectors.split(",").flatMap((selector) => ruleOf(selector, style));
    })
    .sort((a, b) => a.weight - b.weight);
  const byName = groupBy(rules.entries(), ([, { steps }]) => steps[0]?.at(-1));
  return (element) => {
    if (rules.length === 0) return declarationsIn(attributeOf(element, "style") ?? "");
    const candidates = namesOf(element).flatMap((name) => byName.get(name) ?? []);
    const applying = candidates.filter(([, rule]) => matches(element, rule)).sort(([a], [b]) => a - b);
    return new Map([
      ...applying.flatMap(([, { style }]) => [...style]),
      ...declarationsIn(attributeOf(element, "style") ?? ""),
    ]);
  };
}
