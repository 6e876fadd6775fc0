import type { Schemas } from "@/api/client";
import { imageUrl } from "./api";

/** A workspace's logo and name. The logo is on white, as on visitors' pages, since most are drawn for that. */
export function BrandMark({ name, logo }: Schemas["Brand"]) {
  return (
    <span className="flex min-w-0 items-center gap-2.5 text-base font-semibold">
      {logo && <img src={imageUrl(logo)} alt="" className="h-9 max-w-36 rounded-md bg-white object-contain p-0.5" />}
      <span className="truncate">{name}</span>
    </span>
  );
}
