import type { GameTypes } from './game.ts';
import type { Rules } from './rules-types.ts';

/** Makes a misspelled hook an error. */
type OnlyHooks<Given> = { [Name in Exclude<keyof Given, keyof Rules>]: never };

/** Types the hooks, and returns the same object. Its exact type is kept, from which the SDK types its calls. */
export function defineRules<Given extends Rules>(rules: Given & NoInfer<OnlyHooks<Given>>): Given;
/** `defineRules<Game>()({ … })` also states the game's types. TypeScript cannot take one type and infer another in one call. */
export function defineRules<Game extends GameTypes>(): <Given extends Rules<Game>>(
  rules: Given & NoInfer<OnlyHooks<Given>>,
) => Given;
export function defineRules(rules?: object): object {
  return rules ?? ((given: object): object => given);
}
