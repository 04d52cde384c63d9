/** In points, from the top left corner of the page as it is read. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Its box has the height of its line's type, and not that of its own letters. */
export interface Word extends Box {
  text: string;
  /** Placed on its own and not after the word to its left, so that it may begin a cell however near that word is. */
  apart?: boolean;
}

/** What is on a page, from a PDF's own text or from OCR. `rules` are the level and upright lines that it draws. */
export interface PageMarks {
  words: Word[];
  rules: Box[];
  /** Small drawings and pictures. One that is alone in a cell of a table, as a drawn tick is, is written as `[mark]`. */
  icons?: Box[];
}
