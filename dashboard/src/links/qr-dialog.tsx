import { lazy, Suspense } from "react";
import { Dialog } from "@/ui/dialog";
import { Skeleton } from "@/ui/states";
import { readable, type ShortLink } from "./api";
import { useLinkText } from "./text";

// The list is the first screen, and need not wait for the panel and its words.
const QrPanel = lazy(async () => ({ default: (await import("./qr")).QrPanel }));

export function QrDialog({ link, onClose }: { link: ShortLink; onClose: () => void }) {
  const t = useLinkText();
  return (
    <Dialog title={t.qr} description={readable(link.short_url)} onClose={onClose}>
      <Suspense fallback={<Skeleton className="h-80" />}>
        <QrPanel link={link} />
      </Suspense>
    </Dialog>
  );
}
