import type { RouteObject } from "react-router";
import { KINDS, kinds } from "./api/kinds";
import { Activity, ChangePage } from "./pages/activity";
import { Audit } from "./pages/admin/audit";
import { Clients } from "./pages/admin/clients";
import { Profiles } from "./pages/admin/profiles";
import { ForAdmins } from "./pages/admin/shared";
import { Tokens } from "./pages/admin/tokens";
import { CheckPage, Checks } from "./pages/checks/page";
import { Attachment, DocPage, Documentation } from "./pages/documentation";
import { Home } from "./pages/home";
import { Import } from "./pages/import/page";
import { Labels } from "./pages/labels/page";
import { Scan } from "./pages/labels/scan";
import { List } from "./pages/list";
import { Proposals } from "./pages/proposals/list";
import { ProposalPage } from "./pages/proposals/page";
import { RecordPage } from "./pages/record/page";
import { Charts } from "./pages/repairs/charts";
import { DueRoutines } from "./pages/repairs/due";
import { RepairLog } from "./pages/repairs/log";
import { Troubleshoot } from "./pages/repairs/troubleshoot";
import { Search } from "./pages/search";
import { SignIn, signInAgain } from "./pages/sign-in";
import { StockTake } from "./pages/stock/counting";
import { StockLevels } from "./pages/stock/levels";
import { Movements } from "./pages/stock/movements";
import { OrderPage, Orders } from "./pages/stock/orders";
import { Shell } from "./ui/shell";
import { SignedIn } from "./ui/signed-in";
import { BrokenPage, NoSuchPage } from "./ui/states";

const PAGES: RouteObject[] = [
  { path: "/", Component: Home },
  ...kinds.flatMap((kind) => [
    { path: `/${KINDS[kind].path}`, element: <List kind={kind} /> },
    { path: `/${KINDS[kind].path}/:id`, element: <RecordPage kind={kind} /> },
  ]),
  { path: "/search", Component: Search },
  { path: "/troubleshoot", Component: Troubleshoot },
  { path: "/repairs", Component: RepairLog },
  { path: "/repairs/due", Component: DueRoutines },
  { path: "/repairs/charts", Component: Charts },
  { path: "/stock", Component: StockLevels },
  { path: "/stock/movements", Component: Movements },
  { path: "/stock/count", Component: StockTake },
  { path: "/stock/orders", Component: Orders },
  { path: "/stock/orders/:id", Component: OrderPage },
  { path: "/checks", Component: Checks },
  { path: "/checks/:check", Component: CheckPage },
  { path: "/labels", Component: Labels },
  // Printed labels lead here for years, so this address never changes.
  { path: "/scan/:id", Component: Scan },
  { path: "/activity", Component: Activity },
  { path: "/activity/:id", Component: ChangePage },
  { path: "/proposals", Component: Proposals },
  { path: "/proposals/:id", Component: ProposalPage },
  { path: "/import", Component: Import },
  { path: "/docs", Component: Documentation },
  { path: "/docs/page", Component: DocPage },
  { path: "/documents/:id", Component: Attachment },
  {
    Component: ForAdmins,
    children: [
      { path: "/admin/profiles", Component: Profiles },
      { path: "/admin/tokens", Component: Tokens },
      { path: "/admin/clients", Component: Clients },
      { path: "/admin/audit", Component: Audit },
    ],
  },
  { path: "/*", Component: NoSuchPage },
];

export const ROUTES: RouteObject[] = [
  {
    element: (
      <SignedIn otherwise={<SignIn />} again={signInAgain}>
        <Shell />
      </SignedIn>
    ),
    errorElement: (
      <main>
        <BrokenPage />
      </main>
    ),
    children: [{ ErrorBoundary: BrokenPage, children: PAGES }],
  },
];
