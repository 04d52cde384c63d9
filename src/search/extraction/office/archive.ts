import { posix } from "node:path";
import { getBOMEncoding } from "@exodus/bytes/encoding.js";
import { unzipSync } from "fflate";
import { Refusal } from "../refusal.js";
import { type Element, parseXml } from "./xml.js";

/** Pictures are not unpacked, and do not count. */
const MOST_XML_MEGABYTES = 30;

export const damaged = () => new Refusal("It is damaged, encrypted, or not the kind of file that its name says.");

/** By the archive's own list of sizes. No part is unpacked past the size that it declares. */
function xmlFilesIn(bytes: Uint8Array, isWanted: (name: string) => boolean): Map<string, Uint8Array> {
  let size = 0;
  try {
    const files = unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (!/\.(xml|rels)$/i.test(name) || !isWanted(name)) return false;
        size += originalSize;
        if (size <= MOST_XML_MEGABYTES * 1024 * 1024) return true;
        throw new Refusal(`It has more than ${MOST_XML_MEGABYTES} MB of XML, unpacked. Split it.`);
      },
    });
    return new Map(Object.entries(files).map(([name, file]) => [`/${name.replaceAll("\\", "/").toLowerCase()}`, file]));
  } catch (error) {
    throw error instanceof Refusal ? error : damaged();
  }
}

/** One XML file of the archive, and the way to those that it refers to. */
export class Part {
  readonly root: Element | undefined;
  readonly #links = new Map<string, { type: string; path: string }>();
  readonly #opened = new Map<string, Part>();

  constructor(
    private readonly files: Map<string, Uint8Array>,
    readonly path: string,
  ) {
    this.root = this.#xmlAt(path);
    const folder = posix.dirname(path);
    const links = this.#xmlAt(posix.join(folder, "_rels", `${posix.basename(path)}.rels`));
    for (const { attributes } of links?.children ?? []) {
      const { Id = "", Type = "", Target = "" } = attributes;
      this.#links.set(Id, { type: posix.basename(Type), path: posix.resolve(folder, Target) });
    }
  }

  #xmlAt(path: string): Element | undefined {
    const bytes = this.files.get(path.toLowerCase());
    if (!bytes?.length) return undefined;
    const root = parseXml(new TextDecoder(getBOMEncoding(bytes) ?? "utf-8").decode(bytes));
    if (!root) throw damaged();
    return root;
  }

  #open(path: string): Part {
    const part = this.#opened.get(path) ?? new Part(this.files, path);
    this.#opened.set(path, part);
    return part;
  }

  linkTypes(): string[] {
    return Array.from(this.#links.values(), ({ type }) => type);
  }

  linked(id = ""): Part | undefined {
    const link = this.#links.get(id);
    return link && this.#open(link.path);
  }

  /** `usualPath` is for writers that leave the link out. */
  ofType(type: string, usualPath = `/word/${type}.xml`): Part {
    return this.#open([...this.#links.values()].find((link) => link.type === type)?.path ?? usualPath);
  }
}

export const mainPartOf = (bytes: Uint8Array, isWanted = (_name: string) => true) =>
  new Part(xmlFilesIn(bytes, isWanted), "/").ofType("officeDocument", "/word/document.xml");
