import { parse as parseToml } from "smol-toml";
import { isMap, parseDocument } from "yaml";

const LONGEST_FRONT_MATTER = 65_536;

const YAML_BLOCK = /^---[ \t]*\r?\n([\s\S]*?)\r?\n(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/;
const TOML_BLOCK = /^\+\+\+[ \t]*\r?\n([\s\S]*?)\r?\n\+\+\+[ \t]*(?:\r?\n|$)/;

export interface FrontMatter {
  /** With its rules. 0 when the page has none. */
  length: number;
  body?: string;
  title?: unknown;
}

function yamlFrontMatter(start: string): FrontMatter | undefined {
  const [whole, body = ""] = YAML_BLOCK.exec(start) ?? [];
  if (!whole) return undefined;
  // A pretty error copies its line, and one long line can hold thousands of errors.
  const yaml = parseDocument(body, { schema: "failsafe", uniqueKeys: false, prettyErrors: false });
  const isValid = yaml.errors.length === 0 && isMap(yaml.contents);
  // Rules around prose are no front matter, but a slip such as "title: Pump: seals" leaves it one.
  if (!isValid && !/^[\w-]+:/.test(body)) return undefined;
  return { length: whole.length, body, title: isValid ? yaml.get("title") : /^title:(.*)$/m.exec(body)?.[1] };
}

function tomlFrontMatter(start: string): FrontMatter | undefined {
  const [whole, body = ""] = TOML_BLOCK.exec(start) ?? [];
  if (!whole) return undefined;
  try {
    const { title, Title } = parseToml(body);
    return { length: whole.length, body, title: title ?? Title };
  } catch {
    return undefined;
  }
}

export function frontMatterOf(page: string): FrontMatter {
  const start = page.slice(0, LONGEST_FRONT_MATTER);
  return yamlFrontMatter(start) ?? tomlFrontMatter(start) ?? { length: 0 };
}
