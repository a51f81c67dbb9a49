import { EDGE, type Game, type Point } from './game.ts';

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const pen = canvas.getContext('2d') as CanvasRenderingContext2D;

/** Pixels per unit, so that the field and a margin fit the window. */
const zoom = () => Math.min(innerWidth, innerHeight) / (2 * EDGE + 6);

/** The place in the field under a pointer. */
export function placeOf({ clientX, clientY }: PointerEvent): Point {
  return { x: (clientX - innerWidth / 2) / zoom(), y: (clientY - innerHeight / 2) / zoom() };
}

export function drawField() {
  // Setting the size also clears the canvas.
  canvas.width = innerWidth * devicePixelRatio;
  canvas.height = innerHeight * devicePixelRatio;
  const scale = zoom() * devicePixelRatio;
  pen.setTransform(scale, 0, 0, scale, canvas.width / 2, canvas.height / 2);
  for (let x = -EDGE; x <= EDGE; x++) {
    for (let y = -EDGE; y <= EDGE; y++) {
      pen.fillStyle = (x + y) % 2 ? '#1f332b' : '#233a31';
      pen.fillRect(x - 0.5, y - 0.5, 1, 1);
    }
  }
}

export function drawGem({ x, y }: Point) {
  pen.fillStyle = '#ffcf4a';
  pen.fill(new Path2D(`M ${x} ${y - 0.5} l 0.4 0.5 l -0.4 0.5 l -0.4 -0.5 z`));
}

export function drawPlayer({ x, y }: Point, trusted: Game['trusted'] | null | undefined, color: string) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, 0.5, 0, 2 * Math.PI);
  pen.fill();
  if (!trusted) return;
  // Browsers have a smallest font, so text is drawn in pixels.
  pen.save();
  pen.translate(x, y - 0.8);
  pen.scale(1 / zoom(), 1 / zoom());
  pen.font = '14px system-ui, sans-serif';
  pen.textAlign = 'center';
  pen.fillText(`${trusted.name} · ${trusted.score}`, 0, 0);
  pen.restore();
}
