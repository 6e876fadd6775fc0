import { useMemo } from "react";
import type { Schemas } from "@/api/client";
import { useAnalytics } from "./context";
import { UnusualDay } from "./explanation";
import { isDate, type Interval, type Span } from "./range";
import { unusualDays, type Day } from "./unusual";

type Point = Day & { span: Span; bucket: Schemas["SeriesBucket"] };

/** The marks on a chart's unusual days. They are found in the series that the chart has, so they cost no request. */
export function useMarks(points: Point[], interval: Interval) {
  const { metric, span } = useAnalytics();
  // Visitors do not add up over segments, and a range of instants begins and ends with a part of a day.
  const explainable = interval === "day" && metric !== "visitors" && isDate(span.from) && isDate(span.to);
  return useMemo(() => {
    if (!explainable) return [];
    const sum = (of: (point: Point) => number) => points.reduce((total, point) => total + of(point), 0);
    const order = sum((point) => Math.abs(point.value ?? 0)) / sum((point) => point.bucket.conversions ?? 0);
    if (metric === "revenue" && !(order > 0)) return [];
    return unusualDays(points, metric === "revenue" ? order : 1).map(({ index, rise }) => {
      const day = points[index]!.span;
      return { index, key: day.from, content: <UnusualDay day={day} rise={rise} /> };
    });
  }, [explainable, points, metric]);
}
