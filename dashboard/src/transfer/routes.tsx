import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { appRoute } from "@/app/roots";

export const transferRoutes = [
  createRoute({
    getParentRoute: () => appRoute,
    path: "/import",
    component: lazyRouteComponent(() => import("./page"), "TransferPage"),
  }),
] as const;
