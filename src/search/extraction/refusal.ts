import { type Extracted, noText } from "./pages.js";

/** Stops the reading of a whole file. Its message is for the user. */
export class Refusal extends Error {}

/** In elements. Readers go down a document by recursion. */
export const DEEPEST_NESTING = 250;

export const tooDeep = () => new Refusal(`Its parts are nested over ${DEEPEST_NESTING} deep.`);

/** Merged cells and repeated headers can make much text of a small file. */
export function checkTextSize(characters: number): void {
  if (characters > 20_000_000) throw new Refusal("It has more than 20 million characters of text.");
}

export async function unlessRefused(read: () => Promise<Extracted>): Promise<Extracted> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof Refusal) return noText(error.message);
    throw error;
  }
}
