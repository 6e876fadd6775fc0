import { Link } from "@tanstack/react-router";
import { Pencil } from "lucide-react";
import { useSession } from "@/app/session";
import { Button } from "@/ui/button";
import { Page } from "@/ui/page";
import { Board } from "./board";
import { AnalyticsProvider, useAnalytics } from "./context";
import { ExportMenu } from "./export-menu";
import { soleValue } from "./filters";
import { AsOf } from "./freshness";
import { ProposedMark } from "./mark";
import { MarksButton } from "./mark-list";
import { ShareButton } from "./share";
import { useToolText } from "./text";

export function AnalyticsPage() {
  const t = useToolText();
  const { workspace, canEdit, user } = useSession();
  return (
    <AnalyticsProvider reader={{ workspace: workspace.id, canEdit, admin: user.admin }}>
      <Page title={t.analytics} description={<AsOf />} actions={<Actions />} className="max-w-7xl gap-4">
        <Board />
        <ProposedMark />
      </Page>
    </AnalyticsProvider>
  );
}

function Actions() {
  const t = useToolText();
  const { view, reader } = useAnalytics();
  const id = soleValue(view.filters, "link");
  return (
    <>
      {id && reader.canEdit && (
        <Button asChild variant="ghost" icon={Pencil} className="max-sm:px-2.5">
          <Link to="/links/$id" params={{ id }}>
            <span className="max-sm:sr-only">{t.editLink}</span>
          </Link>
        </Button>
      )}
      <MarksButton />
      <ExportMenu />
      <ShareButton />
    </>
  );
}
