import { usePrefetchQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import { cn } from "@/ui/cn";
import { Loaded } from "@/ui/states";
import { Bars, usePickRow } from "./bars";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";
import { Dimmed } from "./dimmed";
import { soleValue, without, withValues, type Filter } from "./filters";
import { localNetwork, useValueName } from "./names";
import { sortOf, useBreakdown, useGeoIP } from "./queries";
import { useStale } from "./stale";
import { atlasQuery, WorldMap } from "./world-map";

/** More than there are countries. */
export const everyCountry = 300;

/** The world map. With one country chosen it closes in on that, beside its regions and then a region's cities. */
export function Places() {
  const { view, metric, change } = useAnalytics();
  const countries = useBreakdown("country", { limit: everyCountry });
  const pickCountry = usePickRow("country");
  const region = soleValue(view.filters, "region");
  const country = soleValue(view.filters, "country") || (region || soleValue(view.filters, "city"))?.slice(0, 2);
  const stale = useStale(countries);
  usePrefetchQuery(atlasQuery(Boolean(country)));
  const worldwide = without(view.filters, "country", "region", "city");
  const pick = (code: string) =>
    country
      ? change({ filters: withValues(worldwide, { dimension: "country", exclude: false }, [code]) })
      : pickCountry(code);
  return (
    <Loaded query={countries} rows={5}>
      {({ items }) => (
        <div className="flex h-full flex-col">
          {country && <Trail country={country} region={region} worldwide={worldwide} />}
          <div className={cn("grid grow", country && "sm:grid-cols-[2fr_3fr]")}>
            <Dimmed stale={stale} className={cn("relative m-3", country ? "min-h-40 sm:mr-0" : "min-h-48 sm:min-h-64")}>
              <WorldMap rows={items} rank={sortOf(metric)} focus={country} onPick={pick} />
              {items.length === 1 && items[0]?.value === "" && <LocalHint />}
            </Dimmed>
            {country && (
              <div className="min-w-0">
                <Bars key={region} dimension={region ? "city" : "region"} limit={7} narrow />
              </div>
            )}
          </div>
        </div>
      )}
    </Loaded>
  );
}

/** The way back up: World › Germany › Bavaria. */
function Trail({ country, region, worldwide }: { country: string; region?: string; worldwide: Filter[] }) {
  const t = useCardText();
  const nameOf = useValueName();
  const { change } = useAnalytics();
  const inCountry = withValues(worldwide, { dimension: "country", exclude: false }, [country]);
  const step = (name: string, filters: Filter[]) => (
    <>
      <button type="button" onClick={() => change({ filters })} className="link shrink-0 no-underline">
        {name}
      </button>
      <ChevronRight className="size-3.5 text-muted" />
    </>
  );
  return (
    <div className="-mb-1.5 flex h-9 items-center gap-1 px-4 pt-1.5 text-[13px] sm:px-5">
      {step(t.world, worldwide)}
      {region && step(nameOf("country", country), inCountry)}
      <span className="truncate font-medium">{region ? nameOf("region", region) : nameOf("country", country)}</span>
    </div>
  );
}

/** Explains a blank map to someone who has so far only tried their own link. */
function LocalHint() {
  const t = useCardText();
  const networks = useBreakdown("network", { limit: 1, search: localNetwork }).data;
  if (!networks?.items.length) return null;
  return (
    <p className="floating absolute inset-x-0 bottom-0 z-0 mx-auto w-fit px-3 py-2 text-center text-[13px]">
      {t.localClicks}
    </p>
  );
}

/** The links that the GeoIP data's licences ask for. */
export function PlaceCredits() {
  const credits = useGeoIP()?.credits ?? [];
  return (
    <p className="py-1 text-center text-[11px]/tight text-muted">
      {credits.map(({ text, url }) => (
        <a key={url} href={url} target="_blank" rel="noreferrer" className="mx-1 hover:underline">
          {text}
        </a>
      ))}
    </p>
  );
}
