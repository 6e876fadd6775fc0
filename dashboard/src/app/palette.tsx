import { useQuery } from "@tanstack/react-query";
import { useNavigate, type NavigateOptions } from "@tanstack/react-router";
import { Command } from "cmdk";
import {
  ChartLine,
  FileUp,
  FolderCog,
  Link2,
  Megaphone,
  Plus,
  Search,
  Settings,
  UserRound,
  type LucideIcon,
} from "lucide-react";
import { useState } from "react";
import { queryKeys } from "@/api/query-keys";
import { readable } from "@/links/api";
import { iconOf, useFolders, useFolderText } from "@/links/folders";
import { fetchLinks } from "@/links/list/fetch";
import { useListText } from "@/links/list/text";
import { useLinkText } from "@/links/text";
import { Dialog } from "@/ui/dialog";
import { controlClass } from "@/ui/field";
import { ErrorNotice } from "@/ui/notice";
import { useDebounced } from "@/ui/use-debounced";
import { useJumpText } from "./jump-text";
import { useSession } from "./session";
import { useShellText } from "./text";

interface Entry {
  icon: LucideIcon;
  label: string;
  note?: string;
  go: NavigateOptions;
}

const shownLinks = 6;

/** The pages and folders that the user can go to. */
function usePlaces(): Entry[] {
  const t = useShellText();
  const words = useLinkText();
  const { mine } = useListText();
  const note = useFolderText().folder;
  const { canEdit } = useSession();
  const folders = useFolders().data ?? [];
  const making: Entry[] = [
    { icon: Plus, label: words.newLink, go: { to: "/links/new" } },
    { icon: Megaphone, label: words.campaign, go: { to: "/links/campaign" } },
  ];
  return [
    ...(canEdit ? making : []),
    { icon: Link2, label: t.links, go: { to: "/links" } },
    { icon: UserRound, label: mine, go: { to: "/links", search: { created_by: "me" } } },
    { icon: ChartLine, label: t.analytics, go: { to: "/analytics" } },
    { icon: FolderCog, label: words.organise, note: words.organiseHint, go: { to: "/links/organise" } },
    { icon: FileUp, label: canEdit ? t.import : t.export, go: { to: "/import" } },
    { icon: Settings, label: t.settings, go: { to: "/settings" } },
    ...folders.map((folder): Entry => ({
      icon: iconOf(folder),
      label: folder.name,
      note,
      go: { to: "/links", search: { folder: folder.id } },
    })),
  ];
}

/** Goes to a link, a folder or a page from a few typed letters. */
export default function Palette({ onClose }: { onClose: () => void }) {
  const t = useJumpText();
  const navigate = useNavigate();
  const [typed, setTyped] = useState("");
  const search = typed.trim();
  const asked = useDebounced(search, 150);
  const found = useQuery({
    queryKey: queryKeys.linkJumps(asked),
    enabled: asked !== "",
    queryFn: ({ signal }) => fetchLinks({ search: asked }, shownLinks, "", signal),
  });
  // Enter must not open a link that was found for earlier letters.
  const links = (asked === search && found.data?.items) || [];
  const entries = [
    ...usePlaces().filter(({ label, note = "" }) => `${label} ${note}`.toLowerCase().includes(search.toLowerCase())),
    ...links.map(({ id, title, short_url, url }): Entry => ({
      icon: Link2,
      label: title || readable(short_url),
      note: readable(title ? short_url : url),
      go: { to: "/links/$id", params: { id } },
    })),
  ];
  if (search) entries.push({ icon: Search, label: t.searchFor(search), go: { to: "/links", search: { search } } });
  const keys = entries.map(({ go }) => JSON.stringify(go));
  // The first entry is the chosen one, also when links arrive later, until the user picks another of this same list.
  const [picked, setPicked] = useState({ among: "", key: "" });
  const among = keys.join();
  return (
    <Dialog size="md" title={t.jump} onClose={onClose}>
      <Command
        label={t.jump}
        shouldFilter={false}
        vimBindings={false}
        value={picked.among === among && keys.includes(picked.key) ? picked.key : keys[0]}
        onValueChange={(key) => setPicked({ among, key })}
      >
        <Command.Input value={typed} onValueChange={setTyped} placeholder={t.placeholder} className={controlClass} />
        <Command.List label={t.jump} className="mt-2 h-80 overflow-y-auto">
          {entries.map(({ icon: Icon, label, note, go }, place) => (
            <Command.Item
              key={keys[place]}
              value={keys[place]}
              onSelect={() => {
                onClose();
                void navigate(go);
              }}
              className="flex h-10 cursor-pointer items-center gap-2.5 rounded-md px-2.5 data-[selected=true]:bg-subtle"
            >
              <Icon className="text-muted" />
              <span className="max-w-3/4 shrink-0 truncate">{label}</span>
              <span className="ml-auto truncate text-xs text-muted">{note}</span>
            </Command.Item>
          ))}
        </Command.List>
      </Command>
      <ErrorNotice error={found.error} />
    </Dialog>
  );
}
