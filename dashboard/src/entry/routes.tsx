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
    path: "/setup",
    validateSearch: (search): { token?: string } => ({ token: oneValue(search.token) }),
    component: lazyRouteComponent(() => import("./setup"), "Setup"),
  }),
] as const;
