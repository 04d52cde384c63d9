import { listOf, stringFrom } from "./engine.js";
import type { Pdf } from "./open.js";

const CHECK_BOX = 2;
const RADIO_BUTTON = 3;
const COMBO_BOX = 4;
const LIST_BOX = 5;
const TEXT_FIELD = 6;
const PASSWORD_FLAG = 1 << 13;

export function entryOf({ engine }: Pdf, annotation: number, key: string): string {
  const address = engine.answer + 32;
  const read = (buffer: number, length: number) => {
    engine.HEAPU8.set(Buffer.from(`${key}\0`), address);
    return engine._FPDFAnnot_GetStringValue(annotation, address, buffer, length);
  };
  return stringFrom(engine, read);
}

const box = (isTicked: boolean) => (isTicked ? "☑" : "☐");

/** What a form's field shows, or `undefined` for a button or a signature, whose face says it. */
export function fieldValueOf(pdf: Pdf, widget: number): string | undefined {
  const { engine, form } = pdf;
  const type = form ? engine._FPDFAnnot_GetFormFieldType(form, widget) : -1;
  const state = entryOf(pdf, widget, "AS");
  if (type <= 0) {
    // Pages that are copied into another file leave their form behind.
    if (state) return box(state !== "Off");
    return engine._FPDFAnnot_GetObjectCount(widget) > 0 ? undefined : entryOf(pdf, widget, "V");
  }
  const value = stringFrom(engine, (buffer, length) =>
    engine._FPDFAnnot_GetFormFieldValue(form, widget, buffer, length),
  );
  if (type === CHECK_BOX || type === RADIO_BUTTON)
    return box(state ? state !== "Off" : !!engine._FPDFAnnot_IsChecked(form, widget));
  if (type === TEXT_FIELD) return engine._FPDFAnnot_GetFormFieldFlags(form, widget) & PASSWORD_FLAG ? "" : value;
  if (type !== COMBO_BOX && type !== LIST_BOX) return;
  const labels = listOf(engine._FPDFAnnot_GetOptionCount(form, widget), (option) => option)
    .filter((option) => engine._FPDFAnnot_IsOptionSelected(form, widget, option))
    .map((option) =>
      stringFrom(engine, (buffer, length) => engine._FPDFAnnot_GetOptionLabel(form, widget, option, buffer, length)),
    );
  return labels.join(", ") || value;
}
