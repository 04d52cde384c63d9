import { fitsAcross, fitsDown, SLACK, viewport } from "./geometry.js";
import { nameOf, quote } from "./names.js";
import { rectsOfText } from "./scene.js";

function cutterOf({ inks, around }, screen) {
  if (!inks.every((ink) => fitsAcross(ink, around.clip))) return nameOf(around.cutAcrossBy, "");
  if (!inks.every((ink) => fitsDown(ink, around.clip))) return nameOf(around.cutDownBy, "");
  if (!around.scrollsAcross && !inks.every((ink) => fitsAcross(ink, screen))) return "the viewport's side";
  return null;
}

function cutText(run, screen) {
  const cutter = cutterOf(run, screen);
  return cutter ? `${nameOf(run.element, run.text.data)} is cut by ${cutter}` : [];
}

/** Ids, addresses and paths have to break somewhere. */
const isIdentifier = (token) => token.length > 30 || /[_/\\@=]|\p{L}\.\p{L}/u.test(token);

/** A line may end at a hyphen, so each side of one is a word. */
const WORD = /[\p{Script=Latin}\p{M}\d]+(?:[.,]\d+)*/gu;

function* wordsIn(sentence) {
  for (const { 0: token, index: start } of sentence.matchAll(/\S+/g)) {
    if (isIdentifier(token)) continue;
    for (const { 0: word, index } of token.matchAll(WORD)) {
      const isSerial = word.length > 12 && /\d/.test(word);
      if (!isSerial) yield { word, start: start + index };
    }
  }
}

const widthOf = ({ left, right }) => right - left;

function brokenWord({ text, element, inks }, screen) {
  // In a wider box, a word that breaks would not fit the viewport easily either.
  const isNarrow = inks.length > 1 && inks.every((ink) => widthOf(ink) < widthOf(screen) / 2);
  if (!isNarrow || element.closest("pre, code, kbd, samp") || getComputedStyle(element).hyphens === "auto") return [];
  for (const { word, start } of wordsIn(text.data)) {
    const parts = rectsOfText(text, start, start + word.length);
    const isBroken = parts.some((part) => part.top > parts[0].top + SLACK);
    if (isBroken) return `${nameOf(element, text.data)} breaks the word ${quote(word)} in the middle`;
  }
  return [];
}

/** Only the browser knows what its arrow takes, so it lays out a copy that holds the chosen option alone. */
function widthNeededBy(select) {
  const copy = select.cloneNode(false);
  copy.append(new Option(select.selectedOptions[0].label));
  const { font, padding, border } = getComputedStyle(select);
  Object.assign(copy.style, { font, padding, border, position: "fixed", width: "auto", minWidth: 0, maxWidth: "none" });
  select.after(copy);
  const needed = copy.offsetWidth;
  copy.remove();
  return needed;
}

function narrowSelect(field) {
  const isDropDown = field.type === "select-one" && field.selectedOptions.length > 0;
  if (!isDropDown || widthNeededBy(field) <= field.offsetWidth + SLACK) return [];
  return `${nameOf(field)} is too narrow for ${quote(field.selectedOptions[0].label)}`;
}

function isDrawnByStyle(element) {
  const hasMark = (pseudo) => getComputedStyle(element, pseudo).content !== "none";
  return getComputedStyle(element).backgroundImage !== "none" || hasMark("::before") || hasMark("::after");
}

function blankControl({ element, hasContent }) {
  return hasContent || isDrawnByStyle(element) ? [] : `${nameOf(element)} has nothing visible in it`;
}

export function clipped({ texts, fields, pressables }) {
  const screen = viewport();
  return [
    ...texts.flatMap((run) => cutText(run, screen)),
    ...texts.flatMap((run) => brokenWord(run, screen)),
    ...fields.flatMap(narrowSelect),
    ...pressables.flatMap(blankControl),
  ];
}
