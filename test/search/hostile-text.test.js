import { describe, expect, test } from "vitest";
import { fold, visibleText, wordsOf } from "../../dist/core/text.js";
import { termsOf } from "../../dist/search/analysis.js";
import { outlineOf } from "../../dist/search/markdown.js";
import { fenceOf } from "../../dist/search/passages.js";

// Nothing is timed here: the texts are large enough for quadratic work to stall the run.

const blocksOf = (page) => outlineOf(page).sections.flatMap(({ blocks }) => blocks);

test("a fence is looked for past any number of spaces", () => {
  const spaces = " ".repeat(2_000_000);
  expect(fenceOf(`${spaces}b`)).toBeUndefined();
  expect(fenceOf(`>${spaces}1.${spaces}~~~~sh`)).toBe("~~~~");
});

describe("combining marks", () => {
  test.each([
    ["out of order", "\u0301\u0323"],
    ["that decompose into two", "\u0f73"],
    ["between hidden characters", "\u0301\u200b\u0323"],
  ])("%s are cut to thirty on a letter", (_, marks) => {
    const text = visibleText(`1${marks.repeat(600_000)} pump`);
    expect(text).toBe(visibleText(`1${marks.repeat(30)} pump`));
    expect(visibleText(`1${marks.repeat(14)} pump`).length).toBeLessThan(text.length);
  });

  test("do not hold up folding or indexing", () => {
    expect(fold(`A${"\u0301\u0323".repeat(500_000)}`)).toBe("a");
    const halfWidth = `a${"\uff9e\u0301".repeat(500_000)} pump`;
    expect(wordsOf(halfWidth).at(-1)).toBe("pump");
    expect(termsOf(halfWidth, "en").at(-1)).toBe("pump");
  });
});

describe("a page", () => {
  test("of quotations that never meet a blank line is read", () => {
    const { sections } = outlineOf(`${"> # a\nb\n".repeat(200_000)}# End`);
    expect(sections.map(({ trail }) => trail)).toEqual([[], ["End"]]);
  });

  test("of wide tables with short rows is read", () => {
    const table = `${"|a".repeat(250)}\n${"|-".repeat(250)}${"\na".repeat(250)}`;
    expect(blocksOf(`${table}\n\n`.repeat(1000))).toEqual(Array(1000).fill({ isTable: true, text: table }));
  });

  test.each(["\ntext", "# Next", "- item", "> quoted", "```", "    code"])("ends a table before %j", (next) => {
    const table = "a | b\n--|--\n1 | 2\nshort";
    expect(blocksOf(`Intro\n${table}\n${next}`)[1]).toEqual({ isTable: true, text: table });
  });

  test("keeps a title in front matter that has thousands of errors", () => {
    expect(outlineOf(`---\ntitle: Pump\ntags: [${",".repeat(65_000)}]\n---\n`).title).toBe("Pump");
  });

  test("reads nested markup in a heading", () => {
    expect(outlineOf("# [![**Pump** `P1`](a.png)](b.md) *and [its [old] seal](c.md)*").title).toBe(
      "**Pump** `P1` and its [old] seal",
    );
  });
});
