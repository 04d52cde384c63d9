import { expect, test } from "vitest";
import { glyphsOf } from "../../../dist/search/ocr/glyphs.js";
import { withUnderlinedSigns } from "../../../dist/search/ocr/signs.js";

/** Rows are set apart by spaces, and each # is a pixel of ink. */
function glyphsDrawn(drawing) {
  const rows = drawing.split(" ");
  const pixels = Uint8Array.from(rows.join(""), (pixel) => (pixel === "#" ? 0 : 255));
  return glyphsOf({ width: rows[0].length, height: rows.length, pixels });
}

const AT_MOST = "......## ....##.. ..##.... ##...... ..##.... ....##.. ......## ........ ######## ########";
const AT_LEAST = "##...... ..##.... ....##.. ......## ....##.. ..##.... ##...... ........ ######## ########";
const TOLERANCE = "...##... ...##... ...##... ######## ...##... ...##... ...##... ........ ######## ########";
const EQUALS = "######## ######## ........ ........ ........ ........ ######## ########";
const TWO = "##..... .###... ....##. .....## .....## ...##.. ..##... .##.... ##..... ####### #######";

test.for([
  ["=", "≤", AT_MOST],
  [">", "≥", AT_LEAST],
  ["=", "±", TOLERANCE],
  ["=", "=", EQUALS],
  ["2", "2", TWO],
  ["4", "4[?]", TOLERANCE],
])("what was read as %s is written %s", ([text, expected, drawing]) => {
  expect(withUnderlinedSigns({ text, verdict: "sure" }, glyphsDrawn(drawing)).text).toBe(expected);
});
