import { Link } from "@tanstack/react-router";
import { CornerDownRight } from "lucide-react";
import { lazy, memo, Suspense } from "react";
import { Destination } from "@/analytics/destination";
import type { Schemas } from "@/api/client";
import { useFormat } from "@/i18n/format";
import { Badge } from "@/ui/badge";
import { cn } from "@/ui/cn";
import { CopyButton } from "@/ui/copy";
import { Checkbox } from "@/ui/field";
import { LinkMenu } from "../actions";
import { readable, type ShortLink } from "../api";
import { FolderBadge } from "../folders";
import { LinkLabels } from "../labels";
import { tagClass } from "../tags";
import { useLinkText } from "../text";
import { withoutUtm } from "../utm";
import { ChannelIcon } from "./channel-icon";
import { Sparkline } from "./sparkline";
import { useListText } from "./text";

// It shares code with the Analytics page, which a list without conversions need not fetch.
const SalesNote = lazy(() => import("./sales-note"));

const shownTags = 2;

interface RowProps {
  link: ShortLink;
  trend?: number[];
  sales?: Schemas["BreakdownRow"];
  showFolder: boolean;
  /** Undefined for someone who cannot edit. */
  selected?: boolean;
  onSelect: (id: string) => void;
  onTag: (tag: string) => void;
}

/** One link. The whole row opens it, apart from the controls that lie above. */
export const Row = memo(function Row({ link, trend, sales, showFolder, selected, onSelect, onTag }: RowProps) {
  const t = useListText();
  const words = useLinkText();
  const format = useFormat();
  const name = readable(link.short_url);
  const destination = readable(withoutUtm(link.url)).replace(/^www\./, "");
  // The demo also tags its links, which the label already says.
  const tags = link.tags.filter((tag) => !(link.sample && tag === "sample"));
  const hostEnd = name.indexOf("/") + 1;
  const shortLink = (
    <>
      <span className="min-w-14 truncate font-normal text-muted">{name.slice(0, hostEnd)}</span>
      <span className="max-w-[calc(100%-3.5rem)] shrink-0 truncate">{name.slice(hostEnd)}</span>
    </>
  );
  const copy = (
    <CopyButton text={link.short_url} label={words.copyLink} className="relative h-6 rounded-md [&>svg]:size-3.5" />
  );
  return (
    <li
      className={cn(
        "relative flex items-center gap-3 py-3 pr-2 pl-4 hover:bg-canvas/70",
        selected && "bg-accent-soft/50 hover:bg-accent-soft/50",
      )}
    >
      {selected !== undefined && (
        <label className="relative z-10 -m-3 flex p-3">
          <Checkbox aria-label={t.select(name)} checked={selected} onChange={() => onSelect(link.id)} />
        </label>
      )}
      <ChannelIcon url={link.url} />
      <div className="flex min-w-0 grow gap-x-3 gap-y-1.5 max-lg:flex-col lg:items-center">
        {/* The badges go under the destination rather than cut it short. */}
        <div className="flex min-w-0 grow gap-x-3 gap-y-1.5 max-lg:flex-col lg:flex-wrap lg:items-center">
          <div className="min-w-0 grow">
            <div className="flex flex-wrap items-center gap-x-1.5 gap-y-1">
              <span className="flex max-w-full min-w-0 items-center gap-0.5">
                <Link
                  to="/links/$id"
                  params={{ id: link.id }}
                  title={link.title || name}
                  className="flex min-w-0 rounded-xs font-semibold after:absolute after:inset-0"
                >
                  {link.title ? <span className="truncate">{link.title}</span> : shortLink}
                </Link>
                {!link.title && copy}
              </span>
              <LinkLabels link={link} />
            </div>
            <p className="mt-0.5 flex gap-x-1.5 text-[13px] max-sm:flex-col sm:items-center">
              {link.title && (
                <span className="flex min-w-0 shrink-0 items-center gap-0.5 sm:max-w-3/5">
                  <span className="flex min-w-0">{shortLink}</span>
                  {copy}
                </span>
              )}
              <span className="flex min-w-0 items-center gap-1.5 text-muted">
                <CornerDownRight className="size-3 text-faint" />
                <Destination url={destination} />
              </span>
            </p>
          </div>
          <div className="flex flex-wrap items-center gap-1 empty:hidden">
            {showFolder && link.folder_id && <FolderBadge id={link.folder_id} />}
            {tags.slice(0, shownTags).map((tag) => (
              <button
                key={tag}
                type="button"
                aria-label={t.filterBy(tag)}
                onClick={() => onTag(tag)}
                className={cn(tagClass(tag), "relative h-6 max-w-28")}
              >
                <span className="truncate">{tag}</span>
              </button>
            ))}
            {tags.length > shownTags && (
              <Badge title={tags.slice(shownTags).join(", ")} className="relative h-6">
                +{tags.length - shownTags}
              </Badge>
            )}
          </div>
        </div>
        <Suspense>{sales && <SalesNote sales={sales} />}</Suspense>
      </div>
      <time
        dateTime={link.created_at}
        className="min-w-24 shrink-0 text-right text-[13px] whitespace-nowrap text-muted max-xl:hidden"
      >
        {format.date(link.created_at)}
      </time>
      <Link
        to="/analytics"
        search={{ link: link.id }}
        className="relative -my-1.5 -mr-2 flex h-11 shrink-0 items-center gap-2 rounded-lg px-2 hover:bg-subtle"
      >
        <span className="w-24 max-sm:hidden">{trend && <Sparkline values={trend} />}</span>
        <span className="text-right sm:w-20">
          <span className="block font-semibold tabular-nums">
            {format.compact(link.clicks)} <span className="sr-only">{words.clicks(link.clicks)}</span>
          </span>
          {link.opening_clicks > 0 && (
            <span title={words.openingHint} className="flex justify-end text-[11px] whitespace-nowrap text-muted">
              {words.opening(format.compact(link.opening_clicks))}
            </span>
          )}
        </span>
      </Link>
      <span className="relative">
        <LinkMenu link={link} />
      </span>
    </li>
  );
});
