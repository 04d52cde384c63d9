import { childOf, type Element } from "../office/xml.js";
import type { Block } from "../writing/blocks.js";
import { type Span, spacedText, written, writtenApart } from "../writing/inline.js";
import { isSymbolFont, spansInFont } from "../writing/symbol-fonts.js";
import { drawingOf } from "./drawings.js";
import { equationText } from "./equations.js";
import { spansOfCode } from "./fields.js";
import type { Story } from "./story.js";
import { positionByHand, type RunLook } from "./styles.js";

const CHARACTERS = new Map([
  ["w:tab", "\t"],
  ["w:ptab", "\t"],
  ["w:br", "\n"],
  ["w:cr", "\n"],
  ["w:noBreakHyphen", "-"],
]);

/** Tracked deletions, and what holds settings and no text. */
export const isLeftOut = ({ name }: Element) => name === "w:del" || name === "w:moveFrom" || name.endsWith("Pr");

/** What is in a paragraph: its own spans, and the text boxes that hang on it. */
export function contentOf(paragraph: Element, styles: Element[], story: Story): { spans: Span[]; boxes: Block[] } {
  const { asides, fields } = story;
  const boxes: Block[][] = [];
  /** The last run that stood on the line. */
  let line: RunLook | undefined;

  function spansOfText(text: string, look: RunLook): Span[] {
    fields.sawText();
    const [ascii, other] = look.fonts;
    if (ascii === other) return spansInFont(text, ascii, look, asides);
    // Word looks for the codes of a symbol font in whichever of the two is one.
    const fontOf = (part: string) =>
      /^[ -~]/.test(part) || (/^[\uf020-\uf0ff]/.test(part) && !isSymbolFont(other)) ? ascii : other;
    return text.split(/([ -~]+|[\uf020-\uf0ff]+)/).flatMap((part) => spansInFont(part, fontOf(part), look, asides));
  }

  function spansInRun(element: Element, look: RunLook): Span[] {
    const { name, attributes } = element;
    if (name === "w:instrText") fields.addCode(element.text);
    const ofField = name === "w:fldChar" ? fields.pass(element, look, asides) : [];
    if (fields.isInCode || (look.isHidden && name !== "w:commentReference")) return [];
    switch (name) {
      case "w:t":
      case "m:t":
        return spansOfText(element.text.replace(/[\r\n]/g, " "), look);
      case "w:sym":
        return spansInFont(
          String.fromCharCode(Number.parseInt(attributes.char ?? "", 16)),
          attributes.font,
          look,
          asides,
        );
      case "w:footnoteReference":
      case "w:endnoteReference":
      case "w:commentReference":
        return [written(story.notes.markOf(element, story), look.isStruck)];
      case "w:ruby":
        return spansOfChildren(childOf(element, "w:rubyBase"));
      case "w:drawing":
      case "w:pict":
      case "w:object": {
        const { text, blocks } = drawingOf(element, story);
        boxes.push(blocks);
        return [writtenApart(text, look.isStruck)];
      }
      default:
        return CHARACTERS.has(name) ? [{ text: CHARACTERS.get(name) ?? "", isStruck: look.isStruck }] : ofField;
    }
  }

  function spansOf(element: Element): Span[] {
    if (isLeftOut(element)) return [];
    switch (element.name) {
      case "w:r":
      case "m:r": {
        const look = story.styles.lookOf(childOf(element, "w:rPr"), styles);
        const text = childOf(element, "w:t")?.text ?? "";
        look.position ??= positionByHand(look, text, line);
        if (!look.position && text.trim() !== "") line = look;
        // In an equation, a tracked change stands inside the run.
        const children = element.children.flatMap((child) => (child.name === "w:ins" ? child.children : [child]));
        return children.flatMap((child) => spansInRun(child, look));
      }
      case "m:oMathPara":
        return element.children.flatMap((equation) => [...spansOf(equation), { text: "\n" }]);
      case "m:oMath":
        return [writtenApart(equationText(element, (run) => spacedText(spansOf(run))))];
      case "w:fldSimple": {
        const hasResult = element.children.length > 0 || fields.isInCode;
        return hasResult ? spansOfChildren(element) : spansOfCode(element.attributes.instr ?? "", {}, asides);
      }
      case "w:subDoc":
        return [written(asides.unread("linked document"))];
      default:
        return spansOfChildren(element);
    }
  }

  const spansOfChildren = (element: Element | undefined): Span[] => element?.children.flatMap(spansOf) ?? [];
  return { spans: spansOfChildren(paragraph), boxes: boxes.flat() };
}
