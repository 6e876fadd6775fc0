import { LineChart } from "echarts/charts";
import { GridComponent, TooltipComponent } from "echarts/components";
import { color, init, use as register, type ECharts, type EChartsCoreOption } from "echarts/core";
import { CanvasRenderer } from "echarts/renderers";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { createPortal } from "react-dom";
import { themeColor, useDark } from "@/app/theme";

register([LineChart, GridComponent, TooltipComponent, CanvasRenderer]);

/** One step of the chart. A bucket that has not begun has no value. */
interface Point {
  label: string;
  value?: number;
  compared?: number;
  unfinished: boolean;
}

interface ChartProps {
  label: string;
  points: Point[];
  writeAmount: (amount: number) => string;
  tooltip: (index: number) => ReactNode;
  onPick?: (index: number) => void;
  /** Elements to lay over points. They are not drawn on the canvas, so that a keyboard and a screen reader reach them. */
  marks: { index: number; key: string; content: ReactNode; onAxis?: boolean }[];
}

/** A line over time, dotted where the period is unfinished, with the comparison as a second line. */
export default function Chart({ label, points, writeAmount, tooltip, onPick, marks }: ChartProps) {
  const frame = useRef<HTMLDivElement>(null);
  const overlay = useRef<HTMLDivElement>(null);
  const chart = useRef<ECharts>(null);
  const dark = useDark();
  // React fills the tooltip, so that whatever it shows stays text.
  const [tip] = useState(() => document.createElement("div"));
  const [hovered, setHovered] = useState(0);

  useEffect(() => {
    const element = frame.current!;
    const instance = (chart.current = init(element));
    const observer = new ResizeObserver(() => {
      // An observer also reports the size that it starts with, which would draw the chart a second time.
      if (element.clientWidth === instance.getWidth() && element.clientHeight === instance.getHeight()) return;
      instance.resize();
      placeMarks(instance, overlay.current);
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      instance.dispose();
    };
  }, []);

  useEffect(() => {
    const formatter = ([first]: { dataIndex: number }[]) => {
      setHovered(first?.dataIndex ?? 0);
      return tip;
    };
    chart.current?.setOption(optionsFor(points, writeAmount, formatter));
  }, [points, writeAmount, tip, dark]);

  useEffect(() => placeMarks(chart.current!, overlay.current), [marks, points, writeAmount]);

  const pick = ({ clientX, clientY, pointerType }: PointerEvent) => {
    const box = frame.current!.getBoundingClientRect();
    const at = [clientX - box.left, clientY - box.top];
    // A finger's tap is how a phone opens the tooltip.
    if (pointerType === "touch" || !chart.current?.containPixel("grid", at)) return;
    const [index = 0] = chart.current.convertFromPixel("grid", at);
    if (points[index]?.value !== undefined) onPick?.(index);
  };

  return (
    <div className="relative h-full">
      <div
        ref={frame}
        role="img"
        aria-label={label}
        onClick={(event) => pick(event.nativeEvent as PointerEvent)}
        className={onPick ? "h-full *:cursor-zoom-in!" : "h-full *:cursor-default!"}
      />
      <div ref={overlay}>
        {marks.map(({ index, key, content, onAxis }) => (
          <div
            key={key}
            data-index={index}
            data-value={onAxis ? 0 : points[index]?.value}
            className={onAxis ? "absolute -translate-x-1/2 -translate-y-2/3" : "absolute -translate-1/2"}
          >
            {content}
          </div>
        ))}
      </div>
      {hovered < points.length && createPortal(tooltip(hovered), tip)}
    </div>
  );
}

function placeMarks(chart: ECharts, overlay: HTMLElement | null) {
  for (const mark of overlay?.querySelectorAll<HTMLElement>("[data-index]") ?? []) {
    const [left, top] = chart.convertToPixel("grid", [Number(mark.dataset.index), Number(mark.dataset.value)]);
    Object.assign(mark.style, { left: `${left}px`, top: `${top}px` });
  }
}

function optionsFor(points: Point[], writeAmount: ChartProps["writeAmount"], formatter: unknown): EChartsCoreOption {
  const [main, second, muted, line] = ["chart-1", "chart-2", "muted", "line"].map(themeColor) as [string, ...string[]];
  const text = { color: muted, fontFamily: getComputedStyle(document.body).fontFamily, fontSize: 11 };
  const fading = (alpha: number) => ({
    color: {
      type: "linear",
      x: 0,
      y: 0,
      x2: 0,
      y2: 1,
      colorStops: [alpha, 0].map((opacity, offset) => ({ offset, color: color.modifyAlpha(main, opacity) })),
    },
  });
  const series = (shade: string | undefined, data: (number | undefined)[]) => ({
    type: "line",
    data: data.map((value) => value ?? null),
    color: shade,
    symbol: "circle",
    symbolSize: 7,
    // A line of one point would not show.
    showSymbol: data.filter((value) => value !== undefined).length === 1,
    emphasis: { scale: false },
    silent: true,
  });
  const finished = points.map((point) => (point.unfinished ? undefined : point.value));
  const running = points.map((point, at) => (point.unfinished || points[at + 1]?.unfinished ? point.value : undefined));
  const compared = points.map((point) => point.compared);
  return {
    animation: false,
    grid: { left: 0, right: 8, top: 12, bottom: 4, outerBoundsMode: "same", outerBoundsContain: "axisLabel" },
    xAxis: {
      type: "category",
      data: points.map((point) => point.label),
      boundaryGap: points.length === 1,
      axisLine: { lineStyle: { color: line } },
      axisTick: { show: false },
      axisLabel: { ...text, margin: 12, padding: [0, 10], hideOverlap: true },
    },
    yAxis: {
      type: "value",
      minInterval: 1,
      splitNumber: 4,
      splitLine: { lineStyle: { color: line, type: [3, 4] } },
      axisLabel: { ...text, formatter: writeAmount },
    },
    tooltip: {
      trigger: "axis",
      confine: true,
      formatter,
      padding: 0,
      borderWidth: 0,
      backgroundColor: "transparent",
      extraCssText: "box-shadow: none; z-index: 10",
      textStyle: { fontFamily: text.fontFamily },
      transitionDuration: 0.15,
      axisPointer: { lineStyle: { color: themeColor("line-strong"), type: "solid" } },
    },
    series: [
      { ...series(second, compared), lineStyle: { width: 1.5, opacity: 0.8 } },
      { ...series(main, finished), areaStyle: fading(0.28) },
      { ...series(main, running), lineStyle: { type: [1, 5], cap: "round", width: 2.5 } },
    ],
  };
}
