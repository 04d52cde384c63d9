import { mainPartOf } from "../../../search/extraction/office/archive.js";
import { localName } from "../../../search/extraction/office/xml.js";

const CELLS = /(worksheets\/[^/]{1,99}|sharedStrings|calcChain|pivotCacheRecords\d{0,9})\.xml$/i;
const TAB_WITHOUT_CELLS = /\/(chart|dialog|macro)sheets\//i;

/** The library fails on a tab that is only a chart, so it must be told which to read. */
export function xlsxTabsOf(bytes: Buffer) {
  const workbook = mainPartOf(bytes, (name) => !CELLS.test(name));
  const list = workbook.root?.children.find((element) => localName(element) === "sheets");
  return (list?.children ?? []).map(({ attributes: { name = "", state = "visible", id } }) => {
    const part = workbook.linked(id);
    return { name, isHidden: state !== "visible", hasCells: !TAB_WITHOUT_CELLS.test(part?.path ?? ""), part };
  });
}
