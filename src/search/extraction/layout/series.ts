export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

export const shareOf = <Item>(items: Item[], test: (item: Item, index: number) => unknown) =>
  items.length === 0 ? 0 : items.filter(test).length / items.length;

export type Run<Item> = [Item, ...Item[]];

/** Cuts a list wherever `startsRun` says so. */
export function runsOf<Item>(
  items: Item[],
  startsRun: (item: Item, previous: Item, run: Run<Item>) => boolean,
): Run<Item>[] {
  const runs: Run<Item>[] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && !startsRun(item, run.at(-1) ?? run[0], run)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

/** What `measure` gives for each item and the one after it. */
export function betweenNeighbours<Item, Value>(items: Item[], measure: (before: Item, after: Item) => Value): Value[] {
  const values: Value[] = [];
  let before: Item | undefined;
  for (const after of items) {
    if (before !== undefined) values.push(measure(before, after));
    before = after;
  }
  return values;
}

export function groupsOf<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Run<Item>> {
  const groups = new Map<Key, Run<Item>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export const range = (from: number, to: number) => Array.from({ length: to - from }, (_, step) => from + step);
