import { areAlike, colourName } from "../layout/colours.js";
import { haveSameShape, type Ink } from "./ink.js";

export interface Look {
  ink: Ink;
  /** The character that draws the same, if one does. */
  shape?: string;
}

/** A filled shape may stand for its colour alone, as a lamp or a legend's swatch does. */
const FILLED = /[●■▲▼◀▶]/;
const MOST_KINDS = 100;

const isSameKind = (a: Look, b: Look) =>
  a.shape === b.shape &&
  areAlike(a.ink.colour, b.ink.colour, a.shape && FILLED.test(a.shape) ? 16 : 50) &&
  (!!a.shape || haveSameShape(a.ink, b.ink));

function plainName({ shape, ink }: Look, kinds: Look[]): string | undefined {
  if (!shape) return;
  const colour = colourName(ink.colour);
  const hasRival = kinds.some((other) => other.ink !== ink && other.shape === shape);
  return colour !== "black" && (hasRival || FILLED.test(shape)) ? `[${colour} ${shape}]` : shape;
}

/** How each sign of a page is written: alike if they look alike, and differently if they do not. */
export function namesOf(looks: Look[]): string[] {
  const kinds: Look[] = [];
  const ownKinds = looks.map((look) => {
    const known = kinds.slice(0, MOST_KINDS).findIndex((kind) => isSameKind(kind, look));
    return known >= 0 ? known : kinds.push(look) - 1;
  });
  const plain = kinds.slice(0, MOST_KINDS).map((kind) => plainName(kind, kinds));
  let count = 0;
  const names = kinds.map((_, index) => {
    const name = plain[index];
    return name && plain.indexOf(name) === index ? name : `[mark ${++count}]`;
  });
  return ownKinds.map((kind) => names[kind] ?? "");
}
