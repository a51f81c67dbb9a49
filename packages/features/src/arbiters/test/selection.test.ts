import { POLICIES } from '@kiwano/protocol';
import { describe, expect, test } from 'vitest';
import { dealOut } from '../selection/areas.ts';
import { Field } from '../selection/field.ts';
import { callsForHelp, Roamer } from '../selection/roaming.ts';

/** 30 by 30 of equal capacity, 1,000 steps apart. On the sphere they stand across 180 degrees. */
const grid = (geometry) => {
  const wrap = (x) => (geometry === 'sphere' ? (x < 0 ? x + 18e8 : x - 18e8) : x);
  return Array.from({ length: 900 }, (_, i) => ({
    id: `${i}`,
    x: wrap(1000 * (i % 30) - 15_000),
    y: 1000 * Math.floor(i / 30),
    capacity: 2,
    used: 0,
  }));
};

describe.each(['plane', 'sphere'])('on the %s', (geometry) => {
  test('a strong server far away is in reach, which it is not without height', () => {
    const crowd = grid(geometry);
    const all = [...crowd, { ...crowd[899], id: 'server', capacity: 64 }];
    const choice = (height?) => new Field(all, geometry, height).rank(crowd[465], 'fittest', [], Math.random)[0].id;
    expect(choice()).toBe('server');
    expect(choice(0)).not.toBe('server');
  });

  test('every policy orders the same candidates, without the parties, and a duty counts at once', () => {
    const crowd = grid(geometry);
    const field = new Field(crowd, geometry);
    const asker = { id: 'no candidate', x: crowd[465].x + 100, y: crowd[465].y + 10 };
    const ids = (policy) => field.rank(asker, policy, ['465'], Math.random).map(({ id }) => id);
    for (const policy of POLICIES) expect(ids(policy).sort()).toEqual(ids('nearest').sort());
    expect(ids('nearest')).toEqual(expect.arrayContaining(['464']));
    expect(ids('nearest')).not.toContain('465');
    expect([ids('nearest')[0], ids('fittest')[0]]).toEqual(['466', '466']);
    expect(ids('outermost')[0]).toBe(ids('nearest').at(-1));
    expect(ids('central')[0]).toBe(ids('nearest')[ids('nearest').length >> 1]);
    const [heaviest] = ids('mass-dynamic');
    crowd[heaviest].used++;
    expect([ids('fittest').at(-1), ids('mass-static')[0]]).toEqual([heaviest, heaviest]);
    expect(ids('mass-dynamic')[0]).not.toBe(heaviest);
  });

  test('parties that take up all of the reach find the bystanders around them', () => {
    const crowd = grid(geometry);
    const field = new Field(crowd, geometry);
    const inReach = field.rank(crowd[465], 'nearest', [], Math.random).map(({ id }) => id);
    const beyond = field.rank(crowd[465], 'nearest', inReach, Math.random).map(({ id }) => id);
    expect(beyond.length).toBeGreaterThan(10);
    expect(beyond.filter((id) => id === '465' || inReach.includes(id))).toEqual([]);
  });

  test('a strained corner draws a server, and lets it go', () => {
    const crowd = grid(geometry);
    expect(callsForHelp(crowd, [], geometry)).toEqual([]);
    for (const [i, one] of crowd.entries()) if (i % 30 > 20 && i > 630) one.used = 2;
    const server = new Roamer(crowd[0], geometry);
    let steps = 0;
    const roam = (calls) => Array.from({ length: 60 }, () => server.step(calls, 2000, 500 * ++steps)).at(-1);
    roam(callsForHelp(crowd, [], geometry));
    expect(Math.hypot(server.x - crowd[805].x, server.y - crowd[805].y)).toBeLessThan(5000);
    expect([roam([]), server.x, server.y]).toEqual([false, crowd[0].x, crowd[0].y]);
  });
});

test('replicas share the crowd by area, with a margin, and all know the strongest', () => {
  const crowd = grid('plane').map((one, i) => ({ ...one, roaming: false, capacity: i === 0 ? 99 : 2 }));
  const hands = [
    ...dealOut(
      crowd,
      new Map([
        ['a', crowd[455]],
        ['b', crowd[474]],
      ]),
    ).values(),
  ];
  expect(hands.map((hand) => hand.filter(({ own }) => own).length)).toEqual([450, 450]);
  for (const hand of hands) expect(hand.map(({ id }) => id)).toEqual(expect.arrayContaining(['0', '464', '465']));
  for (const hand of hands) expect(hand.length).toBeLessThan(600);
});
