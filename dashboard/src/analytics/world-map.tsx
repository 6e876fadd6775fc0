import { useQuery } from "@tanstack/react-query";
import { geoArea, geoNaturalEarth1, geoPath } from "d3-geo";
import codes from "i18n-iso-countries/codes.json";
import { useState, type PointerEvent } from "react";
import { feature } from "topojson-client";
import atlasUrl from "world-atlas/countries-50m.json?url";
import { useFormat } from "@/i18n/format";
import { Failed, Skeleton } from "@/ui/states";
import { useCardText } from "./card-text";
import type { Rank, Row } from "./queries";
import { Value } from "./value";

type Atlas = Parameters<typeof feature>[0];
type Shape = GeoJSON.Feature<GeoJSON.Polygon | GeoJSON.MultiPolygon>;

const width = 960;

// The atlas knows countries by their ISO number, which Kosovo lacks.
const codeOf = (shape: Shape) =>
  shape.properties?.name === "Kosovo" ? "XK" : codes.find(([, , number]) => number === shape.id)?.[0];

async function loadWorld() {
  const atlas = (await (await fetch(atlasUrl)).json()) as Atlas;
  const all = feature(atlas, atlas.objects.countries!) as { features: Shape[] };
  const features = all.features.filter((shape) => codeOf(shape) !== "AQ");
  const land = { type: "FeatureCollection", features } as const;
  // Turned so that the edge runs through the Bering Strait. No resampling is needed at this level of detail.
  const path = geoPath(geoNaturalEarth1().rotate([-11, 0]).precision(0).fitWidth(width, land)).digits(2);
  const countries = features.map((shape) => {
    const { geometry } = shape;
    const parts = (geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates).map(
      (coordinates) => ({ type: "Polygon", coordinates }) as const,
    );
    // Far islands would leave the country itself tiny in its close-up.
    const area = geoArea(shape);
    const largest = Math.max(...parts.map(geoArea));
    const main = parts.filter((part) => geoArea(part) > largest / 4.5).map((part) => part.coordinates);
    return {
      code: codeOf(shape),
      area,
      outline: path(shape)!,
      bounds: path.bounds({ type: "MultiPolygon", coordinates: main }),
    };
  });
  return { countries: countries.sort((a, b) => b.area - a.area), height: path.bounds(land)[1][1] };
}

interface WorldMapProps {
  rows: Row[];
  rank: Rank;
  /** The country to close in on. */
  focus?: string;
  onPick: (country: string) => void;
}

/** Shades each country by its share. It fills the positioned box that it is in. */
export default function WorldMap({ rows, rank, focus, onPick }: WorldMapProps) {
  const t = useCardText();
  const f = useFormat();
  const world = useQuery({ queryKey: ["world"], queryFn: loadWorld, staleTime: Infinity, structuralSharing: false });
  const [hover, setHover] = useState<{ code: string; x: number; y: number; flip: boolean }>();
  if (world.error) return <Failed error={world.error} retry={world.refetch} className="py-0" />;
  if (!world.data) return <Skeleton className="absolute inset-0 h-auto" />;

  const { countries, height } = world.data;
  const amounts = new Map(rows.filter((row) => row.value).map((row) => [row.value, row[rank]]));
  const most = Math.max(1, ...amounts.values());
  const fill = (code = "") => {
    const amount = amounts.get(code);
    // The square root keeps small countries visible beside one that has most of the clicks.
    const strength = amount ? 18 + 82 * Math.sqrt(amount / most) : 0;
    return `color-mix(in oklab, var(--chart-1) ${strength.toFixed(0)}%, var(--line))`;
  };
  const bounds = countries.find((country) => focus && country.code === focus)?.bounds;
  const [[left, top], [right, bottom]] = bounds ?? [
    [0, 0],
    [width, height],
  ];
  const margin = bounds ? Math.max(4, (right - left) / 8) : 0;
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
        viewBox={[left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin].join(" ")}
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
      </svg>
      {hover && (
        <div
          style={{ left: hover.x, top: hover.y, translate: `${hover.flip ? "calc(-100% - 8px)" : "8px"} -120%` }}
          className="floating pointer-events-none absolute flex w-max animate-none items-center gap-4 px-3 py-2 text-[13px]"
        >
          <Value dimension="country" row={{ value: hover.code }} />
          {(!focus || hover.code === focus) && (
            <span className="font-semibold tabular-nums">{f.number(amounts.get(hover.code) ?? 0)}</span>
          )}
        </div>
      )}
    </>
  );
}
