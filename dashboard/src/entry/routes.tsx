import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { rootRoute } from "@/app/roots";
import { oneValue } from "@/app/search";

export const entryRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/sign-in",
    validateSearch: (search): { next?: string } => ({ next: oneValue(search.next) }),
    component: lazyRouteComponent(() => import("./sign-in"), "SignIn"),
  }),
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/single-sign-on",
    validateSearch: (search): { next?: string; problem?: string } => ({
      next: oneValue(search.next),
      problem: oneValue(search.problem),
    }),
    component: lazyRouteComponent(() => import("./single-sign-on"), "SingleSignOn"),
  }),
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/forgot-password",
    component: lazyRouteComponent(() => import("./reset"), "Forgot"),
  }),
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/reset/$token",
    component: lazyRouteComponent(() => import("./reset"), "Reset"),
  }),
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/setup",
    validateSearch: (search): { token?: string } => ({ token: oneValue(search.token) }),
    component: lazyRouteComponent(() => import("./setup"), "Setup"),
  }),
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/unsubscribe/$token",
    component: lazyRouteComponent(() => import("./unsubscribe"), "Unsubscribe"),
  }),
] as const;
