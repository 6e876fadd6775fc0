import { createRootRoute, createRoute, lazyRouteComponent, redirect } from "@tanstack/react-router";
import { queries } from "@/api/client";
import { oneValue, type Search } from "./search";
import { instanceQuery, meQuery, switchWorkspace } from "./session";

/** The parent of pages that need no sign-in. */
export const rootRoute = createRootRoute();

/** The parent of pages inside the shell. ?workspace=ID on any of them opens it in that workspace. */
export const appRoute = createRoute({
  getParentRoute: () => rootRoute,
  id: "app",
  component: lazyRouteComponent(() => import("./shell"), "Shell"),
  async beforeLoad({ location, preload }) {
    const me = await queries.ensureQueryData(meQuery);
    if (!me) {
      const instance = await queries.ensureQueryData(instanceQuery);
      if (instance.setup_needed) throw redirect({ to: "/setup" });
      throw redirect({ to: "/sign-in", search: { next: location.pathname === "/" ? undefined : location.href } });
    }
    const wanted = me.workspaces.find(({ id }) => id === oneValue((location.search as Search).workspace));
    if (wanted && !preload) switchWorkspace(wanted.id);
  },
});
