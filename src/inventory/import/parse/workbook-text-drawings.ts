// What floats over the cells of an XLSX workbook. The library misses callouts, groups, diagrams and embedded objects.
import type { Part } from "../../../search/extraction/office/archive.js";
import { drawnText, smartArtBlocks } from "../../../search/extraction/office/smart-art.js";
import { type Element, findAll, isTrue, localName } from "../../../search/extraction/office/xml.js";
import type { Asides } from "../../../search/extraction/writing/asides.js";
import { type Block, paragraphsOf } from "../../../search/extraction/writing/blocks.js";
import { pictureText } from "../../../search/extraction/writing/pictures.js";
import { xlsxTabsOf } from "./xlsx-tabs.js";

export interface Tab {
  name: string;
  isHidden: boolean;
  /** Otherwise it is only a chart. */
  hasCells: boolean;
  drawn: Block[];
}

const UNREAD_LINKS = new Map([
  ["oleObject", "embedded object"],
  ["package", "embedded object"],
  ["ctrlProp", "form control"],
  ["control", "form control"],
]);

function blocksIn(element: Element, drawing: Part, asides: Asides): Block[] {
  const { descr, title, hidden } = findAll(element.children[0], "xdr:cNvPr")[0]?.attributes ?? {};
  if (isTrue(hidden)) return [];
  if (element.name === "xdr:pic") return paragraphsOf(pictureText(descr || title, asides));
  if (element.name === "xdr:txBody") return paragraphsOf(drawnText(element));
  if (element.name === "dgm:relIds") return smartArtBlocks(drawing.linked(element.attributes.dm)?.root);
  if (localName(element) === "chart") return paragraphsOf(asides.unread("chart"));
  return element.children.flatMap((child) => blocksIn(child, drawing, asides));
}

function drawnOn(sheet: Part, asides: Asides): Block[] {
  const drawing = sheet.ofType("drawing");
  const rowOf = (anchor: Element) => Number(findAll(anchor, "xdr:row")[0]?.text ?? 0);
  const anchors = drawing.root?.children.toSorted((a, b) => rowOf(a) - rowOf(b)) ?? [];
  const unread = new Set(sheet.linkTypes().flatMap((type) => UNREAD_LINKS.get(type) ?? []));
  return [
    ...anchors.flatMap((anchor) => blocksIn(anchor, drawing, asides)),
    ...[...unread].flatMap((what) => paragraphsOf(asides.unread(what))),
  ];
}

export const tabsOf = (bytes: Buffer, asides: Asides): Tab[] =>
  xlsxTabsOf(bytes).map(({ part, ...tab }) => ({ ...tab, drawn: part ? drawnOn(part, asides) : [] }));
