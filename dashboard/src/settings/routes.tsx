import { createRoute, lazyRouteComponent, redirect } from "@tanstack/react-router";
import { appRoute, rootRoute } from "@/app/roots";

const settingsRoute = createRoute({
  getParentRoute: () => appRoute,
  path: "/settings",
  component: lazyRouteComponent(() => import("./layout"), "SettingsLayout"),
});

const index = createRoute({
  getParentRoute: () => settingsRoute,
  path: "/",
  beforeLoad() {
    throw redirect({ to: "/settings/$section", params: { section: "workspace" }, replace: true });
  },
});

// The sections are small, so the layout holds them all and picks one by this parameter.
const section = createRoute({ getParentRoute: () => settingsRoute, path: "/$section" });

export const settingsRoutes = [settingsRoute.addChildren([index, section])] as const;

export const settingsPublicRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/invite/$token",
    component: lazyRouteComponent(() => import("./invite"), "Invite"),
  }),
] as const;
