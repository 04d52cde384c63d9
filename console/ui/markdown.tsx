import { lazy, Suspense } from "react";
import { t } from "../text/translate";
import type { MarkdownProps } from "./markdown-view";
import { PlainText } from "./plain-text";
import { Loading, Notice, Reload } from "./states";

const Unformatted = ({ text, isExcerpt }: MarkdownProps) => (
  <>
    {!isExcerpt && (
      <Notice tone="warn">
        <p>{t("Part of the console could not be loaded, so this is shown as plain text.")}</p>
        <Reload />
      </Notice>
    )}
    <PlainText text={text} />
  </>
);

// The parser is a fifth of the console, and most pages do without it.
const MarkdownView = lazy(() => import("./markdown-view").catch(() => ({ default: Unformatted })));

export const Markdown = (props: MarkdownProps) => (
  <Suspense fallback={<Loading />}>
    <MarkdownView {...props} />
  </Suspense>
);
