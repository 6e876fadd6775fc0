import { ChevronDown, Download, Link2, MousePointerClick, Receipt } from "lucide-react";
import { apiUrl } from "@/api/client";
import { Button } from "@/ui/button";
import { Menu, MenuItem } from "@/ui/menu";
import { Card, CardHeader } from "@/ui/page";
import { useText } from "./text";

const sheets = ["csv", "xlsx", "ndjson"] as const;
const kinds = [
  { kind: "links", Icon: Link2, formats: sheets },
  { kind: "clicks", Icon: MousePointerClick, formats: [...sheets, "parquet"] },
  { kind: "conversions", Icon: Receipt, formats: [...sheets, "parquet"] },
] as const;

export function Exports() {
  const t = useText();
  return (
    <Card>
      <CardHeader title={t.export} description={t.exportHint} />
      <ul className="divide-y">
        {kinds.map(({ kind, Icon, formats }) => (
          <li key={kind} className="flex items-center gap-3 px-4 py-3.5">
            <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-subtle text-muted max-sm:hidden">
              <Icon />
            </span>
            <div className="min-w-0 grow">
              <p className="font-medium">{t.kinds[kind]}</p>
              <p className="text-[13px] text-muted">{t.exported[kind]}</p>
            </div>
            <Menu
              trigger={
                <Button icon={Download} aria-label={`${t.download}: ${t.kinds[kind]}`}>
                  <span className="max-sm:hidden">{t.download}</span>
                  <ChevronDown className="text-muted" />
                </Button>
              }
            >
              {formats.map((format) => (
                <MenuItem key={format} asChild>
                  <a href={apiUrl(`/api/v1/exports/${kind}`, { format })} download>
                    {t.formats[format]}
                  </a>
                </MenuItem>
              ))}
            </Menu>
          </li>
        ))}
      </ul>
    </Card>
  );
}
