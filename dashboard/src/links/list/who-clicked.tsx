import { Download, FileSpreadsheet, FileText } from "lucide-react";
import { apiUrl } from "@/api/client";
import { localZone } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { Button } from "@/ui/button";
import { Menu, MenuItem } from "@/ui/menu";

const useText = messages(
  {
    title: "Who clicked",
    about: "A row for each link of this tag, clicked or not, with people and mail scanners apart.",
    xlsx: "Excel workbook",
    csv: "CSV",
  },
  {
    title: "谁点击了",
    about: "此标签下每个链接一行（含无人点击的），真人与邮件扫描分开统计。",
    xlsx: "Excel 工作簿",
    csv: "CSV",
  },
);

/** Downloads which of a mailing's personal links were clicked. */
export function WhoClicked({ tag }: { tag: string }) {
  const t = useText();
  const trigger = (
    <Button size="sm" variant="ghost" icon={Download}>
      {t.title}
    </Button>
  );
  return (
    <Menu align="start" trigger={trigger}>
      <p className="max-w-60 px-2 pt-1.5 pb-1 text-xs text-muted">{t.about}</p>
      {(["xlsx", "csv"] as const).map((format) => (
        <MenuItem key={format} asChild>
          <a download href={apiUrl("/api/v1/exports/who-clicked", { tag, tz: localZone, format })}>
            {format === "xlsx" ? <FileSpreadsheet /> : <FileText />}
            {t[format]}
          </a>
        </MenuItem>
      ))}
    </Menu>
  );
}
