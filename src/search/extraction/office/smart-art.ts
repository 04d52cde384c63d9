import { groupBy } from "../../../core/lists.js";
import { DEEPEST_NESTING, tooDeep } from "../refusal.js";
import type { Block } from "../writing/blocks.js";
import { inlineText, type Span } from "../writing/inline.js";
import { childOf, type Element, findAll } from "./xml.js";

function spanOf(run: Element): Span {
  const { strike = "noStrike", baseline = "0" } = childOf(run, "a:rPr")?.attributes ?? {};
  const rise = Number.parseFloat(baseline);
  return {
    text: run.name === "a:br" ? "\n" : (childOf(run, "a:t")?.text ?? ""),
    isStruck: strike !== "noStrike",
    position: rise > 0 ? "raised" : rise < 0 ? "lowered" : undefined,
  };
}

/** Text in the drawing language that Word shares with PowerPoint. */
export const drawnText = (holder: Element) =>
  inlineText(findAll(holder, "a:p").flatMap(({ children }) => [...children.map(spanOf), { text: "\n" }]));

/** The boxes of a diagram as a list. They are stored as they were typed, and their connections give their order. */
export function smartArtBlocks(data: Element | undefined): Block[] {
  const points = new Map(findAll(data, "dgm:pt").map((point) => [point.attributes.modelId, point]));
  const connections = findAll(data, "dgm:cxn")
    .map(({ attributes }) => attributes)
    .filter(({ type = "parOf" }) => type === "parOf")
    .sort((a, b) => Number(a.srcOrd) - Number(b.srcOrd));
  const under = groupBy(connections, ({ srcId }) => srcId);
  const blocks: Block[] = [];
  function visit(id: string | undefined, depth: number) {
    const point = points.get(id);
    if (!point) return;
    if (depth > DEEPEST_NESTING) throw tooDeep();
    points.delete(id);
    const text = drawnText(point);
    if (text) blocks.push({ kind: "paragraph", label: "-", depth, text });
    for (const { destId } of under.get(id) ?? []) visit(destId, depth + 1);
  }
  for (const [id, { attributes }] of points) if (attributes.type === "doc") visit(id, 0);
  for (const id of points.keys()) visit(id, 1);
  return blocks;
}
