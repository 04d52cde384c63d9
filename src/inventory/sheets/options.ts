// A message names an option between backticks, as in `range`. Each front end puts that in its own words.

export const IMPORT_OPTIONS = [
  "as",
  "machine",
  "site",
  "sheet",
  "range",
  "map",
  "encoding",
  "decimal",
  "skipInvalid",
  "keepNewer",
  "createModelTypes",
] as const;
export type ImportOption = (typeof IMPORT_OPTIONS)[number];

/** Quoted text is matched too, and passed over: it is a user's own, whatever it holds. */
const QUOTED_OR_OPTION = /(?<!\\)"(?:[^"\\]|\\.)*"|`(\w+)`/g;

const optionNamed = (name: string | undefined) => IMPORT_OPTIONS.find((option) => option === name);

export const optionsIn = (message: string) =>
  [...message.matchAll(QUOTED_OR_OPTION)].flatMap(([, name]) => optionNamed(name) ?? []);

export const withOptionsAs = (message: string, word: (option: ImportOption) => string) =>
  message.replace(QUOTED_OR_OPTION, (text, name) => {
    const option = optionNamed(name);
    return option ? word(option) : text;
  });
