import { z } from "zod";

export const coordinateSchema = z.object({ doc_id: z.string(), sec_id: z.int().min(0), para_idx: z.int().min(0) });
export type Coordinate = z.infer<typeof coordinateSchema>;

export const formatCoordinate = ({ doc_id, sec_id, para_idx }: Coordinate): string =>
  `[${doc_id}:${sec_id}:${para_idx}]`;
