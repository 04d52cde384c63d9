import { clip, visibleText } from "../../core/text.js";
import { type Isolation, ParseFailure, runIsolated } from "../isolation/run.js";
import { type Extracted, type FileToRead, noText } from "./pages.js";

export const couldNotBeRead = ({ message }: Error) =>
  `It could not be read: ${visibleText(clip(message, 200)).replace(/\.$/, "")}.`;

/** Never fails because of the file: one that cannot be read comes back with no pages, and the reason. */
export async function extractText(reader: URL, file: FileToRead, isolation?: Isolation): Promise<Extracted> {
  try {
    return await runIsolated<Extracted>(reader, file, isolation);
  } catch (error) {
    if (!(error instanceof ParseFailure)) throw error;
    return noText(couldNotBeRead(error));
  }
}
