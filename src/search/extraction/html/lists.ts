import { inLetters, inRoman } from "../writing/list-numbers.js";
import { attributeOf, type Element, elementsIn, hasAttribute, numberIn } from "./document.js";
import type { Style } from "./style-sheet.js";

const TYPES_BY_STYLE: [RegExp, string][] = [
  [/lower-(alpha|latin)/, "a"],
  [/upper-(alpha|latin)/, "A"],
  [/lower-roman/, "i"],
  [/upper-roman/, "I"],
  [/decimal/, "1"],
  [/none|disc|circle|square/, "disc"],
];

const typeOf = (element: Element, style: Style) =>
  TYPES_BY_STYLE.find(([name]) => name.test(style.get("list-style") ?? ""))?.[1] ?? attributeOf(element, "type");

function labelOf(number: number, type: string): string {
  if (!/^[1ai]$/i.test(type)) return "-";
  const text = type === "1" ? String(number) : type.toLowerCase() === "a" ? inLetters(number) : inRoman(number);
  return `${type === "A" || type === "I" ? text.toUpperCase() : text}.`;
}

export type ItemCounter = (item: Element, style: Style) => string;

/** Gives each item of a list its label, in turn. */
export function itemCounter(list: Element, listStyle: Style): ItemCounter {
  const listType = typeOf(list, listStyle) ?? (list.tagName === "ol" ? "1" : "disc");
  const step = hasAttribute(list, "reversed") ? -1 : 1;
  let next =
    numberIn(list, "start") ?? (step < 0 ? elementsIn(list).filter(({ tagName }) => tagName === "li").length : 1);
  return (item, style) => {
    const number = numberIn(item, "value") ?? next;
    next = number + step;
    return labelOf(number, typeOf(item, style) ?? listType);
  };
}
