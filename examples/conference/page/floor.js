// Paints what never moves: the floor, the walls and the furniture. The context's unit is a meter.
export function disc(context, x, y, radius, fillStyle) {
  Object.assign(context, { fillStyle }).beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

export function box(context, x, y, width, height, radius, fillStyle) {
  Object.assign(context, { fillStyle }).beginPath();
  context.roundRect(x, y, width, height, radius);
  context.fill();
}

/** Browsers round a font's size, so text is drawn large and scaled down. */
function sign(context, text, x, y, size, fillStyle) {
  context.save();
  context.transform(size / 40, 0, 0, size / 40, x, y);
  Object.assign(context, { fillStyle, font: '700 40px system-ui', textAlign: 'center', textBaseline: 'middle' });
  context.fillText(text, 0, 0);
  context.restore();
}

const SHADOW = '#1c20381f';
const around = (count) =>
  Array.from({ length: count }, (_, index) => [Math.cos, Math.sin].map((of) => of((2 * Math.PI * index) / count)));

function plant(context, x, y) {
  disc(context, x + 0.08, y + 0.14, 0.68, SHADOW);
  for (const [dx, dy] of around(7)) disc(context, x + 0.4 * dx, y + 0.4 * dy, 0.26, '#3f8a63');
  for (const [dx, dy] of around(5)) disc(context, x + 0.2 * dy, y + 0.2 * dx, 0.2, '#66b483');
}

function table(context, { x, y, radius }, rug) {
  disc(context, x, y, radius + 1.6, rug);
  disc(context, x, y, radius + 1.45, '#ffffff55');
  disc(context, x, y, radius + 1.38, rug);
  disc(context, x + 0.06, y + 0.16, radius + 0.04, SHADOW);
  disc(context, x, y, radius, '#b98a5e');
  disc(context, x, y, radius - 0.09, '#fffaf1');
  for (const [dx, dy] of around(3)) {
    disc(context, x + 0.6 * radius * dy, y + 0.6 * radius * dx, 0.15, '#dfe3ea');
    disc(context, x + 0.6 * radius * dy, y + 0.6 * radius * dx, 0.09, '#7a4e32');
  }
  for (const [dx, dy] of around(5)) disc(context, x + 0.12 * dx, y + 0.12 * dy, 0.1, '#f08a6c');
}

function hall(context, { left, right, bottom }, { width, height, colors }) {
  box(context, 0, 0, width, bottom, 0, '#39345c');
  box(context, left, 0, right - left, bottom + 0.2, [0, 0, 0.6, 0.6], '#8a5f3c');
  box(context, left, 0, right - left, bottom, [0, 0, 0.6, 0.6], '#d9a96f');
  for (const x of [left + 2.5, width / 2, right - 2.5]) disc(context, x, bottom - 1.7, 1.4, '#fff3c455');
  for (let x = left + 0.75; x < right; x += 1.5) disc(context, x, bottom - 0.2, 0.08, '#fffbe6');
  for (let y = bottom + 2; y < height - 3; y += 1.7)
    for (let x = 2.4; x < width / 2 - 1.5; x += 1.3)
      for (const side of [x, width - x]) {
        box(context, side - 0.45, y - 0.4, 0.9, 0.85, 0.2, colors[1]);
        box(context, side - 0.45, y + 0.25, 0.9, 0.22, 0.1, SHADOW);
      }
}

export function paintFloor(context, plan) {
  const { width, height, colors, tables, stage, title } = plan;
  box(context, -0.25, -0.25, width + 0.5, height + 0.5, 0.4, '#454b73');
  box(context, 0, 0, width, height, 0.2, colors[0]);
  for (let y = 0; y < height; y += 0.5) {
    box(context, 0, y, width, 0.02, 0, '#1c20380d');
    for (let x = (y * 7) % 4; x < width - 2; x += 4) box(context, x, y, 2, 0.5, 0, '#ffffff1c');
  }
  if (stage) hall(context, stage, plan);
  for (const each of tables) table(context, each, colors[1]);
  for (const x of [1, width - 1]) for (const y of [1, height - 1]) plant(context, x, y);
  box(context, width / 2 - 2, height - 0.8, 4, 0.8, [0.3, 0.3, 0, 0], '#454b7355');
  const signWidth = Math.min(width - 4, 2 + 0.34 * title.length);
  box(context, (width - signWidth) / 2, -0.1, signWidth, 1.1, [0, 0, 0.35, 0.35], '#454b73');
  sign(context, title, width / 2, 0.42, Math.min(0.55, 11 / title.length), '#fff');
}
