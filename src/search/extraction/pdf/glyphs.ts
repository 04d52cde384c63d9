import { BoxIndex } from "../layout/box-index.js";
import { heightOf, holdsMiddle, middleY, widthOf } from "../layout/boxes.js";
import type { Box } from "../words.js";
import type { Drawing, Shape } from "./drawing.js";
import { doubleOut, type Engine, floatOut, stringFrom } from "./engine.js";
import { combined, levelling, type Matrix, pointThrough } from "./geometry.js";
import { colourOf, isInvisibleText, type PageObject, switchObjects } from "./objects.js";
import { boxOut, type Page } from "./page.js";
import { characterOf, signsOf, UNKNOWN } from "./symbols.js";

/** What the characters of one text object share. */
export interface Setting {
  object: PageObject;
  font: number;
  signs?: Map<number, string>;
  size: number;
  /** In degrees clockwise from level. */
  angle: number;
  /** From the file's coordinates to those in which this text is level. */
  toLevel: Matrix;
  isInvisible: boolean;
  isWhite: boolean;
}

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

function angleOf([a, b]: Matrix, fontSize: number): number {
  const degrees = (Math.atan2(b * Math.sign(fontSize), a * Math.sign(fontSize)) * 180) / Math.PI;
  const square = Math.round(degrees / 90) * 90;
  return ((Math.abs(degrees - square) < 6 ? square : Math.round(degrees)) + 360) % 360;
}

function settingsOf({ engine, display, box }: Page, texts: PageObject[]): Map<number, Setting> {
  const fonts = new Map<number, Setting["signs"]>();
  const levels = new Map<number, Matrix>();
  function settingOf(object: PageObject): Setting {
    const font = engine._FPDFTextObj_GetFont(object.handle);
    if (!fonts.has(font)) fonts.set(font, signsOf(fontNameOf(engine, font)));
    engine._FPDFTextObj_GetFontSize(object.handle, engine.answer);
    const fontSize = floatOut(engine, 0);
    const [a, b, c, d] = object.matrix;
    const stated = Math.abs((fontSize * (a * d - b * c)) / Math.hypot(a, b));
    const angle = angleOf(object.matrix, fontSize);
    // A font of bitmaps has units of its own, so that its stated size can be anything.
    const drawn = angle % 180 === 0 ? heightOf(object) : widthOf(object);
    const isBelievable = angle % 90 !== 0 || drawn < 4 * stated || (drawn > 40 && stated > 3);
    const toLevel = levels.get(angle) ?? combined(display, levelling(angle, box));
    levels.set(angle, toLevel);
    const isFilledOnly = engine._FPDFTextObj_GetTextRenderMode(object.handle) === 0;
    return {
      object,
      font,
      signs: fonts.get(font),
      size: isBelievable ? stated : Math.max(10, drawn),
      angle,
      toLevel,
      isInvisible: isInvisibleText(engine, object),
      isWhite: isFilledOnly && colourOf(engine, object.handle, "Fill").isWhite,
    };
  }
  return new Map(texts.map((object) => [object.handle, settingOf(object)]));
}

const fontNameOf = (engine: Engine, font: number) =>
  stringFrom(engine, (buffer, length) => engine._FPDFFont_GetBaseFontName(font, buffer, length), "latin1");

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
    const [shown, level] = [boxOut(engine, display), boxOut(engine, setting.toLevel)];
    if (isHidden(shown, setting)) continue;
    // The box of a slanted character is an upright one around it, and so too wide.
    const right = level.right - Math.abs(Math.sin((setting.angle * Math.PI) / 90)) * 0.5 * setting.size;
    const last = glyphs.at(-1);
    if (last?.setting === setting && Math.abs(last.left - origin.x) < 0.001 && last.baseline === origin.y) {
      // The letters of a ligature, and the two halves of a character beyond the first plane.
      last.text += (spaceBefore === "typed" ? " " : "") + character;
      last.right = Math.max(last.right, right);
    } else
      glyphs.push({
        text: character,
        left: origin.x,
        right: Math.max(right, origin.x),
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
  const settings = settingsOf(page, texts);
  const covers = new BoxIndex(drawing.covers);
  const backdrops = new BoxIndex([...settings.values()].some(({ isWhite }) => isWhite) ? drawing.backdrops : []);
  const isWhiteOnWhite = (box: Box, { isWhite }: Setting) => isWhite && backdrops.touching(box).length === 0;
  const overlaid = new Set(texts.filter((text) => covers.touching(text).some(({ order }) => order > text.order)));
  if (overlaid.size === 0) return readGlyphs(page, settings, isWhiteOnWhite);
  // PDFium drops a character that repeats one in the same place, so the old and the new are read apart.
  switchObjects(page.engine, [...overlaid], false);
  const above = readGlyphs(page, settings, isWhiteOnWhite);
  switchObjects(page.engine, texts, false);
  switchObjects(page.engine, [...overlaid], true);
  const isHidden = (box: Box, setting: Setting) =>
    isWhiteOnWhite(box, setting) || covers.touching(box).some((cover) => hides(cover, box, setting));
  return [...readGlyphs(page, settings, isHidden), ...above];
}
