import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { rootRoute } from "@/app/roots";

export const referenceRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: "/api/docs",
  component: lazyRouteComponent(() => import("./page"), "ReferencePage"),
});
