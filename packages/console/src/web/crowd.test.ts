import { expect, test } from 'vitest';
import { dotOf, readFrame, writeFrame, writeZone } from '../feed.ts';
import { Crowd } from './crowd.ts';
import { SPHERE } from './surface.ts';

function show(crowd, avatarsByShard) {
  const zones = Object.entries(avatarsByShard).map(([shard, avatars]) =>
    writeZone({ shard, hosted: avatars.length, avatars, links: [] }),
  );
  crowd.update(readFrame(writeFrame({}, zones)).zones, (shard) => shard);
}

test('a dot glides through a transfer without blinking, and goes a frame after it has left', () => {
  const crowd = new Crowd();
  show(crowd, { red: [{ id: 'ada', x: 0, y: 0 }], blue: [] });
  show(crowd, { red: [], blue: [] });
  expect(crowd.find('ada')).toEqual({ x: 0, y: 0, color: 'red' });

  show(crowd, { red: [], blue: [{ id: 'ada', x: 1000, y: 0 }] });
  crowd.advance(280);
  expect(crowd.find('ada')).toEqual({ x: 5, y: 0, color: 'blue' });
  crowd.advance(1000);
  crowd.project({ toScreen: (at) => at });
  expect([crowd.nearestDot({ x: 10.5, y: 0 }, 1), crowd.nearestDot({ x: 5, y: 0 }, 1)]).toEqual([
    dotOf('ada'),
    undefined,
  ]);

  show(crowd, { red: [], blue: [] });
  show(crowd, { red: [], blue: [] });
  expect(crowd.find('ada')).toBeUndefined();
});

test('on the sphere, a dot glides across 180 degrees the short way, and the shot holds both sides closely', () => {
  const crowd = new Crowd(SPHERE);
  const bo = { id: 'bo', x: 1_799_999_000, y: 0 };
  show(crowd, { red: [{ id: 'ada', x: 1_799_999_000, y: 0 }, bo] });
  show(crowd, { red: [{ id: 'ada', x: -1_799_999_000, y: 0 }, bo] });
  crowd.advance(280);
  expect(SPHERE.formatPlace(crowd.find('ada'))).toBe('0°, 180°');
  expect(SPHERE.formatPlace(crowd.shot.at)).toBe('0°, 180°');
  expect(crowd.shot.width).toBeLessThan(30);
});
