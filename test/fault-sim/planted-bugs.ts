import { Players } from '@kiwano/proxy-core';
import { Visits } from '../../packages/features/src/events/proxy/visits.ts';
import { GatewayAvatars } from '../../packages/features/src/gateway/proxy/gateway-avatars.ts';
import { Asks } from '../../packages/features/src/rules/proxy/asks.ts';
import { PlayingSubject } from '../../packages/features/src/rules/proxy/playing-subject.ts';
import { Admission } from '../../packages/proxy-core/src/admission/admission.ts';
import { Standby } from '../../packages/proxy-core/src/delivery/standby.ts';
import { Requests } from '../../packages/proxy-core/src/player/requests.ts';
import { Teleports } from '../../packages/proxy-core/src/player/teleports.ts';
import { ViewGroup } from '../../packages/shard-core/src/views/view-rule.ts';

interface Bug {
  /** Puts it into the product, and returns how to take it out. */
  plant(): () => void;
  /** What the simulator says of it. */
  symptom: RegExp;
  /** A seed that catches it. A change to the product can shift that to a later one. */
  seed: number;
}

/** Replaces a method of a class. `wrong` gets the object, the real method and the arguments. */
const replacing =
  ({ prototype }, name: string, wrong: (self, real, ...values) => unknown) =>
  () => {
    const real = prototype[name];
    if (typeof real !== 'function') throw new Error(`there is no method ${name} to plant a bug in`);
    prototype[name] = function (...values) {
      return wrong(this, real.bind(this), ...values);
    };
    return () => {
      prototype[name] = real;
    };
  };

/** Mistakes that a change to the product could make. Each shows that the simulator checks what it says it does. */
export const PLANTED_BUGS: Record<string, Bug> = {
  'admission-drops-the-groups': {
    plant: replacing(Admission, 'admit', (_, real, join, pass, applicant) =>
      real(join, pass && { ...pass, groups: [] }, applicant),
    ),
    symptom: /has the groups|never reached|in (red|green|blue), not/,
    seed: 2,
  },
  'resume-forgets-the-fields': {
    plant: replacing(Players, 'claim', async (_, real, ...values) => {
      const claim = await real(...values);
      if (!claim.resumed || !claim.previous.note) return claim;
      const note = JSON.stringify({ ...JSON.parse(claim.previous.note), fields: undefined });
      return { ...claim, previous: { ...claim.previous, note } };
    }),
    symptom: /has the \w+ .*, not|has lost|a filter hides|it has blocked/,
    seed: 3,
  },
  'resume-skips-the-state-hook': {
    plant: replacing(Requests, 'setJoinState', (_, __, { session }, state) => {
      session.state = Buffer.from(JSON.stringify(state));
      session.keep = 0;
    }),
    symptom: /that the rules refused/,
    seed: 10,
  },
  'teleport-is-not-kept-for-a-resume': {
    plant: replacing(
      Teleports,
      'tell',
      (_, real, player, ...values) => player.session.delivery && real(player, ...values),
    ),
    symptom: /was not told of its teleport/,
    seed: 18,
  },
  'gateway-keeps-an-avatar-that-left': {
    plant: replacing(GatewayAvatars, 'leave', (_, real, avatar) => real(Object.assign(avatar, { player: undefined }))),
    symptom: /is offline, and has 1 hosts/,
    seed: 3,
  },
  'block-hides-one-way': {
    plant: replacing(ViewGroup, 'remove', (_, real, table, hides) => {
      const isBlocked = (viewer, other) => other.attributes?.blocked?.includes(viewer.id);
      return real(
        table,
        (viewer, other) => hides(viewer, other) && !isBlocked(table.bySlot[viewer], table.bySlot[other]),
      );
    }),
    symptom: /which a filter hides/,
    seed: 2,
  },
  'unanswered-ask-is-sent-again': {
    plant: replacing(Asks, 'ask', (_, real, ...values) =>
      real(...values).catch((error) => (error.code === 'unavailable' ? real(...values) : Promise.reject(error))),
    ),
    symptom: /ran twice/,
    seed: 11,
  },
  'update-is-acknowledged-unsaved': {
    plant: replacing(PlayingSubject, 'update', (subject, real, change) => {
      const saved = real(change);
      // A call waits for the registry only if this count has changed.
      subject.updates--;
      return saved;
    }),
    symptom: /which was acknowledged/,
    seed: 11,
  },
  'standby-forgets-what-the-old-proxy-gave': {
    plant: replacing(Standby, 'arrive', (_, real, session, groups) => real(session, groups, [])),
    symptom: /twice or out of order/,
    seed: 12,
  },
  'standby-keeps-no-message': {
    plant: replacing(Standby, 'take', (standby, real, message) => standby.session && real(message)),
    symptom: /never reached/,
    seed: 46,
  },
  'lost-visit-gets-no-leave': {
    plant: replacing(Visits, 'end', (_, real, player, reason) => reason === 'lost' || real(player, reason)),
    symptom: /its visit has no leave/,
    seed: 10,
  },
};
