import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { appRoute } from "@/app/roots";
import { allValues, oneValue } from "@/app/search";
import { editorTabs, orders, organiseTabs, shelves, type ListView } from "./views";

/** The folder in which a page that makes links starts. */
const inFolder = (search: Record<string, unknown>): { folder?: string } => ({ folder: oneValue(search.folder) });

export const linkRoutes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/links",
    validateSearch: (search): ListView => ({
      search: oneValue(search.search),
      tag: search.tag === undefined ? undefined : allValues(search.tag),
      without: search.without === undefined ? undefined : allValues(search.without),
      folder: oneValue(search.folder),
      created_by: oneValue(search.created_by),
      domain: oneValue(search.domain),
      broken: search.broken === "true" ? "true" : undefined,
      status: shelves.find((shelf) => shelf === search.status),
      sort: orders.find((order) => order === search.sort),
    }),
    component: lazyRouteComponent(() => import("./list/page"), "LinksPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/links/new",
    validateSearch: inFolder,
    component: lazyRouteComponent(() => import("./editor/page"), "NewLinkPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/links/campaign",
    validateSearch: inFolder,
    component: lazyRouteComponent(() => import("./campaign/page"), "CampaignPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/links/organise",
    validateSearch: (search): { tab?: (typeof organiseTabs)[number] } => ({
      tab: organiseTabs.find((tab) => tab === search.tab),
    }),
    component: lazyRouteComponent(() => import("./organise/page"), "OrganisePage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/links/$id",
    validateSearch: (search): { tab?: (typeof editorTabs)[number] } => ({
      tab: editorTabs.find((tab) => tab === search.tab),
    }),
    component: lazyRouteComponent(() => import("./editor/page"), "LinkPage"),
  }),
] as const;
