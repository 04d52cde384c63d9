import { Link } from "react-router";
import { queryOf } from "../api/client";
import type { Brief } from "../api/types";
import { t } from "../text/translate";
import { Notes, Rows } from "../ui/layout";
import { Markdown } from "../ui/markdown";
import { clueIn, type Passage } from "../ui/passage";
import { PlainText } from "../ui/plain-text";

/** A hit in an attached document, or in a project's page. */
export interface Hit {
  excerpt: string;
  section?: string | null;
  documentId?: string;
  name?: string;
  page?: number | null;
  ocr?: boolean;
  attachedTo?: Brief;
  project?: string;
  path?: string;
  title?: string;
}

export const isMarkdownName = (name: string) => /\.(md|mdx|markdown)$/i.test(name);

export const docAddress = (path: string, project: unknown, passage?: Passage) =>
  `/docs/page?${queryOf({ project, path, ...passage })}`;

function Found({ documentId, page, project, path = "", title, name, section, excerpt, ocr, attachedTo }: Hit) {
  const passage = { section: section ?? undefined, words: clueIn(excerpt) };
  const to = documentId
    ? `/documents/${documentId}?${queryOf({ page, ...passage })}`
    : docAddress(path, project, passage);
  return (
    <>
      <Link to={to}>{title ?? name}</Link>
      <Notes
        of={[
          attachedTo?.name,
          page && t("page {0}", page),
          section !== title && section,
          ocr && t("read from a picture"),
        ]}
      />
      <div className="excerpt">
        {!documentId || isMarkdownName(name ?? "") ? (
          <Markdown text={excerpt} isExcerpt />
        ) : (
          <PlainText text={excerpt} />
        )}
      </div>
    </>
  );
}

export const Passages = ({ hits }: { hits: Hit[] }) => <Rows of={hits}>{(hit) => <Found {...hit} />}</Rows>;
