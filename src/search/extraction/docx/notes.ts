import type { Part } from "../office/archive.js";
import { childOf, type Element, findAll, isTrue, numberOf, settingOf } from "../office/xml.js";
import { inOneLine } from "../writing/blocks.js";
import { inlineText } from "../writing/inline.js";
import { inFormat } from "./numbering.js";
import type { Story } from "./story.js";

interface Series {
  name: string;
  part: Part;
  byId: Map<string | undefined, Element>;
  marks: Map<Element, string>;
  format: string;
  next: number;
}

/** Footnotes, endnotes and comments, numbered in the order in which they are cited. */
export class Notes {
  readonly #series = new Map<string, Series>();

  constructor(main: Part) {
    const lastSection = findAll(main.root, "w:sectPr").at(-1);
    for (const [kind, name, usualFormat] of [
      ["footnote", "note", "decimal"],
      ["endnote", "endnote", "lowerRoman"],
      ["comment", "comment", "decimal"],
    ] as const) {
      const part = main.ofType(`${kind}s`);
      const settings = childOf(lastSection, `w:${kind}Pr`) ?? childOf(main.ofType("settings").root, `w:${kind}Pr`);
      this.#series.set(`w:${kind}Reference`, {
        name,
        part,
        byId: new Map(part.root?.children.map((note) => [note.attributes.id, note])),
        marks: new Map(),
        format: settingOf(settings, "w:numFmt") ?? usualFormat,
        next: numberOf(settings, "w:numStart") ?? 1,
      });
    }
  }

  markOf(reference: Element, story: Story): string {
    const series = this.#series.get(reference.name);
    const note = series?.byId.get(reference.attributes.id);
    if (!series || !note) return story.asides.unread("missing note");
    const known = series.marks.get(note);
    if (known !== undefined) return known;
    // A note that cites itself finds this.
    series.marks.set(note, "");
    const number = isTrue(reference.attributes.customMarkFollows) ? "" : inFormat(series.next++, series.format);
    const author = inlineText([{ text: note.attributes.author ?? "" }]);
    const text = inOneLine(story.read(note, series.part));
    const mark = story.asides.note(`${series.name} ${number}`.trim(), author ? `${author}: ${text}` : text);
    series.marks.set(note, mark);
    return mark;
  }
}
