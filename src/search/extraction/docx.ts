import mammoth from "mammoth";
import { type Extracted, type FileToRead, noText, pagesOfText } from "./pages.js";

/** The part of mammoth's document model that carries text. */
interface Element {
  type: string;
  value?: string;
  styleName?: string | null;
  numbering?: object | null;
  children?: Element[];
}

const inline = ({ type, value, children = [] }: Element): string =>
  type === "text"
    ? (value ?? "")
    : type === "tab" || type === "break"
      ? " "
      : children.map(inline).join("") + (type === "paragraph" ? " " : "");

function markdownOf(element: Element): string {
  const { type, styleName, numbering, children = [] } = element;
  if (type === "table") {
    const rows = children.map(
      ({ children: cells = [] }) =>
        `| ${cells.map((cell) => inline(cell).trim().replaceAll("|", "\\|")).join(" | ")} |`,
    );
    return rows.toSpliced(1, 0, `|${"---|".repeat(children[0]?.children?.length ?? 1)}`).join("\n");
  }
  const text = inline(element).trim();
  // Word stores its built-in styles under their English names, whatever its language.
  const level = /^title$/i.test(styleName ?? "") ? "1" : /^heading ([1-6])$/i.exec(styleName ?? "")?.[1];
  if (text === "") return "";
  return level ? `${"#".repeat(Number(level))} ${text}` : numbering ? `- ${text}` : text.replace(/^[#`~]/, "\\$&");
}

export default async function readDocx({ path }: FileToRead): Promise<Extracted> {
  let body: Element[] = [];
  const transformDocument = (document: Element) => {
    body = document.children ?? [];
    return { ...document, children: [] };
  };
  try {
    await mammoth.convertToHtml({ path }, { transformDocument });
  } catch {
    return noText("It is damaged, encrypted, or not a DOCX file.");
  }
  return pagesOfText(body.map(markdownOf).filter(Boolean).join("\n\n"));
}
