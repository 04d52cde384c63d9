import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { createHashRouter, RouterProvider } from "react-router";
import { queries } from "./api/client";
import { ROUTES } from "./routes";
import { language } from "./text/translate";
import "./style/base.css";
import "./style/layout.css";
import "./style/dialog.css";
import "./style/forms.css";
import "./style/parts.css";
import "./style/tables.css";
import "./style/trees.css";
import "./style/charts.css";
import "./style/prose.css";
import "./style/proposals.css";
import "./style/labels.css";

document.documentElement.lang = language;

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queries}>
    {/* In a transition, the page that was left lives on, and a filter still being typed would lead back to it. */}
    <RouterProvider router={createHashRouter(ROUTES)} useTransitions={false} />
  </QueryClientProvider>,
);
