import type { Point } from '../feed.ts';
import type { Camera } from './camera.ts';
import { INK, NIGHT } from './palette.ts';

/** Finer pixels cost more than the eye gains. */
const MAX_PIXEL_RATIO = 2;
const MAX_TAG_CHARACTERS = 40;

interface Style {
  fill?: string;
  stroke?: string;
  width?: number;
  alpha?: number;
}

/** Draws on the canvas. Places are in the world, and sizes in CSS pixels. */
export class Pen {
  readonly context: CanvasRenderingContext2D;
  readonly camera: Camera;

  constructor(canvas: HTMLCanvasElement, camera: Camera) {
    this.context = canvas.getContext('2d') as CanvasRenderingContext2D;
    this.camera = camera;
  }

  clear(): void {
    const { context, camera } = this;
    const { canvas } = context;
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const [width, height] = [Math.round(camera.width * ratio), Math.round(camera.height * ratio)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.clearRect(0, 0, camera.width, camera.height);
    context.beginPath();
  }

  /** Paints what has been traced since the last call. */
  paint(...styles: Style[]): void {
    const { context } = this;
    for (const { fill, stroke, width = 1, alpha = 1 } of styles) {
      context.globalAlpha = alpha;
      if (fill) Object.assign(context, { fillStyle: fill }).fill();
      if (stroke) Object.assign(context, { strokeStyle: stroke, lineWidth: width }).stroke();
    }
    context.globalAlpha = 1;
    context.beginPath();
  }

  circle(at: Point, radius: number): this {
    const { x, y } = this.camera.toScreen(at);
    this.context.moveTo(x + radius, y);
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    return this;
  }

  line(from: Point, to: Point): this {
    const [a, b] = [this.camera.toScreen(from), this.camera.toScreen(to)];
    if (Number.isNaN(a.x + b.x)) return this;
    this.context.moveTo(a.x, a.y);
    this.context.lineTo(b.x, b.y);
    return this;
  }

  star(at: Point, radius: number): this {
    const { x, y } = this.camera.toScreen(at);
    for (let corner = 0; corner < 10; corner++) {
      const [angle, reach] = [(corner * Math.PI) / 5, corner % 2 ? radius / 2.2 : radius];
      this.context.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
    }
    this.context.closePath();
    return this;
  }

  /** A closed curve through the points. */
  loop(points: Point[]): this {
    const corners = points.map((point) => this.camera.toScreen(point));
    if (corners.some(({ x }) => Number.isNaN(x))) return this;
    const at = (i: number): Point => corners[i % corners.length];
    this.context.moveTo(at(1).x, at(1).y);
    for (let i = 0; i < corners.length; i++) {
      const [a, b, c, d] = [at(i), at(i + 1), at(i + 2), at(i + 3)];
      // Handles no longer than a third of the side keep a short side between long ones from curling.
      const handle = (from: Point, to: Point): Point => {
        const share = Math.hypot(c.x - b.x, c.y - b.y) / 3.5 / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
        return { x: (to.x - from.x) * share, y: (to.y - from.y) * share };
      };
      const [out, back] = [handle(a, c), handle(b, d)];
      this.context.bezierCurveTo(b.x + out.x, b.y + out.y, c.x - back.x, c.y - back.y, c.x, c.y);
    }
    return this;
  }

  /** Faint text above and right of a point on the screen. */
  note({ x, y }: Point, text: string, alpha: number = 0.36): void {
    const { context } = this;
    Object.assign(context, { font: '10px Inter, system-ui, sans-serif', textAlign: 'left', textBaseline: 'bottom' });
    Object.assign(context, { fillStyle: INK, globalAlpha: alpha }).fillText(text, x + 3, y - 3);
    context.globalAlpha = 1;
  }

  /** Text on a pill, `rise` pixels above a place. */
  tag(at: Point, rise: number, text: string, color: string, background: string = NIGHT): void {
    const { context } = this;
    const { x, y } = this.camera.toScreen(at);
    const characters = [...text];
    const shown =
      characters.length > MAX_TAG_CHARACTERS ? `${characters.slice(0, MAX_TAG_CHARACTERS).join('')}…` : text;
    Object.assign(context, {
      font: '600 11px Inter, system-ui, sans-serif',
      textAlign: 'center',
      textBaseline: 'middle',
    });
    const width = context.measureText(shown).width + 16;
    context.roundRect(x - width / 2, y - rise - 10, width, 20, 10);
    this.paint({ fill: background, alpha: 0.94 }, { stroke: color, alpha: 0.35 });
    context.fillStyle = color;
    context.fillText(shown, x, y - rise + 0.5);
  }
}
