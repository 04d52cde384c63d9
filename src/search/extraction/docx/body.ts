import { childOf, type Element } from "../office/xml.js";
import { type Block, paragraphsOf } from "../writing/blocks.js";
import { inlineText, type Span } from "../writing/inline.js";
import { contentOf, isLeftOut } from "./runs.js";
import type { Story } from "./story.js";
import { tableOf } from "./tables.js";

const BLOCKS = new Set(["w:p", "w:tbl", "w:altChunk", "m:oMathPara", "m:oMath"]);

const blockElementsIn = (container: Element): Element[] =>
  container.children.flatMap((child) =>
    BLOCKS.has(child.name) ? [child] : isLeftOut(child) ? [] : blockElementsIn(child),
  );

function paragraphBlocks(text: string, properties: Element | undefined, story: Story): Block[] {
  // The empty paragraph that ends a section shows no number.
  if (text === "" && childOf(properties, "w:sectPr")) return [];
  const styles = story.styles.ofParagraph(properties);
  const { label = "", depth } = story.numbering.next(properties, styles) ?? {};
  const isBullet = label.startsWith("-");
  if (text === "") return isBullet ? [] : paragraphsOf(label);
  const level = story.styles.headingLevel(properties);
  if (level) return [{ kind: "heading", level, text: isBullet ? text : `${label} ${text}`.trim() }];
  return label ? [{ kind: "paragraph", label, depth, text }] : paragraphsOf(text);
}

/** The paragraphs and tables of the body, a cell, a note or a text box. */
export function blocksIn(container: Element, story: Story): Block[] {
  const blocks: Block[][] = [];
  let spans: Span[][] = [];
  let boxes: Block[][] = [];
  function endParagraph(properties: Element | undefined, isNumbered: boolean) {
    const text = inlineText(spans.flat());
    blocks.push(isNumbered ? paragraphBlocks(text, properties, story) : paragraphsOf(text), boxes.flat());
    [spans, boxes] = [[], []];
  }

  for (const element of blockElementsIn(container)) {
    if (element.name === "w:tbl" || element.name === "w:altChunk") {
      endParagraph(undefined, false);
      const isTable = element.name === "w:tbl";
      blocks.push(
        isTable
          ? tableOf(element, story, (cell) => blocksIn(cell, story))
          : paragraphsOf(story.asides.unread("embedded document")),
      );
      continue;
    }
    const properties = childOf(element, "w:pPr");
    const styles = story.styles.ofParagraph(properties);
    const content = contentOf(element.name === "w:p" ? element : { ...element, children: [element] }, styles, story);
    spans.push(content.spans);
    boxes.push(content.boxes);

    // A paragraph whose mark is deleted runs on into the next. Neither it nor a hidden one takes a number.
    const mark = childOf(properties, "w:rPr");
    if (childOf(mark, "w:del") || childOf(mark, "w:moveFrom") || story.fields.isInCode) continue;
    const isBlank = content.spans.every(({ text }) => text.trim() === "");
    if (!isBlank || !story.styles.lookOf(mark, styles).isHidden) endParagraph(properties, true);
  }
  endParagraph(undefined, false);
  return blocks.flat();
}
