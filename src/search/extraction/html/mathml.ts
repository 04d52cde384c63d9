import { fraction, inSequence, root, withScripts } from "../writing/formulas.js";
import { inlineText } from "../writing/inline.js";
import { attributeOf, type Element, elementsIn, rawTextOf } from "./document.js";

export function mathText(element: Element): string {
  if (/^(annotation(-xml)?|mphantom)$/.test(element.tagName)) return "";
  const terms = elementsIn(element).map(mathText);
  const [first = "", second = "", third = ""] = terms.map((term) => term.trim());
  switch (element.tagName) {
    case "mfrac":
      return fraction(first, second);
    case "msqrt":
      return root(inSequence(terms));
    case "mroot":
      return root(first, second);
    case "msup":
    case "mover":
      return withScripts(first, "", second);
    case "msub":
    case "munder":
    case "msubsup":
    case "munderover":
      return withScripts(first, second, third);
    case "mfenced":
      return (attributeOf(element, "open") ?? "(") + terms.join(", ") + (attributeOf(element, "close") ?? ")");
    case "mtable":
      return terms.join("; ");
    case "mtr":
      return terms.join(", ");
    case "mspace":
      return " ";
    default:
      return terms.length > 0 ? inSequence(terms) : inlineText([{ text: rawTextOf(element) }]);
  }
}
