import type { Asides } from "../writing/asides.js";
import { type Block, paragraphsOf } from "../writing/blocks.js";
import { inlineText, type Span, spacedText, writtenApart } from "../writing/inline.js";
import { spansInFont } from "../writing/symbol-fonts.js";
import { type Element, elementsIn, isElement, type Node } from "./document.js";
import { fillOf } from "./fills.js";
import { type ItemCounter, itemCounter } from "./lists.js";
import { isBlock, isHidden, LIST, lookOf, type PageLook } from "./looks.js";
import { replacedText } from "./replaced.js";
import type { Style } from "./style-sheet.js";
import { type Shown, tableOf } from "./tables.js";

export interface Page {
  asides: Asides;
  styleOf(element: Element): Style;
}

/** The label goes before an item's first words, whichever element holds them. */
function labelled(blocks: Block[], label: string, depth: number): Block[] {
  const [first, ...rest] = blocks;
  if (first?.kind === "paragraph" && !first.label) return [{ ...first, label, depth }, ...rest];
  if (label === "-") return blocks;
  return first?.kind === "heading"
    ? [{ ...first, text: `${label} ${first.text}` }, ...rest]
    : [...paragraphsOf(label), ...blocks];
}

function shown(element: Element, look: PageLook, page: Page, fill?: string): Shown {
  return {
    element,
    fill,
    blocks: () => blocksIn(element, look, page),
    children: () =>
      elementsIn(element).flatMap((child) => {
        const style = page.styleOf(child);
        return isHidden(child, style)
          ? []
          : [shown(child, lookOf(child, style, look), page, fillOf(child, style) ?? fill)];
      }),
  };
}

/** What is inside an element, in the order in which it is read. */
export function blocksIn(container: Element, containerLook: PageLook, page: Page): Block[] {
  const blocks: Block[][] = [];
  const isPreformatted = container.tagName === "pre";
  let spans: Span[] = [];

  function endParagraph() {
    const text = isPreformatted ? spacedText(spans).trimEnd() : inlineText(spans);
    blocks.push(isPreformatted && text ? [{ kind: "preformatted", text }] : paragraphsOf(text));
    spans = [];
  }

  function addText(text: string, look: PageLook) {
    if (look.isInvisible) return;
    const spaced = look.keepsLines ? text : text.replace(/[ \t\r\n\f]+/g, " ");
    for (const span of spansInFont(spaced, look.font, look, page.asides)) spans.push(span);
  }

  function ownBlocks(element: Element, style: Style, look: PageLook, counter?: ItemCounter): Block[] | undefined {
    const { tagName } = element;
    if (tagName === "table") return tableOf(shown(element, look, page), page.asides);
    if (tagName === "pre") return blocksIn(element, look, page);
    if (tagName === "li") return labelled(blocksIn(element, look, page), counter?.(element, style) ?? "-", look.lists);
    if (!/^h[1-6]$/.test(tagName)) return undefined;
    const inside = blocksIn(element, look, page);
    const [first, ...rest] = inside;
    // A heading that is never closed takes in all that follows it.
    return first?.kind === "paragraph"
      ? [{ kind: "heading", level: Number(tagName[1]), text: first.text }, ...rest]
      : inside;
  }

  function visit(node: Node, outer: PageLook, counter?: ItemCounter): void {
    if (!isElement(node)) {
      if ("value" in node) addText(node.value, outer);
      return;
    }
    const style = page.styleOf(node);
    if (isHidden(node, style)) return;
    const look = lookOf(node, style, outer);
    const replacement = replacedText(node, page.asides);
    if (node.tagName === "br") spans.push({ text: "\n" });
    else if (replacement === undefined) visitContainer(node, style, look, counter);
    else if (replacement && !look.isInvisible) spans.push(writtenApart(replacement, look.isStruck));
  }

  function visitContainer(element: Element, style: Style, look: PageLook, outerCounter?: ItemCounter) {
    const breaksLine = isBlock(element, style);
    if (breaksLine) endParagraph();
    const own = ownBlocks(element, style, look, outerCounter);
    const counter = LIST.test(element.tagName) ? itemCounter(element, style) : outerCounter;
    // Boxes that stand side by side need no space between them in the page's source.
    const holdsBoxes = /flex|grid|table/.test(style.get("display") ?? "");
    const isBox = element.tagName === "button" || /^(inline-block|table-cell)$/.test(style.get("display") ?? "");
    if (isBox) spans.push({ text: " " });
    if (own) blocks.push(own);
    else
      for (const child of element.childNodes) {
        visit(child, look, counter);
        if (holdsBoxes) spans.push({ text: " " });
      }
    if (isBox) spans.push({ text: " " });
    if (breaksLine) endParagraph();
  }

  for (const child of container.childNodes) visit(child, containerLook);
  endParagraph();
  return blocks.flat();
}
