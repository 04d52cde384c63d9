import { normalizeEncoding } from "@exodus/bytes/encoding.js";
import { Parser } from "htmlparser2";
import { type DefaultTreeAdapterTypes, defaultTreeAdapter, parse } from "parse5";
import { decodedText } from "../decoding.js";
import { DEEPEST_NESTING, Refusal, tooDeep } from "../refusal.js";

export type Node = DefaultTreeAdapterTypes.ChildNode;
export type Element = DefaultTreeAdapterTypes.Element;

/** A browser looks at less, but Word and others write much before they name the encoding. */
const BYTES_TO_SEARCH = 16_384;
const MOST_ELEMENTS = 300_000;

export const isElement = (node: Node | DefaultTreeAdapterTypes.ParentNode | null): node is Element =>
  node !== null && "tagName" in node;

export const attributeOf = (element: Element, wanted: string) =>
  element.attrs.find(({ name }) => name === wanted)?.value;

export const hasAttribute = (element: Element, name: string) => attributeOf(element, name) !== undefined;

export function numberIn(element: Element, attribute: string): number | undefined {
  const number = Number.parseInt(attributeOf(element, attribute) ?? "", 10);
  return Number.isSafeInteger(number) ? number : undefined;
}

export const elementsIn = (element: Element): Element[] => element.childNodes.filter(isElement);

/** The outermost elements of that name, however deep. */
export const findAll = (element: Element, name: string): Element[] =>
  elementsIn(element).flatMap((child) => (child.tagName === name ? [child] : findAll(child, name)));

export const rawTextOf = (node: Node): string =>
  isElement(node) ? node.childNodes.map(rawTextOf).join("") : "value" in node ? node.value : "";

function declaredEncoding(bytes: Buffer): string | undefined {
  const start = bytes.toString("latin1", 0, BYTES_TO_SEARCH);
  const labels: (string | undefined)[] = [];
  new Parser({
    onopentag(name, { charset, content = "", "http-equiv": header = "" }) {
      const inHeader = /^content-type$/i.test(header)
        ? /charset ?= ?["']?([\w-]{1,40})/i.exec(content)?.[1]
        : undefined;
      if (name === "meta") labels.push(charset ?? inHeader);
    },
  }).end(start);
  labels.push(/^<\?xml [^<>]{0,40}encoding=["']([\w-]{1,40})/.exec(start)?.[1]);
  const encoding = labels.map((label) => label && normalizeEncoding(label)).find(Boolean);
  // A declaration that can be read as ASCII is not in UTF-16.
  return encoding?.startsWith("utf-16") ? "utf-8" : (encoding ?? undefined);
}

function textOf(bytes: Buffer, named: string | undefined): string {
  try {
    return decodedText(bytes, declaredEncoding(bytes) ?? named);
  } catch (error) {
    // The advice for a page that declares the wrong encoding is to name the right one.
    if (named === undefined) throw error;
    return decodedText(bytes, named);
  }
}

/** The page as a browser builds it, whichever end tags are left out. */
export function parsePage(bytes: Buffer, encoding: string | undefined): Element | undefined {
  let depth = 0;
  let elements = 0;
  const treeAdapter: typeof defaultTreeAdapter = {
    ...defaultTreeAdapter,
    onItemPush() {
      if (++depth > DEEPEST_NESTING) throw tooDeep();
      if (++elements > MOST_ELEMENTS) throw new Refusal("It has more than 300,000 elements. Split it.");
    },
    onItemPop() {
      depth--;
    },
  };
  return parse(textOf(bytes, encoding), { treeAdapter, scriptingEnabled: false }).childNodes.find(isElement);
}
