import type { Nodes, PhrasingContent } from "mdast";
import { type ReactNode, useEffect, useRef } from "react";
import ReactMarkdown from "react-markdown";
import { Link, useLocation } from "react-router";
import rehypeSlug from "rehype-slug";
import remarkFrontmatter from "remark-frontmatter";
import remarkGfm from "remark-gfm";
import { findPassage, ID_PREFIX, type Passage } from "./passage";

export interface MarkdownProps {
  text: string;
  /** Gives the console's address of a relative link, if it has one. */
  resolve?(link: string): string | undefined;
  /** Where the page opens. */
  passage?: Passage;
  /** Its headings are not the page's. */
  isExcerpt?: boolean;
}

/** Markdown takes the stars of "M4*10 and M5*20" for emphasis. Between a word and a figure, they are times signs. */
function keepTimesSigns(node: Nodes, source: string): void {
  if (!("children" in node)) return;
  const star: PhrasingContent = { type: "text", value: "*" };
  const unwrapped = (child: Nodes): Nodes[] => {
    keepTimesSigns(child, source);
    const start = child.position?.start.offset ?? 0;
    const isTimes =
      child.type === "emphasis" && /^[\p{L}\p{N})]\*\d$/u.test(source.slice(Math.max(0, start - 1), start + 2));
    return isTimes ? [star, ...child.children, star] : [child];
  };
  Object.assign(node, { children: node.children.flatMap(unwrapped) });
}

/** Gives each heading its rank in the console's page, with none skipped: the page's own title is the only first. */
function rankHeadings(root: Nodes): void {
  const above: number[] = [];
  for (const node of "children" in root ? root.children : []) {
    if (node.type !== "heading") continue;
    while ((above.at(-1) ?? 0) >= node.depth) above.pop();
    Object.assign(node, { depth: Math.min(6, above.push(node.depth) + 1) });
  }
}

type Inside = { children?: ReactNode };

// biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, by keyboard too
const ScrollingTable = ({ children }: Inside) => <table tabIndex={0}>{children}</table>;
const HeaderCell = ({ children }: Inside) => (children ? <th>{children}</th> : <td />);
const TaskBox = ({ checked }: { checked?: boolean }) => (checked ? "☑" : "☐");
const Description = ({ alt }: { alt?: string }) => <em>{alt}</em>;

const Lead = ({ children }: Inside) => (
  <p>
    <b>{children}</b>
  </p>
);

const AS_LEADS = { h2: Lead, h3: Lead, h4: Lead, h5: Lead, h6: Lead };

/** Builds elements and never HTML, so markup in the text stays text. A picture shows as its description. */
export default function Markdown({ text, resolve, passage, isExcerpt }: MarkdownProps) {
  const page = useRef<HTMLDivElement>(null);
  const { key } = useLocation();
  // biome-ignore lint/correctness/useExhaustiveDependencies: each visit goes to its passage once
  useEffect(() => {
    const found = page.current && passage && findPassage(page.current, passage);
    if (!found) return;
    found.setAttribute("data-found", "");
    found.scrollIntoView();
    return () => found.removeAttribute("data-found");
  }, [key, text]);

  function mend(root: Nodes) {
    keepTimesSigns(root, text);
    rankHeadings(root);
  }

  return (
    <div className="prose" ref={page}>
      <ReactMarkdown
        remarkPlugins={[[remarkGfm, { singleTilde: false }], [remarkFrontmatter, ["yaml", "toml"]], () => mend]}
        rehypePlugins={[[rehypeSlug, { prefix: ID_PREFIX }]]}
        components={{
          h1: "h2",
          ...(isExcerpt && AS_LEADS),
          table: ScrollingTable,
          th: HeaderCell,
          input: TaskBox,
          img: Description,
          a({ href = "", children }) {
            if (/^(https?|mailto):/i.test(href))
              return (
                <a href={href} target="_blank" rel="noreferrer">
                  {children}
                </a>
              );
            const to = resolve?.(href);
            return to ? <Link to={to}>{children}</Link> : children;
          },
        }}
      >
        {text}
      </ReactMarkdown>
    </div>
  );
}
