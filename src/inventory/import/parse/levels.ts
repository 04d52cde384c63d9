/** "1.2.1", as its parts. A spreadsheet may have made "1.2" into "1,2", and "1" into "1.0". */
function stepsOf(text: string): string[] | undefined {
  if (!/^[.\s]*\d+([.,]\d+)*\.?$/.test(text)) return undefined;
  const steps = (text.match(/\d+/g) ?? []).map((step) => String(Number(step)));
  while (steps.length > 1 && steps.at(-1) === "0") steps.pop();
  return steps;
}

/** As a number, 1.10 is 1.1. */
const keyOf = (steps: string[]) => steps.join(".").replace(/^(\d+\.(?:\d*[1-9])?)0+$/, "$1");

const parentKeyOf = (steps: string[]) => keyOf(steps.slice(0, -1));

/** Whether a column numbers its rows as 1, 1.1, 1.2, 2. */
export function isOutline(texts: string[]): boolean {
  const seen = new Set<string>();
  let isNested = false;
  for (const text of texts) {
    const steps = stepsOf(text);
    if (!steps || (steps.length > 1 && !seen.has(parentKeyOf(steps)))) return false;
    isNested ||= steps.length > 1;
    seen.add(keyOf(steps));
  }
  return isNested;
}

export interface Place {
  /** The index of the row that holds this one, if any does. */
  parent?: number;
  isLevelZero?: boolean;
  problem?: string;
}

/** Where each row stands, from a column of levels written as 1, 2, 3 or as 1.2.1. */
export function placesOf(texts: string[]): Place[] {
  const all = texts.map(stepsOf);
  const isDotted = all.some((steps) => steps && steps.length > 1);
  const depthOf = (steps: string[]) => (isDotted && steps.join() !== "0" ? steps.length : Number(steps[0]));
  const shallowest = all.reduce((least, steps) => (steps ? Math.min(least, depthOf(steps)) : least), Infinity);
  const open: { index: number; depth: number; key: string }[] = [];

  return all.map((steps, index): Place => {
    if (!steps) return { problem: "must be a level, such as 2 or 1.2.1" };
    const depth = depthOf(steps);
    while ((open.at(-1)?.depth ?? -1) >= depth) open.pop();
    const above = open.at(-1);
    open.push({ index, depth, key: keyOf(steps) });
    const place = { parent: above?.index, isLevelZero: depth === 0 };
    const isOneStepDown = depth === (above ? above.depth + 1 : shallowest);
    const isUnderAnotherNumber = above && steps.length > 1 && above.key !== parentKeyOf(steps);
    if (isOneStepDown && !isUnderAnotherNumber) return place;
    return { ...place, problem: "has no row of the level above it to belong to. Put each part under its assembly" };
  });
}
