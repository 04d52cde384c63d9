import ReactMarkdown from "react-markdown";
import { Link } from "react-router";
import remarkFrontmatter from "remark-frontmatter";
import remarkGfm from "remark-gfm";

export interface MarkdownProps {
  text: string;
  /** Gives the console's address of a relative link, if it has one. */
  resolve?(link: string): string | undefined;
}

/** Builds elements and never HTML, so markup in the text stays text. A picture shows as its description. */
export default function Markdown({ text, resolve }: MarkdownProps) {
  return (
    <div className="prose">
      <ReactMarkdown
        remarkPlugins={[
          [remarkGfm, { singleTilde: false }],
          [remarkFrontmatter, ["yaml", "toml"]],
        ]}
        components={{
          h1: "h2",
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, by keyboard too
          table: ({ children }) => <table tabIndex={0}>{children}</table>,
          img: ({ alt }) => <em>{alt}</em>,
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
