import { createRoute } from "@tanstack/react-router";
import { appRoute, rootRoute } from "@/app/roots";

export const analyticsRoutes = [createRoute({ getParentRoute: () => appRoute, path: "/analytics" })] as const;

export const analyticsPublicRoutes = [
  createRoute({ getParentRoute: () => rootRoute, path: "/report/$token" }),
] as const;
