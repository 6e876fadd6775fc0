import { useNavigate, useSearch } from "@tanstack/react-router";
import { Page } from "@/ui/page";
import { Tabs } from "@/ui/tabs";
import { BackToLinks } from "../back";
import { useLinkText } from "../text";
import { organiseTabs } from "../views";
import { Folders } from "./folders";
import { Tags } from "./tags";
import { Templates } from "./templates";
import { useOrganiseText } from "./text";

/** What the workspace's links share: folders, tags and UTM templates. */
export function OrganisePage() {
  const t = useOrganiseText();
  const words = useLinkText();
  const { tab = "folders" } = useSearch({ from: "/app/links/organise" });
  const navigate = useNavigate({ from: "/links/organise" });
  return (
    <Page title={words.organise} above={<BackToLinks />} className="max-w-3xl">
      <Tabs
        label={words.organise}
        value={tab}
        options={organiseTabs.map((value) => ({ value, label: t.tabs[value] }))}
        onChange={(next) => void navigate({ search: { tab: next }, replace: true })}
        className="-mt-2 mb-5"
      >
        {tab === "folders" && <Folders />}
        {tab === "tags" && <Tags />}
        {tab === "templates" && <Templates />}
      </Tabs>
    </Page>
  );
}
