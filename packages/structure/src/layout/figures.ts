import {
  areaOf,
  distanceBetween,
  heightOf,
  holdsCentreOf,
  overlapX,
  type PositionedPage,
  type Rect,
  type TextRun,
  unionOf,
  widthOf,
} from "@deepread/core";
import { type Fragment, isProse, textOfRuns } from "./lines.ts";
import { BULLET, endsSentence, FIGURE_LABEL, SECTION_NUMBER } from "./wording.ts";

/** In points: anything smaller is an icon, a logo or a formula. */
const MIN_SIDE = 36;
/** A shape over more of the page than this is its background, or the scan itself. */
const MAX_PAGE_SHARE = 0.7;
/** In ems: how far apart the shapes of one figure lie, and how far off its labels. */
const SHAPE_REACH = 2;
const LABEL_REACH = 1.6;
/** Fewer vector shapes are a frame or a flourish. */
const MIN_SHAPES = 4;
/** What is covered by more text than this is a text box or a form. */
const MAX_TEXT_SHARE = 0.25;
/** Below this share of the body's size, even a long line may be a label. */
const SMALL_PRINT = 0.78;
/** From this share of it on, even a short line is ordinary text if it reads like a sentence. */
const FULL_SIZE = 0.95;
/** What holds more lines of ordinary text is a sidebar. */
const MAX_TEXT_LINES = 2;
/** An axis has its numbers, then its title, then the legend. */
const LABEL_RINGS = 3;

export interface Figure extends Rect {
  labels: Fragment[];
  /** Labels that are not upright. */
  turned: TextRun[];
}

interface Cluster extends Rect {
  weight: number;
}

/** Pictures and charts with the text that labels them. `fragments` and `turned` are the text outside `tables`. */
export function findFigures(
  page: PositionedPage,
  text: { fragments: Fragment[]; turned: TextRun[]; tables: Rect[] },
  em: number,
): Figure[] {
  const { fragments, tables } = text;
  const prose = fragments.filter((fragment) => isProse(fragment) && fragment.size >= SMALL_PRINT * em);
  const clusters = clustersOf(page, { fragments, prose, tables }, em);
  if (clusters.length === 0) return [];
  const paragraphs = inParagraphs(fragments, em);
  const free = new Set(fragments.filter((fragment) => !paragraphs.has(fragment)));
  const turned = new Set(text.turned);

  return clusters.flatMap((cluster) => {
    const within = fragments.filter((fragment) => holdsCentreOf(cluster, fragment));
    const covered = within.reduce((sum, fragment) => sum + areaOf(fragment), 0);
    if (covered > MAX_TEXT_SHARE * areaOf(cluster) || tables.some((table) => holdsCentreOf(cluster, table))) return [];
    const isText = (fragment: Fragment): boolean =>
      paragraphs.has(fragment) ||
      (fragment.size >= FULL_SIZE * em && /\p{L}{2} \p{Ll}+ /u.test(textOfRuns(fragment.runs)));
    if (within.filter(isText).length > MAX_TEXT_LINES) return [];
    // A picture that reaches into its neighbour would only close the gutter between them.
    const overlaps = clusters.some((other) => other !== cluster && distanceBetween(other, cluster) < 0);
    if (overlaps && within.length <= MAX_TEXT_LINES) return [];

    const figure: Figure = { ...unionOf([cluster]), labels: [], turned: [] };
    for (let ring = 0; ring < LABEL_RINGS; ring++) {
      const isNear = (label: Rect): boolean =>
        distanceBetween(figure, label) < LABEL_REACH * em &&
        !clusters.some((other) => other !== cluster && holdsCentreOf(other, label)) &&
        !prose.some((line) => holdsCentreOf(unionOf([figure, label]), line) && !holdsCentreOf(figure, line));
      const labels = [...free].filter((label) => holdsCentreOf(figure, label) || (isNear(label) && isLabel(label, em)));
      const sideways = [...turned].filter(isNear);
      for (const label of labels) free.delete(label);
      for (const label of sideways) turned.delete(label);
      figure.labels = figure.labels.concat(labels);
      figure.turned = figure.turned.concat(sideways);
      Object.assign(figure, unionOf([figure, ...labels, ...sideways]));
    }
    return [figure];
  });
}

/** In shapes: a large drawing may be a whole curve of a chart, while a rule says little. */
const WEIGHT = { largeDrawing: 2, rule: 0.25 };

