// A chart as plain shapes, so that the page and the PDF show the same picture.
import type { ChartPoint, ReportChart } from '@docket/contract';

export const SCENE_WIDTH = 640;
export const SCENE_FONT_SIZE = 11;

const COLORS = { main: '#3b74b8', against: '#cf7a2c', aside: '#aab4c2', grid: '#e6eaef' };
const LABEL_LENGTH = 36;
const LEGEND_HEIGHT = 24;

export interface Scene {
  height: number;
  boxes: { x: number; y: number; width: number; height: number; color: string; hint?: string }[];
  /** `y` is the baseline. */
  labels: { x: number; y: number; text: string; anchor: 'start' | 'middle' | 'end' }[];
}

export function sceneOf(chart: ReportChart): Scene {
  const scene: Scene = { height: 0, boxes: [], labels: [] };
  const used = chart.series.filter((_, index) => chart.points.some(({ figures }) => figures[index]?.value));
  if (chart.series.length > 1) addLegend(scene, used);
  (chart.kind === 'COLUMNS' ? addColumns : addBars)(scene, chart);
  return scene;
}

/** By meaning, so that denials have one colour in every chart. */
function colorOf(series = ''): string {
  if (/record only|needed/.test(series)) return COLORS.aside;
  return /^(Denied|BAD|Findings)/.test(series) ? COLORS.against : COLORS.main;
}

function addLegend(scene: Scene, names: string[]): void {
  let x = 0;
  for (const text of names) {
    scene.boxes.push({ x, y: 3, width: 9, height: 9, color: colorOf(text) });
    scene.labels.push({ x: x + 14, y: 11.5, text, anchor: 'start' });
    x += 38 + 0.55 * SCENE_FONT_SIZE * text.length;
  }
  scene.height = LEGEND_HEIGHT;
}

function addColumns(scene: Scene, { series, points }: ReportChart): void {
  const most = Math.max(...points.map(totalOf));
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(1, most / 4)));
  const step = magnitude * ([1, 2, 5].find((each) => most / (each * magnitude) <= 4) ?? 10);
  const lines = Math.ceil(most / step);
  const [left, top, bottom] = [14 + 6.5 * grouped(lines * step).length, scene.height + 6, scene.height + 126];
  const y = (value: number): number => bottom - (value / (lines * step)) * (bottom - top);
  for (let value = 0; value <= lines * step; value += step) {
    scene.boxes.push({ x: left, y: y(value), width: SCENE_WIDTH - left, height: 0.75, color: COLORS.grid });
    scene.labels.push({ x: left - 8, y: y(value) + 4, text: grouped(value), anchor: 'end' });
  }
  const slot = (SCENE_WIDTH - left) / points.length;
  const width = Math.min(44, 0.72 * slot);
  const labelWidth = 0.55 * SCENE_FONT_SIZE * (points[0]?.label.length ?? 0);
  const labelEvery = Math.ceil((labelWidth + 24) / slot);
  points.forEach(({ label, figures }, column) => {
    const middle = left + (column + 0.5) * slot;
    let below = 0;
    figures.forEach(({ value, label, text, key }, index) => {
      if (value === 0) return;
      const [color, hint] = [colorOf(series[index]), `${label}: ${text} (${key})`];
      const height = y(below) - y(below + value);
      scene.boxes.push({ x: middle - width / 2, y: y((below += value)), width, height, color, hint });
    });
    const fits = middle - labelWidth / 2 >= 0 && middle + labelWidth / 2 <= SCENE_WIDTH;
    if (fits && column % labelEvery === Math.floor(Math.min(labelEvery - 1, points.length - 1) / 2))
      scene.labels.push({ x: middle, y: bottom + 17, text: label, anchor: 'middle' });
  });
  scene.height = bottom + 22;
}

function addBars(scene: Scene, { series, points }: ReportChart): void {
  const names = points.map(({ label }) =>
    label.length > LABEL_LENGTH ? `${label.slice(0, LABEL_LENGTH - 1)}…` : label,
  );
  const left = Math.max(110, 16 + 0.58 * SCENE_FONT_SIZE * Math.max(...names.map(({ length }) => length)));
  const scale = (SCENE_WIDTH - 110 - left) / Math.max(...points.map(totalOf));
  points.forEach(({ figures }, row) => {
    let x = left;
    const y = scene.height + 3;
    figures.forEach(({ value, label, text, key }, index) => {
      if (value === 0) return;
      const width = Math.max(1, value * scale);
      scene.boxes.push({
        x,
        y,
        width,
        height: 12,
        color: colorOf(series[index]),
        hint: `${label}: ${text} (${key})`,
      });
      x += width;
    });
    const values = figures.filter(({ value }) => value > 0).map(({ text }) => text);
    scene.labels.push(
      { x: 0, y: y + 10, text: names[row] ?? '', anchor: 'start' },
      { x: x > left ? x + 6 : x, y: y + 10, text: values.join(' + ') || '0', anchor: 'start' },
    );
    scene.height += 20;
  });
}

function totalOf({ figures }: ChartPoint): number {
  return figures.reduce((sum, { value }) => sum + value, 0);
}

function grouped(value: number): string {
  return value.toLocaleString('en-US');
}
