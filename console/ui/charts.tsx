import type { ReactNode } from "react";
import { Rows } from "./layout";

export interface Stack {
  /** What stands under the column. */
  name: string;
  /** All its figures in words. */
  title: string;
  /** From the bottom up. Each tone is a class that sets `--fill`. */
  parts: { tone: string; value: number }[];
}

const heightOf = ({ parts }: Stack) => parts.reduce((sum, { value }) => sum + value, 0);

/** Columns over time. The top of the scale is the highest of them. */
export function ColumnChart({
  name,
  stacks,
  format,
}: {
  name: string;
  stacks: Stack[];
  format(value: number): string;
}) {
  const highest = Math.max(0, ...stacks.map(heightOf));
  const ticks = [...new Set([0, stacks.length >> 1, stacks.length - 1])];
  return (
    <div>
      <small>{format(highest)}</small>
      <div className="chart" role="img" aria-label={name}>
        {[...stacks.entries()].map(([place, { title, parts }]) => (
          <div key={place} title={title}>
            {parts.map(({ tone, value }) => (
              <span key={tone} className={tone} style={{ height: `${(100 * value) / (highest || 1)}%` }} />
            ))}
          </div>
        ))}
      </div>
      <div className="split">
        {ticks.map((place) => (
          <small key={place}>{stacks[place]?.name}</small>
        ))}
      </div>
    </div>
  );
}

export interface Bar {
  name: ReactNode;
  value: number;
  figure: string;
}

/** A ranking, with each figure written beside its bar. */
export function BarChart({ bars }: { bars: Bar[] }) {
  const longest = Math.max(0, ...bars.map(({ value }) => value)) || 1;
  return (
    <Rows className="bars" of={bars}>
      {({ name, value, figure }) => (
        <>
          <div className="split">
            <div>{name}</div>
            <b className="number">{figure}</b>
          </div>
          <span className="bar" style={{ width: `${(100 * value) / longest}%` }} />
        </>
      )}
    </Rows>
  );
}
