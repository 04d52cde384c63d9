import type { Box } from "../words.js";

export type Matrix = [a: number, b: number, c: number, d: number, e: number, f: number];

export interface Point {
  x: number;
  y: number;
}

/** `first`, and then `second`. */
export function combined([a, b, c, d, e, f]: Matrix, second: Matrix): Matrix {
  const [g, h, i, j, k, l] = second;
  return [a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + l];
}

export const pointThrough = (m: Matrix, x: number, y: number): Point => ({
  x: m[0] * x + m[2] * y + m[4],
  y: m[1] * x + m[3] * y + m[5],
});

/** The box around what the rectangle between two corners becomes. */
export function cornersThrough(m: Matrix, x0: number, y0: number, x1: number, y1: number): Box {
  return {
    left: Math.min(m[0] * x0, m[0] * x1) + Math.min(m[2] * y0, m[2] * y1) + m[4],
    right: Math.max(m[0] * x0, m[0] * x1) + Math.max(m[2] * y0, m[2] * y1) + m[4],
    top: Math.min(m[1] * x0, m[1] * x1) + Math.min(m[3] * y0, m[3] * y1) + m[5],
    bottom: Math.max(m[1] * x0, m[1] * x1) + Math.max(m[3] * y0, m[3] * y1) + m[5],
  };
}

export const boxThrough = (matrix: Matrix, { left, top, right, bottom }: Box) =>
  cornersThrough(matrix, left, top, right, bottom);

export const pointBox = ({ x, y }: Point): Box => ({ left: x, top: y, right: x, bottom: y });

/** Turns `page` so that text which runs at `angle`, in degrees clockwise, is level. Its corner stays at the origin. */
export function levelling(angle: number, page: Box): Matrix {
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  const { left, top } = boxThrough([cos, -sin, sin, cos, 0, 0], page);
  return [cos, -sin, sin, cos, -left, -top];
}

/** For a matrix that only turns and moves. */
export const reversed = ([a, b, c, d, e, f]: Matrix): Matrix => [a, c, b, d, -(a * e + b * f), -(c * e + d * f)];
