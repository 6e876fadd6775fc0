import { useQuery } from "@tanstack/react-query";
import { Unlink } from "lucide-react";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { PublicHeader } from "@/app/appearance";
import { readable } from "@/links/api";
import { Page, useTitle } from "@/ui/page";
import { Empty, Loaded } from "@/ui/states";
import { Board } from "./board";
import { AnalyticsProvider } from "./context";
import { ExportMenu } from "./export-menu";
import { AsOf } from "./freshness";
import { isRefusal } from "./queries";
import { useToolText } from "./text";

/** A shared report, which anyone who has its address can read. */
export function ReportPage() {
  const t = useToolText();
  const report = useQuery({
    queryKey: queryKeys.openReport,
    queryFn: ({ signal }) => body(api.GET("/api/v1/report", { signal })),
    refetchInterval: 30_000,
  });
  const gone = isRefusal(report.error);
  return (
    <div className="min-h-dvh">
      <PublicHeader>
        {report.data && !gone && (
          <span className="truncate border-l pl-3 text-muted">{t.sharedBy(report.data.workspace)}</span>
        )}
      </PublicHeader>
      <main>
        {gone ? (
          <Gone />
        ) : (
          <Loaded query={report}>
            {({ name, tag, link }) => (
              <AnalyticsProvider reader={{}}>
                <Page
                  title={name || tag || link?.title || readable(link?.short_url ?? t.report)}
                  description={<AsOf />}
                  actions={<ExportMenu />}
                  className="gap-4 md:pt-3"
                >
                  <Board />
                </Page>
              </AnalyticsProvider>
            )}
          </Loaded>
        )}
      </main>
    </div>
  );
}

function Gone() {
  const t = useToolText();
  useTitle(t.report);
  return (
    <Empty icon={Unlink} title={t.reportGone} className="min-h-[70dvh]">
      {t.reportGoneHint}
    </Empty>
  );
}
