import { createRoute } from "@tanstack/react-router";
import { appRoute } from "@/app/roots";

export const transferRoutes = [createRoute({ getParentRoute: () => appRoute, path: "/import" })] as const;
