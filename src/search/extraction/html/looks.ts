import type { Look } from "../writing/inline.js";
import { attributeOf, type Element, hasAttribute } from "./document.js";
import type { Style } from "./style-sheet.js";

/** What an element hands down to those inside it. */
export interface PageLook extends Look {
  font?: string;
  keepsLines?: boolean;
  isInvisible?: boolean;
  /** How many lists it is in. */
  lists: number;
}

const NEVER_SHOWN = /^(head|script|style|template|title|datalist|rp|noembed|noframes|xml)$/;
const BLOCK =
  /^(address|article|aside|blockquote|body|caption|center|dd|details|dialog|dir|div|dl|dt|fieldset|figcaption|figure|footer|form|h[1-6]|header|hgroup|hr|legend|li|main|menu|nav|ol|p|pre|section|summary|table|ul)$/;
export const LIST = /^(ol|ul|menu|dir)$/;

export function isHidden(element: Element, style: Style): boolean {
  const isClosedDialog = element.tagName === "dialog" && !hasAttribute(element, "open");
  return (
    NEVER_SHOWN.test(element.tagName) ||
    style.get("display") === "none" ||
    hasAttribute(element, "hidden") ||
    isClosedDialog
  );
}

export const isBlock = ({ tagName }: Element, style: Style) =>
  BLOCK.test(tagName) || /^(block|flex|grid|list-item|table(-row)?)$/.test(style.get("display") ?? "");

function positionOf({ tagName }: Element, style: Style): Look["position"] {
  // Excel's pages align whole cells that way.
  const alignment = /^t[dhr]$/.test(tagName) ? undefined : style.get("vertical-align");
  if (tagName === "sup" || alignment === "super") return "raised";
  return tagName === "sub" || alignment === "sub" ? "lowered" : undefined;
}

export function lookOf(element: Element, style: Style, outer: PageLook): PageLook {
  const { tagName } = element;
  const fonts = style.get("font-family") ?? (tagName === "font" ? attributeOf(element, "face") : undefined);
  const spacing = style.get("white-space") ?? (tagName === "pre" ? "pre" : undefined);
  const visibility = style.get("visibility");
  return {
    isStruck:
      outer.isStruck || /^(del|s|strike)$/.test(tagName) || style.get("text-decoration")?.includes("line-through"),
    position: positionOf(element, style) ?? outer.position,
    font: fonts?.split(",")[0]?.replace(/["']/g, "").trim() ?? outer.font,
    keepsLines: spacing ? /^(pre|break-spaces)/.test(spacing) : outer.keepsLines,
    isInvisible: visibility ? visibility === "hidden" || visibility === "collapse" : outer.isInvisible,
    lists: outer.lists + (LIST.test(tagName) ? 1 : 0),
  };
}
