import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { geoArea, geoNaturalEarth1, geoPath } from "d3-geo";
import codes from "i18n-iso-countries/codes.json";
import { useMemo, useState, type PointerEvent } from "react";
import { feature } from "topojson-client";
import coarseAtlas from "world-atlas/countries-110m.json?url";
import fineAtlas from "world-atlas/countries-50m.json?url";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { Failed, Skeleton } from "@/ui/states";
import { useCardText } from "./card-text";
import { useCurrencies, useRevenueOf, useSizeOf } from "./metric";
import type { Row, Sort } from "./queries";
import { smallPlaces } from "./small-places";
import { Value } from "./value";

type Atlas = Parameters<typeof feature>[0];
type Shape = GeoJSON.Feature<GeoJSON.Polygon | GeoJSON.MultiPolygon>;

// Turned so that the edge runs through the Bering Strait. The frame leaves out Antarctica.
const projection = geoNaturalEarth1().rotate([-11, 0]).scale(175).translate([480, 250]).precision(0);
const path = geoPath(projection).digits(2);
const wholeWorld = "40 0 900 425";
/** A country with less of the map's area than this is a speck, and gets a dot. */
const leastArea = 12;

// The atlas knows countries by their ISO number, which Kosovo lacks.
const codeOf = (shape: Shape) =>
  shape.properties?.name === "Kosovo" ? "XK" : codes.find(([, , number]) => number === shape.id)?.[0];

async function loadCountries(url: string) {
  const atlas = (await (await fetch(url)).json()) as Atlas;
  const { features } = feature(atlas, atlas.objects.countries!) as { features: Shape[] };
  return features
    .map((shape) => ({ shape, code: codeOf(shape) }))
    .filter(({ code }) => code !== "AQ")
    .map((country) => ({ ...country, outline: path(country.shape)! }));
}

/** The countries' outlines. The fine atlas is seven times the size, and only a close-up shows the difference. */
export function atlasQuery(fine: boolean) {
  const url = fine ? fineAtlas : coarseAtlas;
  return queryOptions({
    queryKey: queryKeys.atlas(url),
    queryFn: () => loadCountries(url),
    staleTime: Infinity,
    structuralSharing: false,
  });
}

/** Where the dot of a place goes, if it is too small to draw. */
function dotOf(code: string, shape?: Shape) {
  const known = Object.hasOwn(smallPlaces, code) && smallPlaces[code];
  if (known) return projection(known);
  return shape && path.area(shape) < leastArea ? path.centroid(shape) : null;
}

/** The view box of a country's close-up. It leaves out far islands, which would leave the country itself tiny. */
function closeUp(shapes: Shape[]) {
  const parts = shapes.flatMap(({ geometry }) =>
    geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates,
  );
  const areas = parts.map((coordinates) => geoArea({ type: "Polygon", coordinates }));
  const coordinates = parts.filter((_, index) => areas[index]! > Math.max(...areas) / 4.5);
  const [[left, top], [right, bottom]] = path.bounds({ type: "MultiPolygon", coordinates });
  const margin = Math.max(4, (right - left) / 8);
  return [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin].join(" ");
}

interface WorldMapProps {
  rows: Row[];
  rank: Sort;
  /** The country to close in on. */
  focus?: string;
  onPick: (country: string) => void;
}

/** Shades each country by its share. It fills the positioned box that it is in. */
export function WorldMap({ rows, rank, focus, onPick }: WorldMapProps) {
  const t = useCardText();
  const f = useFormat();
  const sizeOf = useSizeOf(rank);
  const revenueOf = useRevenueOf(useCurrencies().totalPassedOver);
  const world = useQuery({ ...atlasQuery(Boolean(focus)), placeholderData: keepPreviousData });
  const countries = world.data;
  const viewBox = useMemo(() => {
    const shapes = countries?.filter(({ code }) => focus && code === focus).map(({ shape }) => shape);
    return shapes?.length ? closeUp(shapes) : wholeWorld;
  }, [countries, focus]);
  const [hover, setHover] = useState<{ code: string; x: number; y: number; flip: boolean }>();
  if (world.error) return <Failed error={world.error} retry={world.refetch} className="py-0" />;
  if (!countries) return <Skeleton className="absolute inset-0 h-auto" />;

  // Revenue in unlike currencies cannot be graded, so each country that has any gets the same shade.
  const size = (row: Row) => Math.max(0, sizeOf(row) ?? (revenueOf(row) ? 1 : 0));
  const amounts = new Map(rows.filter((row) => row.value).map((row) => [row.value, size(row)]));
  const write = (code: string) => {
    const row = rows.find(({ value }) => value === code);
    return rank === "revenue" ? (row && revenueOf(row)) || "–" : f.number(row?.[rank] ?? 0);
  };
  const most = Math.max(1, ...amounts.values());
  const fill = (code = "") => {
    const amount = amounts.get(code);
    // The square root keeps small countries visible beside one that has most of the clicks.
    const strength = amount ? 18 + 82 * Math.sqrt(amount / most) : 0;
    return `color-mix(in oklab, var(--chart-1) ${strength.toFixed(0)}%, var(--line))`;
  };
  const dots = [...amounts].flatMap(([code, amount]) => {
    const at = amount > 0 && viewBox === wholeWorld && dotOf(code, countries.find((each) => each.code === code)?.shape);
    return at ? [{ code, at }] : [];
  });
  const follow = (event: PointerEvent<SVGSVGElement>) => {
    const code = (event.target as SVGElement).dataset.country;
    const box = event.currentTarget.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    setHover(code ? { code, x, y, flip: !focus && x > box.width / 2 } : undefined);
  };
  return (
    <>
      <svg
        role="img"
        aria-label={t.mapLabel}
        viewBox={viewBox}
        onPointerMove={follow}
        onPointerLeave={() => setHover(undefined)}
        strokeWidth={focus ? 1 : 0.5}
        className="absolute inset-0 size-full rounded-lg stroke-surface"
      >
        {countries.map(({ code, outline }, index) => (
          <path
            key={index}
            d={outline}
            data-country={code}
            vectorEffect="non-scaling-stroke"
            style={{ fill: fill(code) }}
            onClick={() => code && onPick(code)}
            className={code && "cursor-pointer hover:opacity-75"}
          />
        ))}
        {dots.toReversed().map(({ code, at: [x, y] }) => (
          <circle
            key={code}
            cx={x}
            cy={y}
            r={6}
            data-country={code}
            strokeWidth={1}
            vectorEffect="non-scaling-stroke"
            style={{ fill: fill(code) }}
            onClick={() => onPick(code)}
            className="cursor-pointer stroke-chart-1 hover:opacity-75"
          />
        ))}
      </svg>
      {hover && (
        <div
          style={{ left: hover.x, top: hover.y, translate: `${hover.flip ? "calc(-100% - 8px)" : "8px"} -120%` }}
          className="floating pointer-events-none absolute flex w-max animate-none items-center gap-4 px-3 py-2 text-[13px]"
        >
          <Value dimension="country" row={{ value: hover.code }} />
          {(!focus || hover.code === focus) && <span className="font-semibold tabular-nums">{write(hover.code)}</span>}
        </div>
      )}
    </>
  );
}
