// Turns keys, the mouse and fingers into what the player wants.
const KEYS = {
  left: ['KeyA', 'ArrowLeft'],
  right: ['KeyD', 'ArrowRight'],
  up: ['KeyW', 'ArrowUp'],
  down: ['KeyS', 'ArrowDown'],
};
const STICK_PIXELS = 40;

/** Calls `onChange` with each event of a press that began on the element, and with nothing at its end. */
function followPress(element, onChange) {
  element.addEventListener('pointerdown', (event) => {
    element.setPointerCapture(event.pointerId);
    onChange(event);
  });
  element.addEventListener('pointermove', (event) => element.hasPointerCapture(event.pointerId) && onChange(event));
  for (const end of ['pointerup', 'pointercancel']) element.addEventListener(end, () => onChange());
}

/** `shoot` gets a point on the screen, or nothing for the nearest enemy. */
export function listen({ shoot, enterPortal }) {
  const [canvas, stick, fire, portal] = ['canvas', '#stick', '#fire', '#portal'].map((s) => document.querySelector(s));
  const held = new Set();
  let tilt;
  let press;

  addEventListener('keydown', ({ code, repeat }) => {
    held.add(code);
    if (code === 'Space') shoot();
    if (code === 'KeyE' && !repeat) enterPortal();
  });
  addEventListener('keyup', ({ code }) => held.delete(code));
  addEventListener('blur', () => held.clear());
  portal.addEventListener('click', () => {
    // Or Space would press it again.
    portal.blur();
    enterPortal();
  });

  for (const element of [canvas, fire])
    followPress(element, (event) => {
      press = event && { aim: element === canvas ? { x: event.clientX, y: event.clientY } : undefined };
      if (press) shoot(press.aim);
    });
  followPress(stick, (event) => {
    const { left, top, width } = stick.getBoundingClientRect();
    const [x, y] = event ? [event.clientX - left - width / 2, event.clientY - top - width / 2] : [0, 0];
    const length = Math.max(STICK_PIXELS, Math.hypot(x, y));
    tilt = event && { dx: x / length, dy: y / length };
    stick.firstElementChild.style.translate = `${(x / length) * STICK_PIXELS}px ${(y / length) * STICK_PIXELS}px`;
  });

  const down = (name) => Number(KEYS[name].some((code) => held.has(code)));
  return {
    keys: () => tilt ?? { dx: down('right') - down('left'), dy: down('down') - down('up') },
    /** A trigger that is held goes on shooting. */
    repeatShot: () => (press || held.has('Space')) && shoot(press?.aim),
  };
}
