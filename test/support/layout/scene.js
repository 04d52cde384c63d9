// Reads what is drawn, once, for all the rules. A shape is one rectangle of a text, a control, a picture or a box:
// `rect` is what shows of it, and `outer` the room that it takes, which for a text is the height of its line.
import { fitsAcross, intersection, isEmpty, withHeight } from "./geometry.js";
import { newLayer, placed, withOverflow } from "./surroundings.js";

const FIELDS = new Set(["input", "select", "textarea"]);
const PICTURES = new Set(["svg", "img", "canvas", "video", "iframe", "progress", "meter"]);
const SIDES = ["Top", "Right", "Bottom", "Left"];

const isTransparent = (colour) => /^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);

function hasFrame(style) {
  if (style.borderTopWidth === "0px") return false;
  return SIDES.every((side) => style[`border${side}Width`] !== "0px" && !isTransparent(style[`border${side}Color`]));
}

/** Kept for screen readers, and taken out of sight on purpose. */
function isVisuallyHidden(element, style, position) {
  if (/^inset\((50|100)%/.test(style.clipPath)) return true;
  if (position !== "absolute" && position !== "fixed") return false;
  const { width, height, right } = element.getBoundingClientRect();
  const isDot = width <= 1 && height <= 1 && style.overflow !== "visible";
  return isDot || right + scrollX < 0;
}

function kindOf({ localName }) {
  if (FIELDS.has(localName)) return "field";
  if (PICTURES.has(localName)) return "picture";
  return localName === "button" ? "button" : "box";
}

function childrenOf(element) {
  const isFolded = element.localName === "details" && !element.open;
  return isFolded ? element.querySelectorAll(":scope > summary") : element.childNodes;
}

const range = new Range();

export function rectsOfText(text, start = 0, end = text.length) {
  range.setStart(text, start);
  range.setEnd(text, end);
  return [...range.getClientRects()].filter(({ width }) => width > 0);
}

/** Preserved spaces hang past the end of a line, where they draw nothing. */
function linesOf(text, element, style) {
  const lines = rectsOfText(text);
  if (lines.length < 2 || style.whiteSpaceCollapse !== "preserve") return lines;
  const edges = element.getBoundingClientRect();
  if (style.display !== "inline" && lines.every((line) => fitsAcross(line, edges))) return lines;
  return [...text.data.matchAll(/\S+/g)].flatMap(({ 0: word, index }) => rectsOfText(text, index, index + word.length));
}

export function sceneOf(root) {
  const scene = { shapes: [], texts: [], fields: [], pressables: [], visuallyHidden: [] };

  function addShape(kind, element, { layer, box, clip }, rect, outer, details) {
    const shown = intersection(rect, clip);
    if (isEmpty(shown)) return null;
    const shape = { kind, element, layer, box, rect: shown, outer: intersection(outer, clip), ...details };
    scene.shapes.push(shape);
    return shape;
  }

  function readText(text, element, style, around) {
    if (!text.data.trim() || style.visibility !== "visible") return false;
    const lines = linesOf(text, element, style);
    const fontSize = parseFloat(style.fontSize);
    const lineHeight = parseFloat(style.lineHeight);
    // A client rect has room for the font's tallest glyph, so those of tight lines cross where their ink does not.
    const inks = lines.map((line) => withHeight(line, fontSize * 0.8));
    for (const [index, line] of lines.entries())
      addShape("text", element, around, inks[index], withHeight(line, lineHeight || line.height), { text });
    scene.texts.push({ text, element, inks, around });
    return lines.length > 0;
  }

  /** Adds the element's own shapes, and gives the surroundings of its content. */
  function readEdges(element, kind, style, around) {
    const colour = style.backgroundColor;
    const isFilled = colour !== around.ground && !isTransparent(colour);
    const isPainted = isFilled || hasFrame(style);
    if (kind === "box" && !isPainted) return around;
    const isInline = kind === "box" && style.display === "inline";
    const shapes = [...element.getClientRects()].map((rect) =>
      addShape(kind, element, around, rect, rect, { isPainted, isInline }),
    );
    const box = isInline ? around.box : shapes[0];
    return { ...around, box, ground: isFilled ? colour : around.ground };
  }

  /** Tells whether any text or picture is drawn in it. */
  function read(element, ofParent, ofPositioned) {
    const style = getComputedStyle(element);
    if (style.display === "none" || style.opacity === "0") return false;
    const { position } = style;
    if (isVisuallyHidden(element, style, position)) {
      scene.visuallyHidden.push(element);
      return false;
    }
    const kind = kindOf(element);
    const isVisible = style.visibility === "visible";
    const around = placed(element, position, ofParent, ofPositioned);
    const shapesBefore = scene.shapes.length;
    // The body's background and overflow are the viewport's.
    const isBody = element === document.body;
    const edged = isVisible && !isBody ? readEdges(element, kind, style, around) : around;
    if (kind === "field" || kind === "picture") {
      const isDrawn = scene.shapes.length > shapesBefore;
      if (isDrawn && kind === "field") scene.fields.push(element);
      return isDrawn;
    }

    const inside = isBody ? edged : withOverflow(element, style, edged);
    let hasContent = false;
    for (const child of childrenOf(element)) {
      if (child instanceof Text) hasContent = readText(child, element, style, inside) || hasContent;
      if (child instanceof Element)
        hasContent = read(child, inside, position === "static" ? ofPositioned : inside) || hasContent;
    }
    if (isVisible && element.matches("button, a[href], [role=button]")) scene.pressables.push({ element, hasContent });
    return hasContent;
  }

  const page = newLayer(document, getComputedStyle(document.body).backgroundColor);
  read(root, page, page);
  return scene;
}
