import { Parser } from "htmlparser2";
import { DEEPEST_NESTING, tooDeep } from "../refusal.js";

export interface Element {
  /** With the usual prefix of its namespace, whichever the file uses. */
  name: string;
  /** By their names without a prefix. */
  attributes: Record<string, string>;
  children: readonly Element[];
  text: string;
}

/** By how a namespace ends, in ordinary and in strict files. */
const PREFIXES: [RegExp, string][] = [
  [/\/wordprocessingml\/(2006\/)?main$/, "w"],
  [/\/officeDocument\/(2006\/)?math$/, "m"],
  [/\/drawingml\/(2006\/)?main$/, "a"],
  [/\/drawingml\/(2006\/)?wordprocessingDrawing$/, "wp"],
  [/\/drawingml\/(2006\/)?picture$/, "pic"],
  [/\/drawingml\/(2006\/)?diagram$/, "dgm"],
  [/\/drawingml\/(2006\/)?spreadsheetDrawing$/, "xdr"],
  [/\/markup-compatibility\/2006$/, "mc"],
  [/\/wordprocessingShape$/, "wps"],
  [/\/wordprocessingGroup$/, "wpg"],
  [/\/wordprocessingCanvas$/, "wpc"],
  [/:vml$/, "v"],
];
const UNDERSTOOD = new Set(["wps", "wpg", "wpc", "wp14", "w14", "a14", "v"]);

export const childOf = (element: Element | undefined, name: string) =>
  element?.children.find((child) => child.name === name);

export const childrenOf = (element: Element | undefined, name: string) =>
  element?.children.filter((child) => child.name === name) ?? [];

export const settingOf = (element: Element | undefined, name: string) => childOf(element, name)?.attributes.val;

export function numberOf(element: Element | undefined, name: string): number | undefined {
  const number = Number.parseInt(settingOf(element, name) ?? "", 10);
  return Number.isSafeInteger(number) ? number : undefined;
}

const withoutPrefix = (name: string) => name.slice(name.indexOf(":") + 1);

export const localName = ({ name }: Element) => withoutPrefix(name);

export const isTrue = (value: string | undefined) => value === "1" || value === "true" || value === "on";

/** A switch is on by being there, unless it says otherwise. */
export function switchOf(element: Element | undefined, name: string): boolean | undefined {
  const child = childOf(element, name);
  return child && isTrue(child.attributes.val ?? "1");
}

/** The outermost elements of that name, however deep. */
export const findAll = (element: Element | undefined, name: string): Element[] =>
  element?.children.flatMap((child) => (child.name === name ? [child] : findAll(child, name))) ?? [];

/** A file gives the same thing twice, for new programs and for old. */
function chosenIn(alternatives: Element, usualPrefix: (prefix: string) => string): readonly Element[] {
  const choices = childrenOf(alternatives, "mc:Choice");
  const understood = choices.find(({ attributes }) =>
    (attributes.Requires ?? "").split(" ").every((prefix) => UNDERSTOOD.has(usualPrefix(prefix))),
  );
  return (understood ?? childOf(alternatives, "mc:Fallback") ?? choices[0])?.children ?? [];
}

/** The usual prefix for each one that a file declares. */
type Prefixes = ReadonlyMap<string, string>;

// A large document has a million elements, and most have no attributes or no children.
const NO_ATTRIBUTES = Object.freeze({});
const NO_CHILDREN: readonly Element[] = [];

/** Gives the root, or nothing if the XML is cut short. */
export function parseXml(xml: string): Element | undefined {
  const open: { element: Element; firstChild: number; declared: Prefixes | undefined }[] = [];
  /** The children so far of all the open elements. */
  const closed: Element[] = [];
  const scopes: Prefixes[] = [];
  const names = new Map<string, string>();
  const usualPrefix = (prefix: string) => scopes.findLast((scope) => scope.has(prefix))?.get(prefix) ?? prefix;

  function nameOf(tag: string): string {
    const known = names.get(tag);
    if (known) return known;
    const prefix = usualPrefix(tag.slice(0, Math.max(tag.indexOf(":"), 0)));
    const name = prefix ? `${prefix}:${withoutPrefix(tag)}` : tag;
    names.set(tag, name);
    return name;
  }
  function onopentag(tag: string, given: Record<string, string>) {
    if (open.length >= DEEPEST_NESTING) throw tooDeep();
    let attributes: Record<string, string> | undefined;
    let declared: Map<string, string> | undefined;
    for (const [name, value] of Object.entries(given)) {
      if (name.startsWith("xmlns")) {
        declared ??= new Map();
        declared.set(name.slice(6), PREFIXES.find(([ending]) => ending.test(value))?.[1] ?? name.slice(6));
      } else {
        attributes ??= {};
        attributes[withoutPrefix(name)] = value;
      }
    }
    if (declared) {
      scopes.push(declared);
      names.clear();
    }
    const element = { name: nameOf(tag), attributes: attributes ?? NO_ATTRIBUTES, children: NO_CHILDREN, text: "" };
    open.push({ element, firstChild: closed.length, declared });
  }
  function onclosetag() {
    const last = open.pop();
    if (!last) return;
    const { element, firstChild, declared } = last;
    if (closed.length > firstChild) element.children = closed.splice(firstChild);
    if (element.name !== "mc:AlternateContent") closed.push(element);
    else for (const child of chosenIn(element, usualPrefix)) closed.push(child);
    if (declared) {
      scopes.pop();
      names.clear();
    }
  }
  function ontext(text: string) {
    const last = open.at(-1);
    if (last) last.element.text += text;
  }

  new Parser({ onopentag, onclosetag, ontext }, { xmlMode: true }).write(xml);
  return open.length === 0 ? closed[0] : undefined;
}
