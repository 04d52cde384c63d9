import type { Part } from "../office/archive.js";
import type { Element } from "../office/xml.js";
import type { Asides } from "../writing/asides.js";
import type { Block } from "../writing/blocks.js";
import type { Fields } from "./fields.js";
import type { Notes } from "./notes.js";
import type { Numbering } from "./numbering.js";
import type { Styles } from "./styles.js";

/** One flow of text, such as the body, a note or a text box, and what is needed to read it. */
export interface Story {
  part: Part;
  styles: Styles;
  numbering: Numbering;
  notes: Notes;
  asides: Asides;
  fields: Fields;
  /** Reads another flow, which is in this part unless one is given. */
  read(container: Element, part?: Part): Block[];
}
