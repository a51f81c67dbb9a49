// How each thing looks. All lengths are in tiles.
import { ahead, angleTo, FULL_HP, MONSTER_HP, RADIUS, RELOAD_MS } from './physics.js';

export const pen = document.querySelector('canvas').getContext('2d', { alpha: false });
export const COLORS = { amber: '#ffb547', blue: '#55c2ff', monsters: '#ff5d7d' };
const INK = '#0b0e1a';

export function circle({ x, y }, radius, color) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function line(from, to, width, color) {
  Object.assign(pen, { strokeStyle: color, lineWidth: width, lineCap: 'round' });
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.lineTo(to.x, to.y);
  pen.stroke();
}

function label(text, { x, y }, size, color) {
  pen.save();
  pen.translate(x, y);
  // Browsers draw a font of less than one pixel badly, even when it is scaled up.
  pen.scale(size / 20, size / 20);
  Object.assign(pen, { font: 'bold 20px system-ui, sans-serif', textAlign: 'center', fillStyle: color });
  pen.fillText(text, 0, 0);
  pen.restore();
}

export function drawPortal(at, nowMs) {
  circle(at, 1.1, '#a66bff22');
  circle(at, 0.8, '#2a1259');
  Object.assign(pen, { strokeStyle: '#c9a2ff', lineWidth: 0.08, lineCap: 'round' });
  for (const ring of [1, 2, 3]) {
    const start = nowMs / 300 / ring + 2 * ring;
    pen.beginPath();
    pen.arc(at.x, at.y, 0.26 * ring, start, start + 4.4);
    pen.stroke();
  }
}

export function drawLoot({ x, y, state }, nowMs) {
  const at = { x, y: y + 0.06 * Math.sin(nowMs / 300 + x) };
  if (state.loot === 'gold') {
    circle(at, 0.42, '#ffe06622');
    circle(at, 0.25, '#ffe066');
    line(ahead(at, Math.PI / 2, 0.1), ahead(at, Math.PI / 2, -0.1), 0.08, '#b8860b');
  } else {
    circle(at, 0.45, '#5dffa822');
    for (const dx of [-0.11, 0.11]) line({ x: x + dx, y: at.y - 0.06 }, { x, y: at.y + 0.1 }, 0.25, '#5dffa8');
  }
}

export function drawAvatar(avatar, nowMs) {
  const { x, y, name, team, hp, heading = 0, shot, seenAt } = avatar;
  const facing = shot && seenAt < shot.at + RELOAD_MS ? angleTo(avatar, shot) : heading;
  const color = COLORS[team];
  circle({ x, y: y + 0.12 }, RADIUS, '#00000055');
  if (team === 'monsters') {
    for (let leg = 0; leg < 7; leg++) circle(ahead(avatar, leg * 0.9 + nowMs / 900, 0.33), 0.13, '#c2345a');
    circle(avatar, RADIUS - 0.06, color);
    circle(avatar, 0.18, '#fff');
    circle(ahead(avatar, facing, 0.07), 0.09, INK);
  } else {
    line(avatar, ahead(avatar, facing, 0.58), 0.18, '#eef1ff');
    circle(avatar, RADIUS, color);
    for (const side of [-0.65, 0.65]) {
      circle(ahead(avatar, facing + side, 0.21), 0.11, '#fff');
      circle(ahead(ahead(avatar, facing + side, 0.21), facing, 0.04), 0.06, INK);
    }
    label(name, { x, y: y - 0.85 }, 0.36, color);
  }
  const bar = (share) => ({ x: x - RADIUS + 2 * RADIUS * share, y: y - 0.66 });
  line(bar(0), bar(1), 0.15, INK);
  line(bar(0), bar(hp / (team === 'monsters' ? MONSTER_HP : FULL_HP)), 0.08, '#5dffa8');
}

export function drawEffect({ from, to, team, text, age }) {
  pen.globalAlpha = 1 - age * age;
  if (text) label(text, { x: to.x + 0.8, y: to.y - 0.2 - age }, 0.5, '#fff');
  else {
    const muzzle = ahead(from, angleTo(from, to), 0.6);
    line(muzzle, to, 0.22, `${COLORS[team]}66`);
    line(muzzle, to, 0.06, '#fff');
    circle(to, 0.15 + 0.3 * age, `${COLORS[team]}99`);
  }
  pen.globalAlpha = 1;
}
