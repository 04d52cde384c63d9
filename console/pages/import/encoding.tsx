import { useQuery } from "@tanstack/react-query";
import { useId } from "react";
import { t } from "../../text/translate";

export const ENCODINGS = ["utf-8", "windows-1252", "iso-8859-15", "utf-16le", "macintosh"];

const BYTES_READ = 256 * 1024;
const LINES_SHOWN = 3;
const LONGEST_LINE = 160;

/** Only a line with an accent or a sign tells one encoding from another. */
async function sampleOf(file: File, encoding: string): Promise<string> {
  const text = new TextDecoder(encoding).decode(await file.slice(0, BYTES_READ).arrayBuffer(), { stream: true });
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim());
  const telling = lines.flatMap((line) => {
    const place = line.search(/[^ -~\t]/);
    return place < 0 ? [] : line.slice(place < LONGEST_LINE ? 0 : place - LONGEST_LINE / 2);
  });
  return (telling.length > 0 ? telling : lines)
    .slice(0, LINES_SHOWN)
    .map((line) => line.slice(0, LONGEST_LINE).toWellFormed())
    .join("\n");
}

export function TextSample({ file, encoding }: { file: File; encoding: string }) {
  const { data } = useQuery({
    queryKey: ["sample", useId(), encoding],
    queryFn: () => sampleOf(file, encoding),
    gcTime: 0,
  });
  return (
    <figure className="lines">
      <figcaption>
        <small>{t("The text in this encoding. If its accents look wrong, choose another.")}</small>
      </figcaption>
      <pre className="said">{data}</pre>
    </figure>
  );
}
