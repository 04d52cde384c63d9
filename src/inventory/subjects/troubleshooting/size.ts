const MOST_CHARACTERS = 9900;
const SECTIONS = ["passages", "repairs", "parts", "openComments", "due"] as const;

type Sections = Partial<Record<(typeof SECTIONS)[number], { shown: object[]; total: number }>>;

/** A section that is withheld is absent, and one that is cut has its total beside it. */
type Shown<Given extends Sections> = { withheld?: string[] } & {
  [Name in keyof Given]?: Given[Name] extends { shown: infer Entries } ? Entries : never;
} & { [Name in keyof Given & string as `${Name}Total`]?: number };

/** The reply within its size: the longest section gives up its last entry until it fits, and counts what it had. */
export function fitted<Head extends object, Given extends Sections>(head: Head, sections: Given, withheld: string[]) {
  const open = SECTIONS.filter((name) => !withheld.includes(name)).map((name) => {
    const { shown = [], total = 0 } = sections[name] ?? {};
    return { name, shown: [...shown], total };
  });
  const reply = () => ({
    ...head,
    ...Object.fromEntries(
      open.flatMap(({ name, shown, total }) => [
        [name, shown],
        ...(total > shown.length ? [[`${name}Total`, total]] : []),
      ]),
    ),
    ...(withheld.length > 0 && { withheld }),
  });
  const sizeOf = (value: unknown) => JSON.stringify(value).length;
  while (sizeOf(reply()) > MOST_CHARACTERS) {
    const [longest] = open
      .filter(({ shown }) => shown.length > 0)
      .sort((a, b) => Number(b.shown.length > 1) - Number(a.shown.length > 1) || sizeOf(b.shown) - sizeOf(a.shown));
    if (!longest) break;
    longest.shown.pop();
  }
  return reply() as Head & Shown<Given>;
}
