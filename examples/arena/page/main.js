// Joins the world, and runs the frames.
import { listen } from './controls.js';
import { draw, toWorld } from './draw.js';
import { askAtDoor, showPlayer } from './hud.js';
import { arena, mapOf } from './maps.js';
import { play } from './player.js';
import { stayInWorld } from './session.js';

export let player;
/** What is on the screen. Until the player has joined, it is the middle of the arena. */
export let scene = { map: arena, center: arena.portal, others: [], objects: [] };
let controls;

const playing = () => player?.me.connected && player.me.trusted;

function frame(nowMs) {
  if (playing()) {
    const { me, prediction } = player;
    controls.repeatShot();
    player.walk(controls.keys(), nowMs);
    player.takeLoot(nowMs);
    const self = { ...me.trusted, ...prediction.smoothed(), heading: player.facing };
    scene = { map: mapOf(me.space), center: self, self, others: player.others(), objects: [...me.objects.values()] };
    showPlayer(player);
  }
  draw(scene, nowMs);
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);

askAtDoor().then((state) => {
  controls = listen({
    shoot: (pixel) => playing() && player.shoot(pixel && toWorld(scene, pixel), scene.others),
    enterPortal: () => playing() && player.enterPortal(),
  });
  return stayInWorld(state, (me) => {
    player = play(me);
  });
});
