// What a list that takes groupBy adds up. SQL gives a tally for each group, and their sum is the list's totals.
import Big from "big.js";
import { groupBy } from "../../core/lists.js";
import { compareText } from "../../core/text.js";

export interface Tally<Sum extends string> {
  /** Null for "none". */
  key: string | null;
  count: number;
  sums: Record<Sum, Big>;
}

const ZERO = new Big(0);

export function totalOf<Sum extends string>(
  tallies: Tally<Sum>[],
  names: readonly Sum[],
  key: string | null = null,
): Tally<Sum> {
  const sumOf = (name: Sum) => tallies.reduce((sum, { sums }) => sum.plus(sums[name]), ZERO);
  const sums = Object.fromEntries(names.map((name) => [name, sumOf(name)])) as Record<Sum, Big>;
  return { key, count: tallies.reduce((sum, { count }) => sum + count, 0), sums };
}

/** Joins the tallies whose keys stand for one group, as those of merged records do. */
export function rekeyed<Sum extends string>(
  tallies: Tally<Sum>[],
  names: readonly Sum[],
  keyOf: (key: string) => string,
) {
  const groups = groupBy(tallies, ({ key }) => key && keyOf(key));
  return [...groups].map(([key, some]) =>
    some.length === 1 && some[0]?.key === key ? some[0] : totalOf(some, names, key),
  );
}

export const inOrderOfKey = <Sum extends string>(tallies: Tally<Sum>[]) =>
  tallies.toSorted((a, b) => compareText(a.key ?? "", b.key ?? ""));

export function largestFirst<Sum extends string>(tallies: Tally<Sum>[], name: NoInfer<Sum>): Tally<Sum>[] {
  return inOrderOfKey(tallies)
    .map((tally) => ({ tally, size: Math.abs(tally.sums[name].toNumber()) }))
    .sort((a, b) => b.size - a.size || b.tally.count - a.tally.count)
    .map(({ tally }) => tally);
}
