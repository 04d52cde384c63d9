import { Link } from "react-router";
import type { RetrievedHit } from "../../src/docs/retriever";
import { queryOf, useTool, type Values } from "../api/client";
import { IfAllowed, useSession } from "../api/session";
import type { Entity, Replies } from "../api/types";
import { label, t } from "../text/translate";
import { Badge, Card, PageFrame, RecordLink, Rows } from "../ui/layout";
import { Markdown } from "../ui/markdown";
import { Paged, useAddress } from "../ui/paged";
import { Empty, Loaded, NotAllowed, Notice } from "../ui/states";
import { docAddress } from "./documentation";

type Hit = Partial<Replies["search_documents"]["hits"][number]> & Pick<RetrievedHit, "path" | "title" | "excerpt">;

function Passages({ title, tool, args }: { title: string; tool: string; args: Values }) {
  return (
    <Card title={title}>
      <Loaded query={useTool<{ hits: Hit[] }>(tool, args)}>
        {({ hits }) =>
          hits.length === 0 ? (
            <Empty>{t("No passage matches.")}</Empty>
          ) : (
            <Rows of={hits}>
              {({ documentId, page, path, title, name, section, excerpt, ocr, attachedTo }) => (
                <>
                  <Link
                    to={documentId ? `/documents/${documentId}?${queryOf({ page })}` : docAddress(path, args.project)}
                  >
                    {title ?? name}
                  </Link>
                  <small>
                    {[
                      attachedTo?.name,
                      page && t("page {0}", page),
                      section !== title && section,
                      ocr && t("read from a picture"),
                    ]
                      .filter(Boolean)
                      .join(" · ")}
                  </small>
                  <div className="excerpt">
                    <Markdown text={excerpt} />
                  </div>
                </>
              )}
            </Rows>
          )
        }
      </Loaded>
    </Card>
  );
}

const Records = ({ query }: { query: string }) => (
  <Card title={t("Inventory")}>
    <Paged<Entity> tool="search_inventory" args={{ query, limit: 15 }} empty="No record matches.">
      {({ items, notice }) => (
        <>
          {notice && <Notice>{t("Nothing matches as typed. These are close.")}</Notice>}
          <Rows of={items}>
            {(hit) => (
              <div className="split">
                <div>
                  <RecordLink to={hit} />
                  {hit.site && <small>{hit.site.path ?? hit.site.name}</small>}
                </div>
                <Badge>{label(hit.type ?? "")}</Badge>
              </div>
            )}
          </Rows>
        </>
      )}
    </Paged>
  </Card>
);

export function Search() {
  const [{ q }] = useAddress();
  const query = q?.trim();
  const { schemaOf, can } = useSession();
  const projects = schemaOf("search_docs")?.properties?.project?.enum ?? [];
  if (projects.length === 0 && !can("search_inventory") && !can("search_documents")) return <NotAllowed />;
  return (
    <PageFrame title={query ? t("Results for “{0}”", query) : t("Search")}>
      {query ? (
        <div className="columns even">
          <div>
            <IfAllowed tool="search_inventory">
              <Records query={query} />
            </IfAllowed>
          </div>
          <div>
            {projects.map((project) => (
              <Passages
                key={project}
                title={t("{0}: {1}", t("Documentation"), project)}
                tool="search_docs"
                args={{ query, project }}
              />
            ))}
            <IfAllowed tool="search_documents">
              <Passages title={t("Attached documents")} tool="search_documents" args={{ query }} />
            </IfAllowed>
          </div>
        </div>
      ) : (
        <Empty>{t("Type a name, a reference or a question in the box above.")}</Empty>
      )}
    </PageFrame>
  );
}
