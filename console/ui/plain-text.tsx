// Text that was read from a PDF, a scan or a Word file. Its tables are drawn, and every other sign is the author's own.

const isRow = (line: string) => line.startsWith("|") && line.trimEnd().endsWith("|");
const isRule = (line: string) => /^[\s|:-]+$/.test(line) && line.includes("---");

const cellsOf = (row: string) =>
  row
    .trimEnd()
    .slice(1, -1)
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll("\\|", "|"));

/** Runs of lines that are all rows of a table, or all not. */
function blocksOf(text: string): string[][] {
  const blocks: string[][] = [];
  for (const line of text.split(/\r?\n/)) {
    const last = blocks.at(-1);
    if (last && isRow(last[0] ?? "") === isRow(line)) last.push(line);
    else blocks.push([line]);
  }
  return blocks;
}

function Grid({ header, rows }: { header: string; rows: string[] }) {
  const cells = (row: string, Cell: "th" | "td") =>
    [...cellsOf(row).entries()].map(([column, text]) =>
      text ? <Cell key={column}>{text}</Cell> : <td key={column} />,
    );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, by keyboard too
    <table tabIndex={0}>
      <thead>
        <tr>{cells(header, "th")}</tr>
      </thead>
      <tbody>
        {[...rows.entries()].map(([place, row]) => (
          <tr key={place}>{cells(row, "td")}</tr>
        ))}
      </tbody>
    </table>
  );
}

export const PlainText = ({ text }: { text: string }) => (
  <div className="prose">
    {[...blocksOf(text).entries()].map(([place, lines]) => {
      const [header = "", rule = "", ...rows] = lines;
      if (isRow(header) && isRule(rule)) return <Grid key={place} header={header} rows={rows} />;
      const paragraph = lines.join("\n").trim();
      return (
        paragraph && (
          <p key={place} className="typed">
            {paragraph}
          </p>
        )
      );
    })}
  </div>
);
