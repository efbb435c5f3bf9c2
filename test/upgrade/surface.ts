/**
 * For each place in the public surface, such as a command or a field of a reply: what a program may rely on there, and
 * what it has to cope with. A later release may offer more and demand less.
 */
export type Surface = Record<string, { offers: string[]; demands: string[] }>;

export function note(surface: Surface, place: string, offers: string[], demands: string[] = []): void {
  const earlier = surface[place] ?? { offers: [], demands: [] };
  surface[place] = {
    offers: [...new Set([...earlier.offers, ...offers])],
    demands: [...new Set([...earlier.demands, ...demands])],
  };
}

/** A request's types may grow and its required fields shrink; of a reply the reverse holds. Listed values only grow. */
export function noteSchema(surface: Surface, place: string, schema: any, direction: "sent" | "received"): void {
  const { anyOf = [], oneOf = [], allOf = [], properties = {}, required = [], items, additionalProperties } = schema;
  for (const variant of [...anyOf, ...oneOf, ...allOf]) noteSchema(surface, place, variant, direction);
  const values = (schema.enum ?? ("const" in schema ? [schema.const] : [])).map((value: unknown) => `value ${value}`);
  const types = [schema.type ?? []].flat();
  const fields = required.map((name: string) => `field ${name}`);
  if (direction === "sent") note(surface, place, values.length ? values : types, fields);
  else note(surface, place, [...values, ...fields], types);
  for (const [name, field] of Object.entries(properties)) noteSchema(surface, `${place}.${name}`, field, direction);
  if (items) noteSchema(surface, `${place}[]`, items, direction);
  if (additionalProperties?.type) noteSchema(surface, `${place}.*`, additionalProperties, direction);
}

/** What could break a program that was written against `kept`. */
export function breaches(kept: Surface, today: Surface): string[] {
  return Object.entries(kept).flatMap(([place, { offers, demands }]) => {
    const now = today[place];
    if (!now) return `${place} is gone`;
    return [
      ...offers.filter((offer) => !now.offers.includes(offer)).map((offer) => `${place} has lost ${offer}`),
      ...now.demands.filter((demand) => !demands.includes(demand)).map((demand) => `${place} has gained ${demand}`),
    ];
  });
}
