import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { appRoute } from "@/app/roots";
import { allValues, oneValue } from "@/app/search";
import { editorTabs, orders, shelves, type ListView } from "./views";

export const linkRoutes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/links",
    validateSearch: (search): ListView => ({
      search: oneValue(search.search),
      tag: search.tag === undefined ? undefined : allValues(search.tag),
      domain: oneValue(search.domain),
      status: shelves.find((shelf) => shelf === search.status),
      sort: orders.find((order) => order === search.sort),
    }),
    component: lazyRouteComponent(() => import("./list/page"), "LinksPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/links/new",
    component: lazyRouteComponent(() => import("./editor/page"), "NewLinkPage"),
  }),
  createRoute({
    getParentRoute: () => appRoute,
    path: "/links/campaign",
    component: lazyRouteComponent(() => import("./campaign/page"), "CampaignPage"),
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