function clustersOf(
  page: PositionedPage,
  { fragments, prose, tables }: { fragments: Fragment[]; prose: Fragment[]; tables: Rect[] },
  em: number,
): Cluster[] {
  const isArtwork = (shape: Rect): boolean =>
    areaOf(shape) < MAX_PAGE_SHARE * page.width * page.height &&
    !tables.some((table) => distanceBetween(table, shape) < 1) &&
    !prose.some((line) => holdsCentreOf(shape, line));
  const shapes: Cluster[] = [
    ...page.images.filter(isArtwork).map((image) => ({ ...image, weight: isLarge(image) ? MIN_SHAPES : 1 })),
    ...page.drawings
      .filter(isArtwork)
      .map((drawing) => ({ ...drawing, weight: isLarge(drawing) ? WEIGHT.largeDrawing : 1 })),
    ...barsOf(page, fragments).filter(isArtwork),
  ];
  if (shapes.length === 0) return [];
  // Axes and grid lines hold a chart's bars together; rules by themselves make no figure.
  const rules = page.rules.filter(
    (rule) => isArtwork(rule) && shapes.some((shape) => distanceBetween(shape, rule) < 1),
  );

  let clusters: Cluster[] = [];
  for (const shape of [...shapes, ...rules.map((rule) => ({ ...rule, weight: WEIGHT.rule }))]) {
    let grown = shape;
    clusters = clusters.filter((cluster) => {
      if (distanceBetween(cluster, grown) > SHAPE_REACH * em) return true;
      const both = unionOf([cluster, grown]);
      if (prose.some((line) => holdsCentreOf(both, line))) return true;
      grown = { ...both, weight: cluster.weight + grown.weight };
      return false;
    });
    clusters.push(grown);
  }
  return clusters.filter((cluster) => cluster.weight >= MIN_SHAPES && isLarge(cluster));
}

/** Width over height: a squarer fill with text in it may be a bar that bears its value. */
const MIN_SHADING_ASPECT = 2;

/** Filled rectangles, except the shading of rows and listings: that holds text, or is as wide as a fill that does. */
function barsOf({ fills }: PositionedPage, fragments: Fragment[]): Cluster[] {
  const coloured = fills.filter(({ color }) => color !== "#ffffff");
  const spanOf = ({ x0, x1 }: Rect): string => `${Math.round(x0)} ${Math.round(x1)}`;
  const isBehindText = (fill: Rect): boolean =>
    widthOf(fill) > MIN_SHADING_ASPECT * heightOf(fill) && fragments.some((fragment) => holdsCentreOf(fill, fragment));
  const shaded = new Set(coloured.filter(isBehindText).map(spanOf));
  return coloured
    .filter((fill) => !shaded.has(spanOf(fill)))
    .map(({ x0, y0, x1, y1 }) => ({ x0, y0, x1, y1, weight: 1 }));
}

const isLarge = (rect: Rect): boolean => Math.min(widthOf(rect), heightOf(rect)) >= MIN_SIDE;

/** In ems of its own: a line that differs more in size, or lies further off, is not the next of a paragraph. */
const NEXT_LINE = { sizeTolerance: 0.15, maxPitch: 1.7 };
/** In ems of the body: words larger than the first, and long lines as large as the second, label no figure. */
const [TITLE_RATIO, BODY_RATIO] = [1.25, 0.9];

/** Titles, captions, long lines of body text, and the short lines that end them. */
function inParagraphs(fragments: Fragment[], em: number): Set<Fragment> {
  const members = new Set<Fragment>();
  let previous: Fragment | undefined;
  for (const fragment of fragments) {
    const text = textOfRuns(fragment.runs);
    const goesOn =
      previous !== undefined &&
      members.has(previous) &&
      Math.abs(previous.size - fragment.size) < NEXT_LINE.sizeTolerance * fragment.size &&
      Math.abs(fragment.baseline - previous.baseline) < NEXT_LINE.maxPitch * fragment.size &&
      (overlapX(previous, fragment) > 0 || Math.abs(previous.baseline - fragment.baseline) < 1);
    const isTitle = fragment.size > TITLE_RATIO * em && /\p{L}{3}/u.test(text);
    const isBody = isProse(fragment) && fragment.size >= BODY_RATIO * em;
    if (goesOn || isTitle || isBody || FIGURE_LABEL.test(text) || /^(?:sources?|notes?)\s*:/i.test(text)) {
      members.add(fragment);
    }
    previous = fragment;
  }
  return members;
}

/** In ems of the body, which a heading is seldom smaller than. */
const MAX_LABEL_SIZE = 0.92;

/** Beside a figure, only numbers and small print are taken for its labels: a short line may be the next heading. */
function isLabel(fragment: Fragment, em: number): boolean {
  const text = textOfRuns(fragment.runs);
  if (!/\p{L}{2}/u.test(text)) return !BULLET.test(text);
  return fragment.size < MAX_LABEL_SIZE * em && !isProse(fragment) && !endsSentence(text) && !SECTION_NUMBER.test(text);
}
