import { childOf, childrenOf, type Element, numberOf, switchOf } from "../office/xml.js";
import type { Asides } from "../writing/asides.js";
import { type Look, type Span, written } from "../writing/inline.js";
import { spansInFont } from "../writing/symbol-fonts.js";

/** Fields that Word draws anew each time, and whose result it does not save. */
const DRAWN_ANEW = /^(EQ|AUTONUM|AUTONUMLGL|AUTONUMOUT|LISTNUM|BARCODE|DISPLAYBARCODE)$/;
/** Fields that show something, once a program has worked it out. */
const CALCULATED = /^(=.{0,99}|REF|SEQ|STYLEREF|DOCPROPERTY|DOCVARIABLE|MERGEFIELD|INCLUDETEXT|LINK)$/;

interface OpenField {
  code: string;
  form: Element | undefined;
  isInResult: boolean;
}

function formValue(form: Element | undefined): string | undefined {
  const box = childOf(form, "w:checkBox");
  if (box) return (switchOf(box, "w:checked") ?? switchOf(box, "w:default")) ? "☒" : "☐";
  const list = childOf(form, "w:ddList");
  return childrenOf(list, "w:listEntry")[numberOf(list, "w:result") ?? numberOf(list, "w:default") ?? 0]?.attributes
    .val;
}

/** What a field with no saved result shows. */
export function spansOfCode(code: string, look: Look, asides: Asides): Span[] {
  const [first = "", argument = "", ...rest] = code.trim().split(/\s+/);
  const name = first.toUpperCase();
  if (name === "MACROBUTTON" || name === "GOTOBUTTON") return [{ ...look, text: rest.join(" ") }];
  if (name === "SYMBOL") {
    const [, quoted, bare] = /\\f ?(?:"([^"]{1,40})"|(\w{1,40}))/.exec(code) ?? [];
    return spansInFont(String.fromCharCode(Number(argument)), quoted ?? bare, look, asides);
  }
  return DRAWN_ANEW.test(name) || CALCULATED.test(name)
    ? [written(asides.unread("field with no saved result"), look.isStruck)]
    : [];
}

/** A field is a code that nobody sees, and then its result. Both may hold other fields, and cross paragraphs. */
export class Fields {
  readonly #open: OpenField[] = [];
  #openCodes = 0;
  /** The form field that has shown nothing yet. */
  #blank: OpenField | undefined;

  get isInCode(): boolean {
    return this.#openCodes > 0;
  }

  addCode(text: string): void {
    const field = this.#open.at(-1);
    if (field) field.code += text;
  }

  sawText(): void {
    this.#blank = undefined;
  }

  /** Takes a `w:fldChar`, and gives what the field shows in place of a saved result. */
  pass(boundary: Element, look: Look, asides: Asides): Span[] {
    const type = boundary.attributes.fldCharType;
    if (type === "begin") {
      this.#blank = { code: "", form: childOf(boundary, "w:ffData"), isInResult: false };
      this.#open.push(this.#blank);
      this.#openCodes++;
      return [];
    }
    const field = this.#open.at(-1);
    if (!field) return [];
    const hadResult = field.isInResult;
    if (!hadResult) this.#openCodes--;
    field.isInResult = true;
    if (type !== "end") return [];
    this.#open.pop();
    if (this.isInCode) return [];
    const value = formValue(field.form);
    if (value !== undefined) return this.#blank === field ? [{ ...look, text: value }] : [];
    return hadResult ? [] : spansOfCode(field.code, look, asides);
  }
}
