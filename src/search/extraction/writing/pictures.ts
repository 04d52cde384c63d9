import type { Asides } from "./asides.js";
import { inlineText } from "./inline.js";

/** Programs fill a picture's alt text with the name of its file, which says nothing of what it shows. */
const FILE_NAME = /\.(png|jpe?g|gif|bmp|tiff?|emf|wmf|svg|webp)$/i;

export function pictureText(alt: string | undefined, asides: Asides): string {
  const text = inlineText([{ text: alt ?? "" }]).replaceAll("\n", " ");
  return text === "" || FILE_NAME.test(text) ? asides.unread("picture with no alt text") : `[picture: ${text}]`;
}
