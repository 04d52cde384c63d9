import { childOf, childrenOf, type Element, findAll, isTrue, numberOf, settingOf, switchOf } from "../office/xml.js";
import type { Look } from "../writing/inline.js";

/** Also ends a chain of styles that are based on each other in a circle. */
const LONGEST_CHAIN = 30;
/** The outline level of ordinary text. */
const BODY_LEVEL = 9;
/** In half points. */
const USUAL_SIZE = 20;
/** Text of the same size that is moved by less only lines up with its neighbours. */
const LEAST_RISE = 5;

export interface RunLook extends Look {
  isHidden: boolean;
  size: number;
  rise: number;
  /** For ASCII, and for all other characters. */
  fonts: [string | undefined, string | undefined];
}

function firstIn<T>(
  elements: (Element | undefined)[],
  read: (element: Element | undefined) => T | undefined,
): T | undefined {
  for (const element of elements) {
    const value = read(element);
    if (value !== undefined) return value;
  }
  return undefined;
}

function fontIn(properties: Element | undefined, slot: "ascii" | "hAnsi"): string | undefined {
  const fonts = childOf(properties, "w:rFonts")?.attributes;
  return fonts?.[`${slot}Theme`] ?? fonts?.[slot];
}

const POSITIONS = new Map<string | undefined, Look["position"]>([
  ["superscript", "raised"],
  ["subscript", "lowered"],
]);

/** LibreOffice and converters from PDF make an exponent by moving text off the `line` before it, mostly smaller. */
export function positionByHand(look: RunLook, text: string, line: RunLook | undefined): Look["position"] {
  if (!line || look.rise === line.rise) return undefined;
  const isSmaller = look.size < line.size * 0.9;
  const isFarOffFigure = Math.abs(look.rise - line.rise) >= LEAST_RISE && /^[-+−]?\d{1,2} ?$/.test(text);
  if (!isSmaller && !isFarOffFigure) return undefined;
  return look.rise > line.rise ? "raised" : "lowered";
}

export class Styles {
  readonly #byId: Map<string | undefined, Element>;
  readonly #usualParagraph: string | undefined;
  readonly #runDefaults: Element | undefined;

  constructor(root: Element | undefined) {
    const styles = childrenOf(root, "w:style");
    this.#byId = new Map(styles.map((style) => [style.attributes.styleId ?? "", style]));
    const usual = styles.find(({ attributes }) => attributes.type === "paragraph" && isTrue(attributes.default));
    this.#usualParagraph = usual?.attributes.styleId;
    [this.#runDefaults] = findAll(childOf(root, "w:docDefaults"), "w:rPr");
  }

  /** A style, and then those that it is based on. */
  chainOf(id: string | undefined): Element[] {
    const chain: Element[] = [];
    for (
      let style = this.#byId.get(id);
      style && chain.length < LONGEST_CHAIN;
      style = this.#byId.get(settingOf(style, "w:basedOn"))
    )
      chain.push(style);
    return chain;
  }

  ofParagraph(properties: Element | undefined): Element[] {
    return this.chainOf(settingOf(properties, "w:pStyle") ?? this.#usualParagraph);
  }

  headingLevel(properties: Element | undefined): number | undefined {
    // Word stores its built-in styles under their English names, whatever its language.
    const byName = (name = "") =>
      /^title$/i.test(name) ? 0 : /^heading ?[1-9]$/i.test(name) ? Number(name.at(-1)) - 1 : undefined;
    const byStyle = (style: Element | undefined) =>
      numberOf(childOf(style, "w:pPr"), "w:outlineLvl") ?? byName(settingOf(style, "w:name"));
    const level =
      numberOf(properties, "w:outlineLvl") ??
      firstIn(this.ofParagraph(properties), byStyle) ??
      byName(settingOf(properties, "w:pStyle"));
    return level !== undefined && level >= 0 && level < BODY_LEVEL ? level + 1 : undefined;
  }

  /** `direct` is the run's own properties. */
  lookOf(direct: Element | undefined, paragraphStyles: Element[]): RunLook {
    const runPropertiesOf = (styles: Element[]) => styles.map((style) => childOf(style, "w:rPr"));
    const ofCharacter = runPropertiesOf(this.chainOf(settingOf(direct, "w:rStyle")));
    const ofParagraph = runPropertiesOf(paragraphStyles);
    const layers = [direct, ...ofCharacter, ...ofParagraph, this.#runDefaults];
    const isOnIn = (some: (Element | undefined)[], name: string) =>
      firstIn(some, (layer) => switchOf(layer, name)) === true;
    // Set by both a paragraph's style and a character's, these switches cancel out.
    const isToggled = (name: string) =>
      switchOf(direct, name) ?? isOnIn(ofCharacter, name) !== isOnIn(ofParagraph, name);
    const ascii = firstIn(layers, (layer) => fontIn(layer, "ascii"));
    return {
      isHidden: isToggled("w:vanish"),
      isStruck: isToggled("w:strike") || isOnIn(layers, "w:dstrike"),
      position: POSITIONS.get(firstIn(layers, (layer) => settingOf(layer, "w:vertAlign"))),
      size: firstIn(layers, (layer) => numberOf(layer, "w:sz")) ?? USUAL_SIZE,
      rise: firstIn(layers, (layer) => numberOf(layer, "w:position")) ?? 0,
      fonts: [ascii, firstIn(layers, (layer) => fontIn(layer, "hAnsi")) ?? ascii],
    };
  }
}
