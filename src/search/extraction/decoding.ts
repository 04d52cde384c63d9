import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { quote } from "../../core/text.js";
import { Refusal } from "./refusal.js";

const ADVICE = "Attach it again, naming its `encoding` (`--encoding` on the command line)";
const SAMPLED_BYTES = 4096;

/** In UTF-16, every other byte of Latin text is zero. */
function likelyEncoding(bytes: Uint8Array): string {
  const sample = bytes.subarray(0, SAMPLED_BYTES);
  const zerosAt = (parity: number) => sample.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.abs(odd - even) <= sample.length / 20) return "windows-1252";
  return odd > even ? "utf-16le" : "utf-16be";
}

/** By the file's own mark, else by `named`, else as UTF-8. Nothing is guessed: a wrong guess turns µ into another letter. */
export function decodedText(bytes: Uint8Array, named?: string): string {
  const encoding = getBOMEncoding(bytes) ?? named ?? "UTF-8";
  let text: string;
  try {
    // Node 20's own decoder reads Windows-1252 as Latin-1, and loses "€" and "œ".
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    const problem =
      error instanceof RangeError ? `${quote(encoding)} is not a known encoding` : `It is not in ${encoding}`;
    throw new Refusal(`${problem}. ${ADVICE}, such as ${likelyEncoding(bytes)}.`);
  }
  if (text.includes("\0"))
    throw new Refusal(
      `It holds NUL characters, so it is not ${encoding} text. ${ADVICE}, such as ${likelyEncoding(bytes)}.`,
    );
  return text;
}
