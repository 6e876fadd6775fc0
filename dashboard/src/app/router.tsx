import { createRoute, createRouter, Link, redirect } from "@tanstack/react-router";
import { Compass } from "lucide-react";
import { analyticsPublicRoutes, analyticsRoutes } from "@/analytics/routes";
import { entryRoutes } from "@/entry/routes";
import { linkRoutes } from "@/links/routes";
import { referenceRoute } from "@/reference/routes";
import { settingsPublicRoutes, settingsRoutes } from "@/settings/routes";
import { transferRoutes } from "@/transfer/routes";
import { Button } from "@/ui/button";
import { Empty, Failed, Loading } from "@/ui/states";
import { appRoute, rootRoute } from "./roots";
import { parseSearch, stringifySearch } from "./search";
import { useShellText } from "./text";

const homeRoute = createRoute({
  getParentRoute: () => appRoute,
  path: "/",
  beforeLoad() {
    throw redirect({ to: "/links" });
  },
});

export const router = createRouter({
  routeTree: rootRoute.addChildren([
    appRoute.addChildren([homeRoute, ...linkRoutes, ...analyticsRoutes, ...settingsRoutes, ...transferRoutes]),
    ...entryRoutes,
    referenceRoute,
    ...analyticsPublicRoutes,
    ...settingsPublicRoutes,
  ]),
  parseSearch,
  stringifySearch,
  defaultPreload: "intent",
  defaultPendingComponent: () => <Loading className="p-8" />,
  // Reloading also mends a page whose scripts an upgrade has replaced.
  defaultErrorComponent: ({ error }) => <Failed error={error as Error} retry={() => location.reload()} />,
  defaultNotFoundComponent: NotFound,
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}

function NotFound() {
  const t = useShellText();
  const home = (
    <Button asChild>
      <Link to="/links">{t.toLinks}</Link>
    </Button>
  );
  return <Empty icon={Compass} title={t.notFound} action={home} className="min-h-[70dvh]" />;
}
