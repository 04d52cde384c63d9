const LONGEST = 30;

export function quote(text) {
  const line = text.replace(/\s+/g, " ").trim();
  return `"${line.length > LONGEST ? `${line.slice(0, LONGEST)}…` : line}"`;
}

const wordsOf = (element) =>
  element.getAttribute("aria-label") || element.labels?.[0]?.textContent || element.textContent || element.alt || "";

/** Such as `button.quiet "Close"`. */
export function nameOf(element, words = wordsOf(element)) {
  const selector = [element.localName, ...element.classList].join(".");
  return words.trim() ? `${selector} ${quote(words)}` : selector;
}

export const nameOfShape = ({ element, text }) => nameOf(element, text?.data);
