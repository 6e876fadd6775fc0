import { Download, FileSpreadsheet, FileText } from "lucide-react";
import { useId } from "react";
import { apiUrl } from "@/api/client";
import { Button } from "@/ui/button";
import { Menu, MenuItem, MenuSeparator } from "@/ui/menu";
import { useAnalytics } from "./context";
import { isAboutBots, soleValue, type Dimension } from "./filters";
import { useToolText } from "./text";

/** Downloads the view, or one breakdown of it, with the very parameters that the page asks with. */
export function ExportMenu({ by }: { by?: Dimension }) {
  const t = useToolText();
  const { selection, comparison, interval, reader, view } = useAnalytics();
  const traffic = by && isAboutBots(by) ? "bot" : selection.traffic;
  const tag = soleValue(view.filters, "tag");
  const query = { ...selection, ...comparison, interval, traffic, by };
  return (
    <Menu
      trigger={
        <Button icon={Download} className="max-sm:px-2.5">
          <span className="max-sm:sr-only">{t.export}</span>
        </Button>
      }
    >
      <Files label={t.exportView} path="/api/v1/stats/export" query={query} />
      {reader.workspace && !by && (
        <>
          <MenuSeparator />
          <Files label={t.exportClicks} path="/api/v1/exports/clicks" query={selection} />
          {tag && (
            <>
              <MenuSeparator />
              <Files label={t.whoClickedAllTime} path="/api/v1/exports/who-clicked" query={{ tag, tz: view.tz }} />
            </>
          )}
        </>
      )}
    </Menu>
  );
}

export function Files({ label, path, query }: { label: string; path: string; query: object }) {
  const t = useToolText();
  const id = useId();
  return (
    <div role="group" aria-labelledby={id}>
      <div id={id} className="px-2 pt-1.5 pb-1 text-xs text-muted">
        {label}
      </div>
      <MenuItem asChild>
        <a download href={apiUrl(path, { ...query, format: "xlsx" })}>
          <FileSpreadsheet />
          {t.workbook}
        </a>
      </MenuItem>
      <MenuItem asChild>
        <a download href={apiUrl(path, { ...query, format: "csv" })}>
          <FileText />
          {t.csv}
        </a>
      </MenuItem>
    </div>
  );
}
