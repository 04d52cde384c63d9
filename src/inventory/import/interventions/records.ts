// The machines and parts that a history's rows name. Nothing is made for them, and nothing is guessed.
import { ToolError } from "../../../core/errors.js";
import { listed } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { mention, PART_KINDS } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { findExactly, findSites } from "../../search/find.js";
import type { ProblemCode } from "../../sheets/problems.js";

export type Refusal = { code: ProblemCode; message: string };

const orNothing = <T>(finding: Promise<T>) =>
  finding.catch((error) =>
    error instanceof ToolError && error.code !== "UNAVAILABLE" ? undefined : Promise.reject(error),
  );

function once<T>(find: (...texts: string[]) => Promise<T>) {
  const found = new Map<string, T>();
  return async (...texts: string[]): Promise<T> => {
    const key = JSON.stringify(texts);
    const value = found.has(key) ? (found.get(key) as T) : await find(...texts);
    found.set(key, value);
    return value;
  };
}

export function recordsOf(reader: Reader) {
  const sitesIn = once((site = "") => orNothing(findSites(reader, site)));

  async function machineNamed(text = "", site = ""): Promise<Entity | Refusal> {
    const only = await orNothing(findExactly(reader, ["machine"], text, "machine"));
    const isByName = !only || fold(only.name) === fold(text);
    if (only && (!isByName || !site)) return only;
    const siteIds = site ? await sitesIn(site) : undefined;
    if (site && !siteIds)
      return { code: "WHICH_SITE", message: `is at ${JSON.stringify(site)}, which is not one known site` };
    const namesakes = await reader
      .from("entities")
      .where("kind", "=", "machine")
      .where("nameKey", "=", fold(text))
      .execute();
    const [first, ...others] = namesakes.filter(({ siteId }) => siteIds?.includes(siteId ?? "") ?? true);
    if (!first)
      return {
        code: "UNKNOWN_RECORD",
        message: `is no machine's reference or name${site && " on that site"}. Import the machines first`,
      };
    if (others.length === 0) return first;
    return {
      code: "WHICH_MACHINE",
      message: `could be the ${listed([first, ...others].map(mention))}. Give its reference, a column for its site, or \`site\``,
    };
  }

  return {
    machineNamed: once(machineNamed),
    partNamed: once((text = "") => orNothing(findExactly(reader, PART_KINDS, text, "item"))),
  };
}
