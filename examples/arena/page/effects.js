// What shows for a moment: a shot from `from` to `to`, or a `text` that rises from `to`.
const [SHOT_MS, TEXT_MS] = [300, 800];
/** A hidden tab draws nothing, so nothing else would empty the list. */
const MAX_EFFECTS = 100;
let effects = [];

export function addEffect(effect) {
  effects = [...effects.slice(1 - MAX_EFFECTS), { ...effect, startMs: performance.now() }];
}

/** Each has an `age` from 0 to 1. */
export function currentEffects() {
  effects = effects
    .map((effect) => ({ ...effect, age: (performance.now() - effect.startMs) / (effect.text ? TEXT_MS : SHOT_MS) }))
    .filter(({ age }) => age < 1);
  return effects;
}
