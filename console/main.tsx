import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { HashRouter, Route, Routes } from "react-router";
import { queries } from "./api/client";
import { KINDS, kinds } from "./api/kinds";
import { SignedIn } from "./api/session";
import { Activity } from "./pages/activity";
import { Audit } from "./pages/admin/audit";
import { Clients } from "./pages/admin/clients";
import { Profiles } from "./pages/admin/profiles";
import { ForAdmins } from "./pages/admin/shared";
import { Tokens } from "./pages/admin/tokens";
import { Attachment, DocPage, Documentation } from "./pages/documentation";
import { Home } from "./pages/home";
import { Import } from "./pages/import/page";
import { List } from "./pages/list";
import { Proposals } from "./pages/proposals/list";
import { ProposalPage } from "./pages/proposals/page";
import { RecordPage } from "./pages/record/page";
import { Search } from "./pages/search";
import { SignIn, signInAgain } from "./pages/sign-in";
import { Stock } from "./pages/stock";
import { language } from "./text/translate";
import { Shell } from "./ui/shell";
import { NoSuchPage } from "./ui/states";
import "./style/base.css";
import "./style/layout.css";
import "./style/parts.css";
import "./style/proposals.css";

document.documentElement.lang = language;

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queries}>
    {/* In a transition, the page that was left lives on, and a filter still being typed would lead back to it. */}
    <HashRouter useTransitions={false}>
      <SignedIn otherwise={<SignIn />} again={signInAgain}>
        <Routes>
          <Route element={<Shell />}>
            <Route index element={<Home />} />
            {kinds.map((kind) => (
              <Route key={kind} path={KINDS[kind].path}>
                <Route index element={<List kind={kind} />} />
                <Route path=":id" element={<RecordPage kind={kind} />} />
              </Route>
            ))}
            <Route path="search" element={<Search />} />
            <Route path="stock" element={<Stock />} />
            <Route path="activity" element={<Activity />} />
            <Route path="proposals" element={<Proposals />} />
            <Route path="proposals/:id" element={<ProposalPage />} />
            <Route path="import" element={<Import />} />
            <Route path="docs" element={<Documentation />} />
            <Route path="docs/page" element={<DocPage />} />
            <Route path="documents/:id" element={<Attachment />} />
            <Route path="admin" element={<ForAdmins />}>
              <Route path="profiles" element={<Profiles />} />
              <Route path="tokens" element={<Tokens />} />
              <Route path="clients" element={<Clients />} />
              <Route path="audit" element={<Audit />} />
            </Route>
            <Route path="*" element={<NoSuchPage />} />
          </Route>
        </Routes>
      </SignedIn>
    </HashRouter>
  </QueryClientProvider>,
);
