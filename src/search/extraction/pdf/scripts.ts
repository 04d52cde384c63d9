// How raised and lowered text is written on one line.

const ORDINAL = /^(?:e|er|ers|re|res|ère|ères|è|ème|èmes|eme|es|nd|nde|d|de|st|rd|th)$/;

/** `footnotes` are the marks with which notes on the same page begin. */
export function withSuperscript(base: string, raised: string, footnotes: Set<string>): string {
  if (/^[®™©°*†‡'’′″]/.test(raised)) return base + raised;
  if (ORDINAL.test(raised) && /\d$|^[IVX]{1,5}$/.test(base)) return base + raised;
  if (base === "M" && /^(?:me|lle)s?$/.test(raised)) return base + raised;
  if (raised === "o" && /\d$|^[nN]$/.test(base)) return `${base}°`;
  const takesPower = /(?:^|[^\d.,])10$|(?:^|[^\p{L}])(?:[kcdmµμ]?m|in|ft|s)$/u.test(base);
  const marks = raised.split(",");
  if (marks.every((mark) => footnotes.has(mark)) && !takesPower) return [base, ...marks.map(footnoteMark)].join(" ");
  return `${base}^${raised.replace(/^[−–]/, "-")}`;
}

export const footnoteMark = (raised: string) => `[${raised.replace(/[()]/g, "")}]`;

/** `CO2` is searched for as it is typed; `P_max` and `10_2` would be other words without the mark. */
export const withSubscript = (base: string, lowered: string) =>
  /[\p{L})]$/u.test(base) && /^\d/.test(lowered) ? base + lowered : `${base}_${lowered}`;
