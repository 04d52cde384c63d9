// Names the plain shapes that schedules and forms are marked with.
import { sum } from "../../../core/lists.js";
import { betweenNeighbours, groupsOf, shareOf } from "../layout/series.js";
import type { Dot, Ink } from "./ink.js";

const inkedShare = (dots: Dot[]) => shareOf(dots, ({ isInked }) => isInked);
const inkedOf = (dots: Dot[]) => dots.filter(({ isInked }) => isInked);
const squareRadius = ({ x, y }: Dot) => 2 * Math.max(Math.abs(x - 0.5), Math.abs(y - 0.5));
const roundRadius = ({ x, y }: Dot) => 2 * Math.hypot(x - 0.5, y - 0.5);

/** The inked dots, stretched to run from 0 to 1. */
function stretched(dots: Dot[]): Dot[] {
  const [xs, ys] = [dots.map(({ x }) => x), dots.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  return dots.map((dot) => ({ ...dot, x: (dot.x - left) / width, y: (dot.y - top) / height }));
}

function isCross(stroke: Dot[]): boolean {
  const hasInkAt = (x: number, y: number, reach: number) =>
    stroke.some((dot) => Math.hypot(dot.x - x, dot.y - y) < reach);
  const hasArms = [0.15, 0.85].every((x) => hasInkAt(x, 0.15, 0.13) && hasInkAt(x, 0.85, 0.13));
  const hasNotches = [0, 1].every((edge) => !hasInkAt(0.5, edge, 0.12) && !hasInkAt(edge, 0.5, 0.12));
  const isOnDiagonal = ({ x, y }: Dot) => Math.min(Math.abs(x - y), Math.abs(x + y - 1)) < 0.3;
  return hasArms && hasNotches && hasInkAt(0.5, 0.5, 0.13) && shareOf(stroke, isOnDiagonal) > 0.95;
}

/** One stroke, which goes a short way down and a long way up. */
function isTick(stroke: Dot[]): boolean {
  const slices = [...groupsOf(stroke, ({ x }) => x)]
    .map(([x, dots]) => ({
      x,
      y: sum(dots.map(({ y }) => y)) / dots.length,
      top: dots[0].y,
      bottom: dots.at(-1)?.y ?? 0,
    }))
    .sort((a, b) => a.x - b.x);
  const [first, last] = [slices[0], slices.at(-1)];
  if (!first || !last) return false;
  const foot = slices.reduce((lowest, slice) => (slice.y > lowest.y ? slice : lowest));
  const keepsOn = betweenNeighbours(slices, (from, to) => (to.x <= foot.x ? to.y - from.y : from.y - to.y) > -0.08);
  const hasArms = foot.x > 0.12 && foot.x < 0.52 && first.y > 0.28 && first.y < foot.y - 0.1 && last.y < 0.27;
  return hasArms && keepsOn.every(Boolean) && slices.every(({ top, bottom }) => bottom - top < 0.65);
}

function strokeName(dots: Dot[]): "✓" | "✗" | undefined {
  if (dots.length < 6) return;
  const stroke = stretched(dots);
  if (isCross(stroke)) return "✗";
  return isTick(stroke) ? "✓" : undefined;
}

/** Whether ink runs all the way round at that `radius`, and there is none beyond. */
function isOutlined(dots: Dot[], radius: (dot: Dot) => number): boolean {
  const rim = inkedOf(dots).filter((dot) => radius(dot) > 0.88);
  const sectorOf = ({ x, y }: Dot) => Math.floor((Math.atan2(y - 0.5, x - 0.5) / Math.PI + 1) * 8) % 16;
  return new Set(rim.map(sectorOf)).size === 16 && rim.every((dot) => radius(dot) < 1.14);
}

/** The tick or the cross in an outline, be it drawn or spared from a fill. */
function nameInside(dots: Dot[], radius: (dot: Dot) => number) {
  const within = (reach: number) => dots.filter((dot) => radius(dot) < reach);
  const spared = within(0.85).filter(({ isInked }) => !isInked);
  return strokeName(inkedOf(within(0.7))) ?? strokeName(spared);
}

function circleName(dots: Dot[]): string | undefined {
  const ring = (from: number, to: number) =>
    inkedShare(dots.filter((dot) => roundRadius(dot) >= from && roundRadius(dot) < to));
  if (ring(0, 0.5) === 0) return "○";
  if (ring(0, 0.85) > 0.98) return "●";
  const hasGap = [0.45, 0.55, 0.62, 0.7].some((from) => ring(from, from + 0.12) < 0.25);
  return ring(0, 0.3) === 1 && hasGap && !nameInside(dots, roundRadius) ? "◉" : nameInside(dots, roundRadius);
}

function boxName(dots: Dot[]): string | undefined {
  if (inkedShare(dots.filter((dot) => squareRadius(dot) < 0.6)) === 0) return "☐";
  if (inkedShare(dots.filter((dot) => squareRadius(dot) < 0.85)) > 0.98) return "■";
  return boxed(nameInside(dots, squareRadius));
}

export const boxed = (stroke?: string) => (stroke === "✓" ? "☑" : stroke === "✗" ? "☒" : undefined);

/** How far each dot is inside a triangle that points that way. */
const TRIANGLES: Record<string, (dot: Dot) => number> = {
  "▲": ({ x, y }) => y - 2 * Math.abs(x - 0.5),
  "▼": ({ x, y }) => 1 - y - 2 * Math.abs(x - 0.5),
  "◀": ({ x, y }) => x - 2 * Math.abs(y - 0.5),
  "▶": ({ x, y }) => 1 - x - 2 * Math.abs(y - 0.5),
};

const triangleName = (dots: Dot[]) =>
  Object.entries(TRIANGLES).find(([, depth]) =>
    dots.every((dot) => Math.abs(depth(dot)) < 0.15 || dot.isInked === depth(dot) > 0),
  )?.[0];

export function shapeName({ dots, aspect }: Ink): string | undefined {
  const isEven = aspect > 0.8 && aspect < 1.25;
  if (isEven && isOutlined(dots, roundRadius)) return circleName(dots);
  if (isOutlined(dots, squareRadius)) return isEven || inkedShare(dots) > 0.98 ? boxName(dots) : undefined;
  return aspect > 0.5 && aspect < 2 ? (triangleName(dots) ?? strokeName(inkedOf(dots))) : undefined;
}
