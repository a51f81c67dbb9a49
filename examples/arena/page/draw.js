// Paints a scene. All lengths are in tiles.
import { currentEffects } from './effects.js';
import { arena, BASES } from './maps.js';
import { ahead, rayLength, SIGHT } from './physics.js';
import { COLORS, circle, drawAvatar, drawEffect, drawLoot, drawPortal, pen } from './sprites.js';

const THEMES = {
  arena: { floor: '#141a30', light: '#7f9cff', wall: '#4a5794', side: '#262e57' },
  dungeon: { floor: '#1d1220', light: '#ff9460', wall: '#77485e', side: '#42243a' },
};
const RAYS = 360;
const WALL_HEIGHT = 0.25;

const pixelsPerTile = () => Math.max(30, Math.sqrt(innerWidth * innerHeight) / 21);

/** The point in the middle of the screen. It follows the player, but stops where the controls cannot hide the map's edge. */
function cameraOf({ map, center }) {
  function follow(at, size, pixels) {
    const margin = Math.min(size / 2, pixels / pixelsPerTile() / 2);
    return Math.max(margin, Math.min(at, size - margin));
  }
  return { x: follow(center.x, map.width, innerWidth), y: follow(center.y, map.height, innerHeight - 280) };
}

export function toWorld(scene, { x, y }) {
  const [camera, scale] = [cameraOf(scene), pixelsPerTile()];
  return { x: camera.x + (x - innerWidth / 2) / scale, y: camera.y + (y - innerHeight / 2) / scale };
}

function drawFloor(map, theme) {
  pen.fillStyle = theme.floor;
  pen.fillRect(0, 0, map.width, map.height);
  pen.fillStyle = '#ffffff0d';
  for (let x = 1; x < map.width; x++) pen.fillRect(x - 0.02, 0, 0.04, map.height);
  for (let y = 1; y < map.height; y++) pen.fillRect(0, y - 0.02, map.width, 0.04);
  if (map !== arena) return;
  for (const [team, base] of Object.entries(BASES))
    for (const radius of [1.3, 0.9]) circle(base, radius, `${COLORS[team]}22`);
}

/** Lights what one member of the team has in sight. The rest is the fog. */
function drawLight(map, from, theme) {
  pen.fillStyle = pen.createRadialGradient(from.x, from.y, 0, from.x, from.y, SIGHT);
  pen.fillStyle.addColorStop(0, `${theme.light}60`);
  pen.fillStyle.addColorStop(0.85, `${theme.light}1c`);
  pen.fillStyle.addColorStop(1, `${theme.light}00`);
  pen.beginPath();
  for (let ray = 0; ray < RAYS; ray++) {
    const angle = (ray / RAYS) * 2 * Math.PI;
    const { x, y } = ahead(from, angle, rayLength(map, from, angle));
    pen.lineTo(x, y);
  }
  pen.fill();
}

function drawWalls(map, theme) {
  for (const [color, lift] of [
    [theme.side, 0],
    [theme.wall, WALL_HEIGHT],
  ]) {
    pen.fillStyle = color;
    pen.beginPath();
    for (const { x, y } of map.find('#')) pen.rect(x - 0.5, y - 0.5 - lift, 1, 1);
    pen.fill();
  }
}

export function draw(scene, nowMs) {
  const { map, self, others, objects } = scene;
  const { canvas } = pen;
  const density = Math.min(devicePixelRatio, 2);
  const [width, height] = [innerWidth, innerHeight].map((pixels) => Math.round(pixels * density));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.resetTransform();
  pen.fillStyle = '#0b0e1a';
  pen.fillRect(0, 0, width, height);
  const [corner, scale] = [toWorld(scene, { x: 0, y: 0 }), pixelsPerTile() * density];
  pen.setTransform(scale, 0, 0, scale, -corner.x * scale, -corner.y * scale);

  const theme = map === arena ? THEMES.arena : THEMES.dungeon;
  drawFloor(map, theme);
  for (const eye of [scene.center, ...others.filter(({ team }) => team === self.team)]) drawLight(map, eye, theme);
  drawWalls(map, theme);
  drawPortal(map.portal, nowMs);
  for (const object of objects) if (object.state?.loot) drawLoot(object, nowMs);
  for (const avatar of self ? [...others, self] : []) drawAvatar(avatar, nowMs);
  for (const effect of currentEffects()) drawEffect(effect);
}
