const LONGEST_HEADING_SOURCE = 2000;

export interface HtmlHeading {
  level: number;
  /** What stands between its tags. */
  inside: string;
  start: number;
  end: number;
}

/** The `<h1>` to `<h6>` of a block of HTML in a Markdown page, but for those in a comment or a sample of code. */
export function htmlHeadingsIn(block: string): HtmlHeading[] {
  const shown = block.replace(/<!--[\s\S]*?(?:-->|$)|<(pre|script|style|textarea)\b[\s\S]*?(?:<\/\1>|$)/gi, (hidden) =>
    " ".repeat(hidden.length),
  );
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
