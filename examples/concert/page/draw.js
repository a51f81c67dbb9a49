// Paints the field in meters, with y up.

export const FIELD = { minX: -64, minY: -72, maxX: 64, maxY: 24 };

const MIDDLE_Y = (FIELD.minY + FIELD.maxY) / 2;

const pixelsAMeter = ({ clientWidth, clientHeight }) =>
  Math.min(clientWidth / (FIELD.maxX - FIELD.minX), clientHeight / (FIELD.maxY - FIELD.minY));

export function toWorld(canvas, x, y) {
  const scale = pixelsAMeter(canvas);
  return { x: (x - canvas.clientWidth / 2) / scale, y: MIDDLE_Y - (y - canvas.clientHeight / 2) / scale };
}

/** From 0 to 1, and always the same for one `seed`, so that the far crowd does not flicker. */
const scatter = (seed) => Math.abs(Math.sin(seed * 12.9898) * 43_758.5453) % 1;

function disc(pen, { x, y }, radius, color) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/** The grid has only a count for each cell. So each cell gets that many specks, less those who are drawn one by one. */
function drawFarCrowd(pen, nowMs, { area, columns, rows, counts }, drawn) {
  const [width, height] = [(area.maxX - area.minX) / columns, (area.maxY - area.minY) / rows];
  const unseen = [...counts];
  for (const { x, y } of drawn)
    unseen[Math.floor((y - area.minY) / height) * columns + Math.floor((x - area.minX) / width)]--;
  pen.fillStyle = '#8f73e6';
  for (let cell = 0; cell < counts.length; cell++) {
    for (let speck = 0; speck < unseen[cell]; speck++) {
      const x = area.minX + width * ((cell % columns) + scatter(cell + speck / 97));
      const y = area.minY + height * (Math.floor(cell / columns) + scatter(cell + 0.5 + speck / 89));
      pen.fillRect(x, y + 0.25 * Math.sin(nowMs / 200 + Math.hypot(x, y) / 5), 0.45, 0.45);
    }
  }
}

function drawStage(pen, nowMs) {
  for (const [beam, color] of ['#ff7eb6', '#6ff0d8', '#ffd98a', '#8f73e6'].entries()) {
    const [x, angle] = [8 * beam - 12, -Math.PI / 2 + 0.6 * Math.sin(nowMs / 2300 + 1.9 * beam)];
    const light = pen.createRadialGradient(x, 8, 0, x, 8, 70);
    light.addColorStop(0, `${color}48`);
    light.addColorStop(1, `${color}00`);
    pen.fillStyle = light;
    pen.beginPath();
    pen.moveTo(x, 8);
    pen.arc(x, 8, 70, angle - 0.13, angle + 0.13);
    pen.fill();
  }
  Object.assign(pen, { fillStyle: '#2a2350', strokeStyle: '#ff7eb6', lineWidth: 0.25 });
  pen.beginPath();
  pen.roundRect(-15, 0, 30, 9, [4, 4, 1, 1]);
  pen.fill();
  pen.stroke();
}

export function drawScene(canvas, nowMs, { me, singer, near, grid }) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext('2d');
  pen.reset();
  const scale = pixelsAMeter(canvas) * devicePixelRatio;
  pen.setTransform(scale, 0, 0, -scale, width / 2, height / 2 + MIDDLE_Y * scale);
  drawStage(pen, nowMs);
  if (grid) drawFarCrowd(pen, nowMs, grid, [me, ...near, ...(singer ? [singer] : [])]);
  for (const fan of near) disc(pen, fan, 0.5, '#6ff0d8');
  if (singer) {
    disc(pen, singer, 2.6 + 0.3 * Math.sin(nowMs / 200), '#ffd98a44');
    disc(pen, singer, 1.2, '#ffd98a');
  }
  if (me) {
    disc(pen, me, 1.1, '#ffffff');
    disc(pen, me, 0.8, '#ff7eb6');
  }
}
