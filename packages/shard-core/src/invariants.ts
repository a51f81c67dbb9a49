import { invariant } from '@kiwano/runtime/pure';
import type { ProxyRoutes } from './hosting/proxy-routes.ts';
import { type AvatarTable, HOSTED, NO_FEED } from './table/avatar-table.ts';
import { slotOf } from './views/entry.ts';
import type { Views } from './views/views.ts';

interface Parts {
  id: string;
  table: AvatarTable;
  views: Views;
  routes: ProxyRoutes;
}

/** What holds of a shard after every tick. It visits everything, so only tests and the fault simulator call it. */
export function checkInvariants({ id, table, views, routes }: Parts): void {
  let hosted = 0;
  for (const avatar of table.all()) {
    const { slot, hosting } = avatar;
    invariant(table.bySlot[slot] === avatar, 'a slot names its avatar');
    invariant((table.owner[slot] === HOSTED) === (hosting !== undefined), 'the owner column agrees with hosting');
    invariant(avatar.space.slots[table.placeInSpace[slot]] === slot, 'a space lists its avatars');
    invariant(table.spaces.byIndex[table.space[slot]] === avatar.space, 'the space column names the space');
    const sources = Number(!!hosting) + Number(table.feed[slot] !== NO_FEED) + Number(table.unconfirmed.has(avatar));
    invariant(sources === 1, 'an avatar is hosted, fed by its host, or unconfirmed');
    if (!hosting) continue;

    hosted++;
    invariant(avatar.host === id, 'a hosted avatar names this shard');
    invariant(routes.of(slot).sessions.get(avatar.session) === avatar, 'a hosted avatar is on its route');
    invariant(table.hasEarlyInputs[slot] === Number(!!hosting.earlyInputs), 'a column marks who has early inputs');
    const seen = Array.from(views.entriesOf(slot), slotOf);
    invariant(views.firstOf(slot) === (seen[0] ?? -1), 'a column names the first in each view');
    invariant(new Set(seen).size === seen.length && !seen.includes(slot), 'a view lists others, each once');
    invariant(
      seen.every((other) => table.get(table.bySlot[other].id)?.slot === other),
      'a view lists only known avatars',
    );
    invariant(
      seen.every((other) => table.space[other] === table.space[slot]),
      'a view ends at the edge of its space',
    );
  }
  invariant(hosted === table.hostedCount, 'the table counts its hosted avatars');
  const routed = [...routes.all()].reduce((sum, { sessions }) => sum + sessions.size, 0);
  invariant(routed === hosted, 'routes hold only hosted avatars');
}
