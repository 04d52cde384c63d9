import { intersects, ROOM, SLACK, sharedHeight, sharedWidth } from "./geometry.js";
import { nameOfShape } from "./names.js";

const fontSizeOf = ({ element }) => parseFloat(getComputedStyle(element).fontSize);

/** A card, a notice, a field or a button with an edge. Cells and options are meant to join, and a badge is a word. */
function isBlock(shape) {
  const { kind, element, rect, isPainted, isInline } = shape;
  if (kind === "field") return !element.matches("[type=checkbox], [type=radio], [type=range]");
  if (kind === "button") return isPainted;
  if (kind !== "box" || isInline || element.matches("tr, td, th, thead, tbody, tfoot, [role=option]")) return false;
  const isBadge = rect.bottom - rect.top < 2 * fontSizeOf(shape);
  return !isBadge && element.textContent.trim() !== "";
}

function describes(text, { element }) {
  const hints = element.ariaDescribedByElements ?? [];
  return [...(element.labels ?? []), ...hints].some((own) => own.contains(text.element));
}

/** What runs from one edge of its box to the other is a part of that box, such as a card's coloured head. */
const isBand = ({ rect, box }) => box && rect.right - rect.left >= box.element.clientWidth - SLACK;

const needsRoom = (block, other) =>
  isBlock(block) && !isBand(block) && (other.kind === "text" ? !describes(other, block) : isBlock(other));

function touch([upper, lower]) {
  const isStacked = sharedWidth(upper.outer, lower.outer) > ROOM && sharedHeight(upper.outer, lower.outer) <= SLACK;
  if (!isStacked || upper.box !== lower.box || intersects(upper.rect, lower.rect)) return false;
  return needsRoom(upper, lower) || needsRoom(lower, upper);
}

const isCount = ({ text }) => /^\d([\d\s.,]*\d)?$/.test(text.data);

function fontOf({ element }) {
  const { fontSize, fontWeight } = getComputedStyle(element);
  return `${fontWeight} ${fontSize}`;
}

/** Such as "12Machines". In one font they would be a single word that is marked up in parts. */
function runTogether(pair) {
  if (!pair.every(({ kind }) => kind === "text")) return false;
  const [left, right] = pair.toSorted((a, b) => a.rect.left - b.rect.left);
  const isSideBySide = sharedHeight(left.rect, right.rect) > SLACK && !intersects(left.rect, right.rect);
  if (!isSideBySide || pair.some(({ element }) => element.closest("sup, sub"))) return false;
  const isCountThenLabel = isCount(left) && /^\p{L}/u.test(right.text.data);
  const isLabelThenCount = isCount(right) && /\p{L}$/u.test(left.text.data);
  return (isCountThenLabel || isLabelThenCount) && fontOf(left) !== fontOf(right);
}

export const cramped = (neighbours) => [
  ...neighbours.filter(touch).map(([upper, lower]) => `${nameOfShape(upper)} touches ${nameOfShape(lower)} below it`),
  ...neighbours.filter(runTogether).map(([a, b]) => `${nameOfShape(a)} runs into ${nameOfShape(b)}`),
];
