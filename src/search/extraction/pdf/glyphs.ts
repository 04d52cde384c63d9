import { BoxIndex } from "../layout/box-index.js";
import { heightOf, holdsMiddle, middleY, widthOf } from "../layout/boxes.js";
import type { Box } from "../words.js";
import type { Drawing, Shape } from "./drawing.js";
import { doubleOut } from "./engine.js";
import { pointThrough } from "./geometry.js";
import { type PageObject, switchObjects } from "./objects.js";
import { boxOut, type Page } from "./page.js";
import { type Setting, settingsOf } from "./settings.js";
import { characterOf, signByWidth, UNKNOWN } from "./symbols.js";

/** `left`, `right` and `baseline` are on the page once it is turned so that this character is level. */
export interface Glyph {
  text: string;
  left: number;
  right: number;
  baseline: number;
  setting: Setting;
  /** A space that the file has, or one that PDFium guessed from a gap. */
  spaceBefore?: "typed" | "guessed";
  isNamed: boolean;
  isClipped: boolean;
  isStruck: boolean;
}

/** The characters of the objects that are switched on, less those for which `isHidden` holds. */
function readGlyphs(
  page: Page,
  settings: Map<number, Setting>,
  isHidden: (box: Box, setting: Setting) => boolean,
): Glyph[] {
  const { engine, display } = page;
  const text = engine._FPDFText_LoadPage(page.handle);
  const glyphs: Glyph[] = [];
  let spaceBefore: Glyph["spaceBefore"];
  for (let index = 0, count = engine._FPDFText_CountChars(text); index < count; index++) {
    const stated = engine._FPDFText_GetUnicode(text, index);
    if (stated <= 0x20 && engine._FPDFText_IsGenerated(text, index)) {
      spaceBefore ??= "guessed";
      continue;
    }
    const setting = settings.get(engine._FPDFText_GetTextObject(text, index));
    if (!setting) continue;
    const code = stated < 0x20 && engine._FPDFText_IsHyphen(text, index) ? 0x2d : stated;
    const isNamed = !engine._FPDFText_HasUnicodeMapError(text, index);
    const character = characterOf(code, isNamed, setting.signs);
    if (character.trim() === "") {
      spaceBefore = "typed";
      continue;
    }
    engine._FPDFText_GetCharOrigin(text, index, engine.answer, engine.answer + 8);
    const origin = pointThrough(setting.toLevel, doubleOut(engine, 0), doubleOut(engine, 1));
    engine._FPDFText_GetLooseCharBox(text, index, engine.answer);
    const shown = boxOut(engine, display);
    const level = setting.angle === 0 ? shown : boxOut(engine, setting.toLevel);
    if (isHidden(shown, setting)) continue;
    // The box of a slanted character is an upright one around it, and so too wide.
    const right = level.right - Math.abs(Math.sin((setting.angle * Math.PI) / 90)) * 0.5 * setting.size;
    const last = glyphs[glyphs.length - 1];
    if (setting.followsSpace && last?.setting !== setting) spaceBefore = "typed";
    if (last?.setting === setting && Math.abs(last.left - origin.x) < 0.001 && last.baseline === origin.y) {
      // The letters of a ligature, and the two halves of a character beyond the first plane.
      last.text += (spaceBefore === "typed" ? " " : "") + character;
      last.right = Math.max(last.right, right);
    } else
      glyphs.push({
        text: setting.signs ? signByWidth(character, (right - origin.x) / setting.size, setting.signs) : character,
        left: origin.x,
        // PDFium gives no width to a glyph that it cannot draw.
        right: right > origin.x + 0.01 || /\p{M}/u.test(character) ? right : origin.x + 0.55 * setting.size,
        baseline: origin.y,
        setting,
        spaceBefore,
        isNamed: character !== UNKNOWN && (isNamed || !!setting.signs),
        isClipped: !holdsMiddle(setting.object.clip, shown),
        isStruck: false,
      });
    spaceBefore = undefined;
  }
  engine._FPDFText_ClosePage(text);
  return glyphs;
}

function hides(cover: Shape, box: Box, { object, angle }: Setting): boolean {
  const [along, across] = angle % 180 === 0 ? [0.3, 0.36] : [0.36, 0.3];
  const isAcross = cover.left <= box.left + along * widthOf(box) && cover.right >= box.right - along * widthOf(box);
  const reach = (0.5 - across) * heightOf(box);
  return (
    cover.order > object.order && isAcross && cover.top <= middleY(box) - reach && cover.bottom >= middleY(box) + reach
  );
}

/** The characters that a reader can see, and the invisible ones, in the order in which the page draws them. */
export function glyphsOf(page: Page, objects: PageObject[], drawing: Drawing): Glyph[] {
  const texts = objects.filter(({ kind }) => kind === "text");
  const covers = new BoxIndex(drawing.covers);
  const settings = settingsOf(page, texts, covers);
  const backdrops = new BoxIndex([...settings.values()].some(({ isWhite }) => isWhite) ? drawing.backdrops : []);
  const isWhiteOnWhite = (box: Box, { isWhite }: Setting) => isWhite && backdrops.touching(box).length === 0;
  const overlaid = texts.filter(({ handle }) => settings.get(handle)?.isOverlaid);
  if (overlaid.length === 0) return readGlyphs(page, settings, isWhiteOnWhite);
  // PDFium drops a character that repeats one in the same place, so the old and the new are read apart.
  switchObjects(page.engine, overlaid, false);
  const above = readGlyphs(page, settings, isWhiteOnWhite);
  switchObjects(page.engine, texts, false);
  switchObjects(page.engine, overlaid, true);
  const isHidden = (box: Box, setting: Setting) =>
    isWhiteOnWhite(box, setting) || covers.touching(box).some((cover) => hides(cover, box, setting));
  return [...readGlyphs(page, settings, isHidden), ...above];
}
