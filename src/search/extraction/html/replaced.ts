// Elements that a browser draws as something else than the text inside them.
import type { Asides } from "../writing/asides.js";
import { inlineText } from "../writing/inline.js";
import { pictureText } from "../writing/pictures.js";
import { attributeOf, type Element, findAll, hasAttribute, numberIn, rawTextOf } from "./document.js";
import { mathText } from "./mathml.js";

const UNREAD = new Map([
  ["iframe", "embedded page"],
  ["frame", "embedded page"],
  ["object", "embedded object"],
  ["embed", "embedded object"],
  ["canvas", "drawing"],
  ["video", "video"],
  ["audio", "recording"],
]);

/** In pixels. */
const SMALLEST_DIAGRAM = 100;

const plain = (text = "") => inlineText([{ text }]);

function inputText(input: Element): string {
  const type = attributeOf(input, "type")?.toLowerCase();
  if (type === "checkbox" || type === "radio") return hasAttribute(input, "checked") ? "☒" : "☐";
  if (type === "hidden" || type === "password") return "";
  return plain(attributeOf(input, type === "image" ? "alt" : "value"));
}

function chosenOptions(select: Element): Element[] {
  const options = findAll(select, "option");
  const chosen = options.filter((option) => hasAttribute(option, "selected"));
  if (hasAttribute(select, "multiple")) return chosen;
  return chosen.length > 0 ? chosen.slice(-1) : options.slice(0, 1);
}

/** An empty alt marks a picture as decoration, but editors also give one to every diagram. */
function isDecoration(image: Element): boolean {
  const size = Math.max(numberIn(image, "width") ?? 0, numberIn(image, "height") ?? 0);
  return attributeOf(image, "alt") === "" && size < SMALLEST_DIAGRAM;
}

function svgText(svg: Element, asides: Asides): string {
  const [title] = findAll(svg, "title");
  const alt = title ? rawTextOf(title) : attributeOf(svg, "aria-label");
  const labels = findAll(svg, "text").map(({ childNodes }) => plain(childNodes.map(rawTextOf).join(" ")));
  const isIcon = labels.length === 0 && attributeOf(svg, "aria-hidden") === "true";
  return isIcon ? "" : `${pictureText(alt, asides)} ${labels.join("; ")}`;
}

export function replacedText(element: Element, asides: Asides): string | undefined {
  switch (element.tagName) {
    case "img":
      return isDecoration(element)
        ? ""
        : pictureText(attributeOf(element, "alt") || attributeOf(element, "title"), asides);
    case "input":
      return inputText(element);
    case "select":
      return chosenOptions(element)
        .map((option) => plain(attributeOf(option, "label") ?? rawTextOf(option)))
        .join(", ");
    case "textarea":
      return plain(rawTextOf(element));
    case "svg":
      return svgText(element, asides);
    case "math":
      return mathText(element);
    default: {
      const what = UNREAD.get(element.tagName);
      return what && asides.unread(what);
    }
  }
}
