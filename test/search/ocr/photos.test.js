import { expect, test } from "vitest";
import { withoutGuesses } from "../../../dist/search/ocr/photos.js";

const WORDS = ["DANGER", "Po12", "GNi", "P83[?]"];
const photo = { pixels: Uint8Array.from({ length: 256 }, (_, at) => at) };
const label = { pixels: Uint8Array.from({ length: 256 }, (_, at) => (at < 40 ? 0 : 230)) };

test.for([
  ["a photo that read poorly keeps its plain words", photo, 3, ["DANGER"]],
  ["a photo that read well keeps all", photo, 30, WORDS],
  ["a label that read poorly keeps all", label, 3, WORDS],
])("%s", ([, picture, sure, expected]) => {
  const reading = { sure, doubtful: 1, marks: { words: WORDS.map((text) => ({ text })), rules: [] } };
  expect(withoutGuesses(reading, picture).marks.words.map(({ text }) => text)).toEqual(expected);
});
