import { Link } from "@tanstack/react-router";
import { ChevronLeft } from "lucide-react";
import { observable } from "@/app/preference";
import type { ListView } from "./views";
import { useLinkText } from "./text";

/** The search, filters and order that the list last had. */
export const lastListView = observable<ListView>({});

export function BackToLinks() {
  const t = useLinkText();
  return (
    <Link
      to="/links"
      search={lastListView.useValue()}
      activeOptions={{ exact: true }}
      className="-ml-1 flex w-fit items-center gap-0.5 rounded-sm text-[13px] text-muted hover:text-ink"
    >
      <ChevronLeft />
      {t.links}
    </Link>
  );
}
