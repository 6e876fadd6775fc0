import { useMemo, type ReactNode } from "react";
import { localZone } from "@/i18n/format";
import { Combobox } from "./combobox";
import { useUiText } from "./text";

// Browsers list these zones under names that the cities no longer have.
const renamed: Record<string, string> = {
  "America/Godthab": "America/Nuuk",
  "Asia/Calcutta": "Asia/Kolkata",
  "Asia/Katmandu": "Asia/Kathmandu",
  "Asia/Rangoon": "Asia/Yangon",
  "Asia/Saigon": "Asia/Ho_Chi_Minh",
  "Europe/Kiev": "Europe/Kyiv",
};

interface ZonePickerProps {
  value: string;
  onChange: (zone: string) => void;
  trigger?: ReactNode;
  className?: string;
}

/** Picks an IANA time zone. The browser's own and UTC come first. */
export function ZonePicker({ value, onChange, ...rest }: ZonePickerProps) {
  const t = useUiText();
  const options = useMemo(() => {
    const zones = [localZone, "UTC", ...Intl.supportedValuesOf("timeZone")].map((zone) => renamed[zone] ?? zone);
    return [...new Set(zones)].map((zone) => ({
      value: zone,
      label: zone.replaceAll("_", " "),
      note: zone === "Asia/Shanghai" ? "Beijing 北京" : undefined,
    }));
  }, []);
  return <Combobox label={t.timeZone} options={options} selected={[value]} onPick={onChange} {...rest} />;
}
