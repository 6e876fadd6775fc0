import type { ComponentProps } from "react";
import { Select } from "@/ui/field";
import { useDomains } from "./api";

type DomainSelectProps = Omit<ComponentProps<typeof Select>, "onChange"> & { onChange: (host: string) => void };

/** Picks one of the hosts that the workspace may make links on. */
export function DomainSelect({ onChange, ...rest }: DomainSelectProps) {
  const domains = useDomains();
  return (
    <Select onChange={(event) => onChange(event.target.value)} {...rest}>
      {domains.map((host) => (
        <option key={host}>{host}</option>
      ))}
    </Select>
  );
}
