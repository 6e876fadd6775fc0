import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { BookOpen, ChevronsUpDown, LogOut, Plus, UserRound } from "lucide-react";
import { useState } from "react";
import { api, body } from "@/api/client";
import { Avatar } from "@/ui/avatar";
import { FormDialog } from "@/ui/dialog";
import { Field, Input } from "@/ui/field";
import { Menu, MenuChoice, MenuItem, MenuSeparator } from "@/ui/menu";
import { AppearanceItems } from "./appearance";
import { restartAt, useSession } from "./session";
import { useShellText } from "./text";

const triggerClass =
  "flex min-w-0 items-center gap-2.5 rounded-lg p-1.5 text-left transition-colors hover:bg-ink/5 data-[state=open]:bg-ink/5";

// The page that is open may show a link that the other workspace does not have, or hold unsaved changes to ask about.
const open = (workspace: string) => restartAt(`/links?workspace=${workspace}`);

export function WorkspaceMenu() {
  const t = useShellText();
  const { user, workspace, workspaces } = useSession();
  const [creating, setCreating] = useState(false);
  const trigger = (
    <button type="button" aria-label={`${t.workspace}: ${workspace.name}`} className={triggerClass}>
      <Avatar name={workspace.name} className="size-8 rounded-lg text-sm" />
      <span className="min-w-0 grow">
        <span className="block truncate font-medium">{workspace.name}</span>
        <span className="block text-xs text-muted max-md:hidden">{t.roles[workspace.role]}</span>
      </span>
      <ChevronsUpDown className="text-muted" />
    </button>
  );
  const options = workspaces.map(({ id, name }) => ({ value: id, label: name }));
  return (
    <>
      <Menu trigger={trigger} align="start" className="min-w-54">
        <MenuChoice label={t.workspaces} value={workspace.id} options={options} onChange={open} />
        {user.admin && (
          <>
            <MenuSeparator />
            <MenuItem icon={Plus} onSelect={() => setCreating(true)}>
              {t.newWorkspace}
            </MenuItem>
          </>
        )}
      </Menu>
      {creating && <NewWorkspace onClose={() => setCreating(false)} />}
    </>
  );
}

export function NewWorkspace({ onClose }: { onClose: () => void }) {
  const t = useShellText();
  const [name, setName] = useState("");
  const create = useMutation({
    meta: { inline: true },
    mutationFn: () => body(api.POST("/api/v1/workspaces", { body: { name } })),
    onSuccess: ({ id }) => open(id),
  });
  return (
    <FormDialog
      title={t.newWorkspace}
      description={t.newWorkspaceHint}
      action={t.create}
      // It stays busy until the new workspace's page has loaded.
      status={{ isPending: create.isPending || create.isSuccess, error: create.error }}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <Field label={t.name}>
        <Input required value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
    </FormDialog>
  );
}

export function useSignOut() {
  return useMutation({
    mutationFn: () => api.DELETE("/api/v1/session"),
    onSuccess() {
      // The tab's storage may hold unsaved edits, which the next person at this browser must not find.
      sessionStorage.clear();
      restartAt("/sign-in");
    },
  });
}

export function AccountMenu() {
  const t = useShellText();
  const { user } = useSession();
  const signOut = useSignOut();
  const trigger = (
    <button type="button" aria-label={t.account} className={`${triggerClass} shrink-0 md:mt-auto`}>
      <Avatar name={user.name || user.email} className="size-8" />
      <span className="min-w-0 max-md:hidden">
        <span className="block truncate font-medium">{user.name}</span>
        <span className="block truncate text-xs text-muted">{user.email}</span>
      </span>
    </button>
  );
  return (
    <Menu trigger={trigger} align="start" className="min-w-54">
      <AppearanceItems />
      <MenuSeparator />
      <MenuItem asChild>
        <Link to="/settings/$section" params={{ section: "account" }}>
          <UserRound />
          {t.accountSettings}
        </Link>
      </MenuItem>
      <MenuItem asChild>
        <a href="/api/docs" target="_blank">
          <BookOpen />
          {t.reference}
        </a>
      </MenuItem>
      <MenuItem icon={LogOut} onSelect={() => signOut.mutate()}>
        {t.signOut}
      </MenuItem>
    </Menu>
  );
}
