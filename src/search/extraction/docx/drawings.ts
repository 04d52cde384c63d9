import { drawnText, smartArtBlocks } from "../office/smart-art.js";
import { type Element, findAll, isTrue, localName } from "../office/xml.js";
import { type Block, paragraphsOf } from "../writing/blocks.js";
import { inlineText } from "../writing/inline.js";
import { pictureText } from "../writing/pictures.js";
import type { Story } from "./story.js";

export interface Drawing {
  /** What stands for it in its line. */
  text: string;
  /** Its own text, which follows its paragraph. */
  blocks: Block[];
}

/** A lone line or box is decoration. Several shapes may be a diagram. */
const SHAPE = /^(wps:wsp|a:sp|v:(shape|line|rect|oval|polyline))$/;
const OTHER_KINDS = new Map([
  ["chart", "chart"],
  ["OLEObject", "embedded object"],
  ["objectEmbed", "embedded object"],
  ["objectLink", "embedded object"],
  ["control", "form control"],
  ["contentPart", "handwritten mark"],
]);

/** Reads a `w:drawing`, or the older `w:pict` and `w:object`. */
export function drawingOf(drawing: Element, story: Story): Drawing {
  const blocks: Block[][] = [];
  const unread = new Set<string>();
  const pictures: (string | undefined)[] = [];
  let description: string | undefined;
  let shapes = 0;

  function visit(element: Element): void {
    const { name, attributes } = element;
    const kind = OTHER_KINDS.get(localName(element));
    if (SHAPE.test(name)) shapes++;
    if (name === "wp:docPr" || name === "v:shape")
      description ||= attributes.descr || attributes.alt || attributes.title;
    if (kind) unread.add(kind);
    else if (name === "w:txbxContent") blocks.push(story.read(element));
    else if (name === "a:txBody") blocks.push(paragraphsOf(drawnText(element)));
    else if (name === "v:textpath") blocks.push(paragraphsOf(inlineText([{ text: attributes.string ?? "" }])));
    else if (name === "pic:pic") pictures.push(findAll(element, "pic:cNvPr")[0]?.attributes.descr);
    else if (name === "v:imagedata") pictures.push(undefined);
    else if (name === "dgm:relIds") {
      const boxes = smartArtBlocks(story.part.linked(attributes.dm)?.root);
      if (boxes.length === 0) unread.add("diagram");
      blocks.push(boxes);
    } else if (!/visibility: ?hidden/.test(attributes.style ?? "")) element.children.forEach(visit);
  }

  const [frame] = drawing.children;
  const properties = frame?.children.find(({ name }) => name === "wp:docPr");
  if (isTrue(properties?.attributes.hidden)) return { text: "", blocks: [] };
  visit(drawing);
  const own = blocks.flat();
  if (drawing.name === "w:object" && unread.size === 0) unread.add("embedded object");
  if (unread.size === 0 && own.length === 0 && pictures.length === 0 && shapes > 1 && !description)
    unread.add("drawing");

  const isDecorative = properties?.children.some((list) =>
    list.children.some(({ children }) =>
      children.some(({ name, attributes }) => name.endsWith(":decorative") && isTrue(attributes.val)),
    ),
  );
  // The picture of an embedded object is only its preview.
  const described = description ? [description] : unread.size > 0 || isDecorative ? [] : pictures;
  const texts = [
    ...described.map((alt) => pictureText(alt, story.asides)),
    ...[...unread].map((what) => story.asides.unread(what)),
  ];
  return { text: texts.join(" "), blocks: own };
}
