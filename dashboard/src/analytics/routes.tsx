import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { appRoute, rootRoute } from "@/app/roots";
import type { Search } from "@/app/search";

const validateSearch = (search: Record<string, unknown>) => search as Search;

export const analyticsRoutes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/analytics",
    validateSearch,
    component: lazyRouteComponent(() => import("./page"), "AnalyticsPage"),
  }),
] as const;

export const analyticsPublicRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/report/$token",
    validateSearch,
    component: lazyRouteComponent(() => import("./report"), "ReportPage"),
  }),
] as const;
