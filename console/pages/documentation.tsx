import { Download } from "lucide-react";
import { Link, useParams } from "react-router";
import { queryOf, useTool } from "../api/client";
import { useSession } from "../api/session";
import type { Replies } from "../api/types";
import { Filters } from "../forms/filters";
import { Documents, downloadAddress, ocrProgress } from "../parts/documents";
import { t } from "../text/translate";
import { Card, PageFrame, RecordLink, Rows } from "../ui/layout";
import { Markdown } from "../ui/markdown";
import { Pager, useAddress } from "../ui/paged";
import { Empty, Loaded, Notice } from "../ui/states";

export const docAddress = (path: string, project: unknown) => `/docs/page?${queryOf({ project, path })}`;

function Pages({ projects }: { projects: string[] }) {
  const [{ project = projects[0], after }] = useAddress();
  const query = useTool<{ documents: { path: string; title: string }[]; truncated: boolean }>("list_docs", {
    project,
    after,
    limit: 50,
  });
  return (
    <Card title={t("Pages")}>
      {projects.length > 1 && (
        <Filters
          fields={[{ name: "project", control: "choice", options: projects, verbatim: true, required: true }]}
          defaults={{ project }}
        />
      )}
      <Loaded query={query}>
        {({ documents, truncated }) => (
          <>
            {documents.length === 0 && <Empty>{t("Nothing here yet.")}</Empty>}
            <Rows of={documents}>
              {({ path, title }) => (
                <>
                  <Link to={docAddress(path, project)}>{title}</Link>
                  <small>{path}</small>
                </>
              )}
            </Rows>
            <div className="pager">
              {after && <Link to={`?${queryOf({ project })}`}>{t("First page")}</Link>}
              {truncated && (
                <Link to={`?${queryOf({ project, after: documents.at(-1)?.path })}`}>{t("Next page")}</Link>
              )}
            </div>
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function Documentation() {
  const projects = useSession().schemaOf("list_docs")?.properties?.project?.enum;
  return (
    <PageFrame title={t("Documentation")}>
      <div className="columns even">
        {projects && (
          <div>
            <Pages projects={projects} />
          </div>
        )}
        <div>
          <Documents />
        </div>
      </div>
    </PageFrame>
  );
}

export function DocPage() {
  const [{ project, path = "" }] = useAddress();
  const resolve = (link: string) => {
    const base = `file:///${path.split("/").map(encodeURIComponent).join("/")}`;
    try {
      const { protocol, host, pathname } = new URL(link, base);
      const isPage = protocol === "file:" && !host && /^[^#].*\.(mdx?|markdown)\b/i.test(link);
      return isPage ? docAddress(decodeURIComponent(pathname.slice(1)), project) : undefined;
    } catch {
      return undefined;
    }
  };
  return (
    <Loaded query={useTool<{ title: string; content: string }>("read_doc", { project, path })}>
      {({ title, content }) => (
        <PageFrame
          title={title}
          above={<Link to={`/docs?${queryOf({ project })}`}>{t("Documentation")}</Link>}
          below={path}
        >
          <article className="card">
            <Markdown text={content.replace(`# ${title}\n`, "")} resolve={resolve} />
          </article>
        </PageFrame>
      )}
    </Loaded>
  );
}

export function Attachment() {
  const { id = "" } = useParams();
  const [{ page }, change] = useAddress();
  const download = (
    <a className="button" href={downloadAddress(id)}>
      <Download /> {t("Download")}
    </a>
  );
  return (
    <Loaded query={useTool<Replies["read_document"]>("read_document", { documentId: id, page })}>
      {({ name, text, mediaType, attachedTo, reason, progress, ocr, problem, ...paging }) => (
        <PageFrame title={name} above={<RecordLink to={attachedTo} />} actions={download}>
          <article className="card">
            {progress && <Notice>{t("{0}: {1}", name, ocrProgress(progress))}</Notice>}
            {ocr && (
              <Notice tone="warn">{t("This text was read from a picture. Check its figures against the file.")}</Notice>
            )}
            {text && problem && <Notice tone="warn">{problem}</Notice>}
            {!text && (
              <Empty>
                {t("There is no text to show here. Download the file to open it.")} {!progress && (problem ?? reason)}
              </Empty>
            )}
            {text &&
              (/markdown|wordprocessing/.test(mediaType) ? (
                <Markdown text={text} />
              ) : (
                <p className="prose typed">{text}</p>
              ))}
            <Pager {...paging} go={(to) => change({ page: to }, false)} />
          </article>
        </PageFrame>
      )}
    </Loaded>
  );
}
