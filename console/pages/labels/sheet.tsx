import { encode } from "uqr";
import type { Label } from "./contents";

/** Common sheets of sticky labels, and how many each holds. Their measures are in labels.css. */
export const SHEETS: Record<string, number> = { a4: 24, letter: 30 };

/** The quiet zone that the standard asks for, in modules. */
const MARGIN = 4;

/** What fits beside the code on the smaller label. */
const LONGEST_TITLE = 54;
const LONGEST_LINE = 44;

const clipped = (text: string, longest: number) =>
  text.length > longest ? `${text.slice(0, longest - 1).toWellFormed()}…` : text;

function QrCode({ text }: { text: string }) {
  const { size, data } = encode(text, { ecc: "M", border: MARGIN });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg viewBox={`0 0 ${size} ${size}`} shapeRendering="crispEdges" aria-hidden="true">
      <path d={squares.join("")} />
    </svg>
  );
}

interface SheetsProps {
  labels: Label[];
  sheet: string;
  /** The places of the first sheet that are already used. */
  skipped: number;
  consoleUrl: string;
}

export function Sheets({ labels, sheet, skipped, consoleUrl }: SheetsProps) {
  const perSheet = SHEETS[sheet] ?? 1;
  const places = [...Array.from({ length: skipped % perSheet }, () => undefined), ...labels];
  const starts = places.flatMap((_, place) => (place % perSheet === 0 ? place : []));
  return starts.map((start) => (
    <ul key={start} className={`sheet ${sheet}`}>
      {[...places.slice(start, start + perSheet).entries()].map(([place, label]) => (
        <li key={place} className={label ? "label" : "label used"}>
          {label && (
            <>
              <QrCode text={`${consoleUrl}#/${label.path}`} />
              <div>
                <b>{clipped(label.title, LONGEST_TITLE)}</b>
                {[...label.lines.entries()].map(
                  ([line, text]) => text && <p key={line}>{clipped(text, LONGEST_LINE)}</p>,
                )}
              </div>
            </>
          )}
        </li>
      ))}
    </ul>
  ));
}
