import { line, text } from "../../support/drawn-pdfs.js";

/** Rows of 20 points from `top` down, with each cell beginning at its x. */
export const rows = (xs, top, ...cells) =>
  cells.flatMap((row, y) => row.map((cell, x) => (cell ? text(xs[x], top - 14 - 20 * y, cell) : ""))).join("");

export const levels = (left, right, ys) => ys.map((y) => line(left, y, right, y)).join("");

export const grid = (xs, ys) => levels(xs[0], xs.at(-1), ys) + xs.map((x) => line(x, ys[0], x, ys.at(-1))).join("");

export const table = (header, ...body) =>
  [
    `| ${header.join(" | ")} |`,
    `|${"---|".repeat(header.length)}`,
    ...body.map((row) => `| ${row.join(" | ")} |`),
  ].join("\n");
