import { createRoute } from "@tanstack/react-router";
import { appRoute } from "@/app/roots";

export const linkRoutes = [createRoute({ getParentRoute: () => appRoute, path: "/links" })] as const;
