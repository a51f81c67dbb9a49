import { watch } from '@kiwano/client';
import { SignJWT } from 'jose';
import { expect, onTestFinished } from 'vitest';
import { gatewayTo } from '../../packages/features/src/gateway/test/support.ts';
import { cableTo } from './cable.ts';
import { devFleet, player, until } from './client.ts';
import { apiOf } from './server-api.ts';

const SECRETS = { jwtSecret: 'long enough to sign the tokens here', apiKey: 'the-key-of-this-test-world' };

export const tokenFor = (sub, claims = {}) =>
  new SignJWT(claims)
    .setSubject(sub)
    .setExpirationTime('1h')
    .setProtectedHeader({ alg: 'HS256' })
    .sign(Buffer.from(SECRETS.jwtSecret));

/** The payloads of one event from now on. */
export function logOf(emitter, event) {
  const log = [];
  emitter.on(event, (payload) => log.push(payload));
  return log;
}

export const next = (emitter, event) => new Promise((resolve) => emitter.on(event, resolve));

/** Waits until an avatar's view is just these ids. */
export const seesOnly = ({ neighbors }, ...ids) => until(() => expect([...neighbors.keys()].sort()).toEqual(ids));

/** A fleet with tokens. Each client of the SDK comes through a cable of its own, to the proxies in turn. */
export async function sdkWorld(codec, settings = {}) {
  const fleet = await devFleet({ ...SECRETS, ...settings });
  let opened = 0;
  const through = async (open) => {
    const cable = await cableTo(fleet.proxies[opened++ % 2]);
    const client = await open(cable.url);
    /** Cuts it off for as long as `meanwhile` takes. Resolves when it is back. */
    const away = async (meanwhile = () => {}) => {
      cable.refusing = true;
      cable.cut();
      await next(client, 'drop');
      await meanwhile();
      cable.refusing = false;
      return next(client, 'reconnect');
    };
    return Object.assign(client, { away, cable });
  };
  return {
    ...fleet,
    api: apiOf(fleet),
    join: (id, options, claims?) =>
      through((url) => player(url, { id, codec, token: () => tokenFor(id, claims), ...options })),
    gateway: () => through((url) => gatewayTo(url, SECRETS.apiKey, codec)),
    watch: (area) =>
      through(async (url) => {
        const camera = await watch(url, { area, codec, token: await tokenFor('eye', { grants: ['spectator'] }) });
        onTestFinished(() => camera.close());
        return camera;
      }),
  };
}
