import { Download } from "lucide-react";
import { Link, useParams } from "react-router";
import { queryOf } from "../api/client";
import { useTool } from "../api/reads";
import { useSession } from "../api/session";
import type { Replies } from "../api/types";
import { Filters } from "../forms/filters";
import { Documents, downloadAddress, EditDocument, isPhoto, ocrProgress } from "../parts/documents";
import { docAddress, isMarkdownName } from "../parts/passages";
import { t } from "../text/translate";
import { Card, PageFrame, RecordLink, Rows } from "../ui/layout";
import { Markdown } from "../ui/markdown";
import { Pager, useAddress } from "../ui/paged";
import { PlainText } from "../ui/plain-text";
import { Empty, Loaded, LoadedPage, Notice, ServerWords } from "../ui/states";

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

/** The page and the heading that a link in the page at `path` leads to, if it stays among the project's pages. */
function targetOf(link: string, path: string): { path: string; anchor?: string } | undefined {
  try {
    const { protocol, host, pathname, hash } = new URL(
      link,
      `file:///${path.split("/").map(encodeURIComponent).join("/")}`,
    );
    const isPage = protocol === "file:" && !host && isMarkdownName(pathname);
    return isPage
      ? { path: decodeURIComponent(pathname.slice(1)), anchor: decodeURIComponent(hash.slice(1)) }
      : undefined;
  } catch {
    return undefined;
  }
}

/** The page's own heading already says it. */
const withoutTitle = (content: string, title: string) =>
  content.replace(/^# +(.*?)\s*$/m, (heading, text) => (text === title ? "" : heading));

export function DocPage() {
  const [{ project, path = "", anchor, section, words }] = useAddress();
  function resolve(link: string) {
    const target = targetOf(link, path);
    return target && docAddress(target.path, project, { anchor: target.anchor });
  }
  const list = <Link to={`/docs?${queryOf({ project })}`}>{t("Documentation")}</Link>;
  return (
    <LoadedPage query={useTool<{ title: string; content: string }>("read_doc", { project, path })} above={list}>
      {({ title, content }) => (
        <PageFrame title={title} above={list} below={path}>
          <article className="card">
            <Markdown text={withoutTitle(content, title)} resolve={resolve} passage={{ anchor, section, words }} />
          </article>
        </PageFrame>
      )}
    </LoadedPage>
  );
}

function Contents({ document }: { document: Replies["read_document"] }) {
  const { id, name, text, mediaType, reason, progress, ocr, problem } = document;
  const [{ page, anchor, section, words }] = useAddress();
  const resolve = (link: string) =>
    link.startsWith("#") ? `?${queryOf({ page })}&anchor=${link.slice(1)}` : undefined;
  const why = progress || isPhoto(document) ? undefined : (problem ?? (text ? undefined : reason));
  return (
    <>
      {isPhoto(document) && <img className="photo" src={downloadAddress(id)} alt={name} />}
      {progress && <Notice>{t("{0}: {1}", name, ocrProgress(progress))}</Notice>}
      {ocr && text && (
        <Notice tone="warn">{t("This text was read from a picture. Check its figures against the file.")}</Notice>
      )}
      {!text && !isPhoto(document) && (
        <Empty>{t("There is no text to show here. Download the file to open it.")}</Empty>
      )}
      {why && (
        <Notice tone="warn">
          <p>{t("Some or all of this file could not be read.")}</p>
          <ServerWords>{why}</ServerWords>
        </Notice>
      )}
      {text &&
        (mediaType === "text/markdown" ? (
          <Markdown text={text} resolve={resolve} passage={{ anchor, section, words }} />
        ) : (
          <PlainText text={text} />
        ))}
    </>
  );
}

export function Attachment() {
  const { id = "" } = useParams();
  const [{ page }, change] = useAddress();
  return (
    <LoadedPage query={useTool<Replies["read_document"]>("read_document", { documentId: id, page })}>
      {(document) => (
        <PageFrame
          title={document.name}
          above={<RecordLink to={document.attachedTo} />}
          actions={
            <>
              <EditDocument {...document} />
              <a className="button" href={downloadAddress(id)}>
                <Download /> {t("Download")}
              </a>
            </>
          }
        >
          <article className="card">
            <Contents document={document} />
            <Pager {...document} go={(to) => change({ page: to, section: null, words: null, anchor: null }, false)} />
          </article>
        </PageFrame>
      )}
    </LoadedPage>
  );
}
