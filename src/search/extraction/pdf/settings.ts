import type { BoxIndex } from "../layout/box-index.js";
import { heightOf, widthOf } from "../layout/boxes.js";
import type { Shape } from "./drawing.js";
import { type Engine, floatOut, stringFrom } from "./engine.js";
import { combined, levelling, type Matrix } from "./geometry.js";
import { colourOf, isInvisibleText, type PageObject } from "./objects.js";
import type { Page } from "./page.js";
import { signsOf } from "./symbols.js";

const STROKED_TEXT = 1;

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
  /** PDFium skips a text object that is only a space. */
  followsSpace: boolean;
  /** Whether a box is painted over some of it. */
  isOverlaid: boolean;
}

const hasNoInk = (object: PageObject) => Math.min(widthOf(object), heightOf(object)) < 0.01;

/** PDFium skips text with no ink, as a tick has when its font is not in the file. An outline gives it some. */
function outline(engine: Engine, { handle }: PageObject) {
  engine._FPDFTextObj_SetTextRenderMode(handle, STROKED_TEXT);
  engine._FPDFPageObj_SetStrokeWidth(handle, 1);
  engine._FPDFPageObj_Transform(handle, 1, 0, 0, 1, 0, 0);
}

function angleOf([a, b]: Matrix, fontSize: number): number {
  const degrees = (Math.atan2(b * Math.sign(fontSize), a * Math.sign(fontSize)) * 180) / Math.PI;
  const square = Math.round(degrees / 90) * 90;
  return ((Math.abs(degrees - square) < 6 ? square : Math.round(degrees)) + 360) % 360;
}

export function settingsOf(
  { engine, display, box }: Page,
  texts: PageObject[],
  covers: BoxIndex<Shape>,
): Map<number, Setting> {
  const fonts = new Map<number, Setting["signs"]>();
  const levels = new Map<number, Matrix>();
  function settingOf(object: PageObject, before?: PageObject): Setting {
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
      followsSpace: !!before && hasNoInk(before) && !fonts.get(engine._FPDFTextObj_GetFont(before.handle)),
      isOverlaid: covers.touching(object).some(({ order }) => order > object.order),
    };
  }
  const settings = texts.map((object, index) => settingOf(object, texts[index - 1]));
  for (const { object, signs } of settings) if (signs && hasNoInk(object)) outline(engine, object);
  return new Map(settings.map((setting) => [setting.object.handle, setting]));
}

const fontNameOf = (engine: Engine, font: number) =>
  stringFrom(engine, (buffer, length) => engine._FPDFFont_GetBaseFontName(font, buffer, length), "latin1");
