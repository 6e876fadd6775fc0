import { useSuspenseQuery } from "@tanstack/react-query";
import { Link, Outlet } from "@tanstack/react-router";
import { ChartLine, FileDown, FileUp, Link2, Settings } from "lucide-react";
import { lazy, Suspense, useEffect, useState } from "react";
import { currentWorkspace } from "@/api/client";
import { Button } from "@/ui/button";
import { Logo } from "@/ui/logo";
import { EntryPage } from "./appearance";
import { Jump } from "./jump";
import { AccountMenu, NewWorkspace, useSignOut, WorkspaceMenu } from "./menus";
import { meQuery, restartAt, switchWorkspace, useSession } from "./session";
import { useShellText } from "./text";

const Gate = lazy(() => import("@/settings/security/gate"));

/** Shows its pages only to a signed-in member of the current workspace. Either can end while a page is open. */
export function Shell() {
  // An owner can change the user's role at any time, and the page's controls follow it.
  const me = useSuspenseQuery({ ...meQuery, refetchInterval: 15_000, refetchOnWindowFocus: "always" }).data;
  const id = currentWorkspace.useValue();
  const workspace = me?.workspaces.find((each) => each.id === id) ?? me?.workspaces[0];
  // The gate stays while its dialog is open, since that ends with the recovery codes.
  const [enrolling, setEnrolling] = useState(false);
  useEffect(() => {
    if (!me) restartAt(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`);
    else if (workspace) switchWorkspace(workspace.id);
  }, [me, workspace, id]);
  if (!me) return null;
  if (!workspace) return <NoWorkspace admin={me.user.admin} />;
  if (enrolling || (workspace.require_two_factor && !me.user.two_factor)) {
    return (
      <Suspense>
        <Gate workspace={workspace} all={me.workspaces} enrolling={enrolling} onEnrolling={setEnrolling} />
      </Suspense>
    );
  }
  return workspace.id === id ? <Frame key={id} /> : null;
}

function Frame() {
  const t = useShellText();
  return (
    <div className="min-h-dvh max-md:bg-surface md:flex">
      <a href="#content" className="floating fixed top-2 left-2 px-3 py-2 not-focus:sr-only">
        {t.skip}
      </a>
      <header className="flex shrink-0 gap-3 max-md:h-14 max-md:items-center max-md:justify-between max-md:border-b max-md:px-2.5 md:sticky md:top-0 md:h-dvh md:w-60 md:flex-col md:p-3">
        <div className="px-2 pt-2.5 pb-1 max-md:hidden">
          <Logo />
        </div>
        <WorkspaceMenu />
        <Jump />
        <Navigation />
        <AccountMenu />
      </header>
      <main
        id="content"
        className="min-w-0 grow bg-surface max-md:pb-16 md:my-2 md:mr-2 md:rounded-xl md:border md:shadow-xs"
      >
        <Outlet />
      </main>
    </div>
  );
}

function Navigation() {
  const t = useShellText();
  const { canEdit } = useSession();
  const pages = [
    { to: "/links", label: t.links, icon: Link2 },
    { to: "/analytics", label: t.analytics, icon: ChartLine },
    { to: "/import", label: canEdit ? t.import : t.export, icon: canEdit ? FileUp : FileDown },
    { to: "/settings", label: t.settings, icon: Settings },
  ];
  return (
    <nav
      aria-label={t.navigation}
      className="flex max-md:fixed max-md:inset-x-0 max-md:bottom-0 max-md:z-40 max-md:border-t max-md:bg-surface md:flex-col md:gap-0.5"
    >
      {pages.map(({ to, label, icon: Icon }) => (
        <Link
          key={to}
          to={to}
          className="flex items-center font-medium whitespace-nowrap text-muted transition-colors hover:text-ink aria-[current=page]:text-accent max-md:h-14 max-md:flex-1 max-md:flex-col max-md:justify-center max-md:gap-1 max-md:text-[11px] md:h-9 md:gap-2.5 md:rounded-lg md:px-3 md:hover:bg-ink/5 md:aria-[current=page]:bg-accent/8"
        >
          <Icon className="max-md:size-5" />
          {label}
        </Link>
      ))}
    </nav>
  );
}

function NoWorkspace({ admin }: { admin: boolean }) {
  const t = useShellText();
  const [creating, setCreating] = useState(false);
  const signOut = useSignOut();
  return (
    <EntryPage title={t.noWorkspace} description={admin ? t.noWorkspaceAdminHint : t.noWorkspaceHint}>
      {admin && (
        <Button variant="primary" onClick={() => setCreating(true)}>
          {t.newWorkspace}
        </Button>
      )}
      <Button onClick={() => signOut.mutate()}>{t.signOut}</Button>
      {creating && <NewWorkspace onClose={() => setCreating(false)} />}
    </EntryPage>
  );
}
