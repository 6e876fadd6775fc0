import { Link } from "@tanstack/react-router";
import { Download } from "lucide-react";
import { apiUrl } from "@/api/client";
import { useDesign } from "@/brand/api";
import { useBrandText } from "@/brand/text";
import { Button } from "@/ui/button";
import { readable, type ShortLink } from "./api";
import { useLinkText } from "./text";

/** A link's QR code, with its downloads. */
export function QrPanel({ link }: { link: ShortLink }) {
  const t = useLinkText();
  const brand = useBrandText();
  const design = useDesign();
  // The server ignores "of". It makes the browser load the image again once the short link or the design has changed.
  const address = (query: Record<string, unknown>) =>
    apiUrl(`/api/v1/links/${link.id}/qr`, { ...query, design: "saved" });
  return (
    <div className="flex flex-col gap-3">
      <div className="grid place-items-center rounded-lg bg-subtle p-4">
        <img
          src={design.isPending ? undefined : address({ of: link.short_url + JSON.stringify(design.data) })}
          alt={t.qrOf(readable(link.short_url))}
          className="size-40 rounded-lg bg-white shadow-xs"
        />
      </div>
      <div className="grid grid-cols-2 gap-2">
        {["SVG", "PNG"].map((format) => (
          <Button key={format} asChild icon={Download} size="sm">
            <a
              href={address({ format: format.toLowerCase(), download: true })}
              download
              aria-label={t.download(format)}
            >
              {format}
            </a>
          </Button>
        ))}
      </div>
      <p className="text-xs/normal text-muted">
        {t.qrHint}{" "}
        <Link to="/analytics" search={{ link: link.id, trigger: "qr" }} className="link">
          {t.seeScans}
        </Link>
        {" · "}
        <Link to="/settings/$section" params={{ section: "brand" }} className="link">
          {brand.changeDesign}
        </Link>
      </p>
    </div>
  );
}
