import { useQuery } from "@tanstack/react-query";
import { api, apiUrl, body } from "@/api/client";

const uploads = "/.img/";

export const brandKeys = {
  look: ["brand"],
  design: ["qr-design"],
  sample: (design: object) => ["qr-sample", design],
};

/** Where the dashboard reads an uploaded image. It shows none from another site. */
export const imageUrl = (path: string) =>
  path.startsWith(uploads) ? apiUrl(`/api/v1/images/${path.slice(uploads.length)}`) : undefined;

export const useLook = (enabled = true) =>
  useQuery({ enabled, queryKey: brandKeys.look, queryFn: ({ signal }) => body(api.GET("/api/v1/brand", { signal })) });

export const useDesign = () =>
  useQuery({ queryKey: brandKeys.design, queryFn: ({ signal }) => body(api.GET("/api/v1/qr-design", { signal })) });
