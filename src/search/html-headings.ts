const LONGEST_HEADING_SOURCE = 2000;

export interface HtmlHeading {
  level: number;
  /** What stands between its tags. */
  inside: string;
  start: number;
  end: number;
}

/** Spaces in place of comments and of what is not markup, so that every position stays. One left open runs to the end. */
function withHiddenBlanked(block: string): string {
  let [shown, closing] = ["", ""];
  const marks = block.matchAll(/<!--|-->|<(pre|script|style|textarea)\b|<\/(?:pre|script|style|textarea)>/gi);
  for (const { 0: mark, 1: name, index } of marks) {
    if (closing === "" && (name || mark === "<!--")) {
      shown += block.slice(shown.length, index);
      closing = name ? `</${name.toLowerCase()}>` : "-->";
    } else if (mark.toLowerCase() === closing) {
      shown += " ".repeat(index + mark.length - shown.length);
      closing = "";
    }
  }
  return closing === "" ? shown + block.slice(shown.length) : shown;
}

/** The `<h1>` to `<h6>` of a block of HTML in a Markdown page, but for those in a comment or a sample of code. */
export function htmlHeadingsIn(block: string): HtmlHeading[] {
  const shown = withHiddenBlanked(block);
  const headings: HtmlHeading[] = [];
  let open: { level: string; start: number; insideAt: number } | undefined;
  for (const { 0: tag, 1: slash, 2: level = "", index } of shown.matchAll(/<(\/?)h([1-6])\b[^<>]{0,500}>/gi)) {
    if (!slash) open = { level, start: index, insideAt: index + tag.length };
    else if (open?.level === level) {
      const inside = shown.slice(open.insideAt, index);
      if (inside.length <= LONGEST_HEADING_SOURCE)
        headings.push({ level: Number(level), inside, start: open.start, end: index + tag.length });
      open = undefined;
    }
  }
  return headings;
}
