import { useQuery } from "@tanstack/react-query";
import { api, apiUrl, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";

const uploads = "/.img/";

/** Where the dashboard reads an uploaded image. It shows none from another site. */
export const imageUrl = (path: string) =>
  path.startsWith(uploads) ? apiUrl(`/api/v1/images/${path.slice(uploads.length)}`) : undefined;

export const useLook = (enabled = true) =>
  useQuery({ enabled, queryKey: queryKeys.brand, queryFn: ({ signal }) => body(api.GET("/api/v1/brand", { signal })) });

export const useDesign = () =>
  useQuery({ queryKey: queryKeys.qrDesign, queryFn: ({ signal }) => body(api.GET("/api/v1/qr-design", { signal })) });
