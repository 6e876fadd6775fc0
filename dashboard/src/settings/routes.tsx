import { createRoute } from "@tanstack/react-router";
import { appRoute, rootRoute } from "@/app/roots";

export const settingsRoutes = [createRoute({ getParentRoute: () => appRoute, path: "/settings" })] as const;

export const settingsPublicRoutes = [createRoute({ getParentRoute: () => rootRoute, path: "/invite/$token" })] as const;
