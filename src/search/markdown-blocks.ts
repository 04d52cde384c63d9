import MarkdownIt, { type StateBlock } from "markdown-it";

// An outline needs to know where a quotation or a table ends, and not what is in it. Left to read their insides,
// markdown-it takes minutes over some pages of a megabyte.

/** Otherwise a line that cannot continue a quotation ends it, and the next one scans all the same lines again. */
function skipQuoted(state: StateBlock, _start: number, end: number): boolean {
  if (state.tokens.at(-1)?.type !== "blockquote_open") return false;
  state.line = end;
  return true;
}

function builtInRule(name: string) {
  const { ruler } = new MarkdownIt().block;
  ruler.enableOnly(name);
  const [rule] = ruler.getRules("");
  if (!rule) throw new Error(`markdown-it has no rule named ${name}`);
  return rule;
}

const opensTable = builtInRule("table");

function endsTable(state: StateBlock, line: number, end: number): boolean {
  const indent = (state.sCount[line] ?? 0) - state.blkIndent;
  if (indent < 0 || indent >= 4 || state.getLines(line, line + 1, 0, false).trim() === "") return true;
  // What interrupts a quotation interrupts a table.
  return state.md.block.ruler.getRules("blockquote").some((opensBlock) => opensBlock(state, line, end, true));
}

/** The built-in rule makes three tokens for each cell, even for those that a short row leaves out. */
function tableWithoutCells(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  if (!opensTable(state, start, end, true)) return false;
  if (silent) return true;
  const { parentType } = state;
  state.parentType = "table";
  let line = start + 2;
  while (line < end && !endsTable(state, line, end)) line++;
  state.push("table", "table", 0).map = [start, line];
  state.parentType = parentType;
  state.line = line;
  return true;
}

/** Finds a page's blocks and their lines. */
export const blockParser = new MarkdownIt({ html: true }).disable(["inline", "text_join"]);
blockParser.block.ruler.at("table", tableWithoutCells, { alt: ["paragraph", "reference"] });
blockParser.block.ruler.before("table", "skip_quoted", skipQuoted);
