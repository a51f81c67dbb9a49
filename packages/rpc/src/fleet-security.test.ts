import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { connect } from 'node:net';
import { CORE_SETTINGS } from '@kiwano/runtime/pure';
import { lacksOpenssl, TestAuthority } from '@kiwano/runtime/testing/certificates';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Caller, openChannel } from './channel.ts';
import { ORDER } from './core-methods.ts';
import { FleetSecurity } from './fleet-security.ts';
import { FIRST_VERSION_LINKS } from './grpc-methods.ts';
import { Links } from './links.ts';
import { handling } from './methods.ts';
import { serve } from './server.ts';

const TEXT = {
  encode: (text) => ({ finish: () => Buffer.from(text) }),
  decode: (bytes) => Buffer.from(bytes).toString(),
};

/** Without settings it has no guard at all, and takes whatever comes. */
async function member(id, settings?) {
  const [warnings, heard] = [[], []];
  const log = { info() {}, warn: (line) => warnings.push(line) };
  const security =
    settings && new FleetSecurity({ settings: { ...CORE_SETTINGS.defaults('shard'), ...settings }, log });
  const links = new Links({
    self: id,
    security,
    name: 'TestLink',
    incoming: TEXT,
    outgoing: TEXT,
    up: (other) => links.send(other, `from ${id}`),
    packet: (_, text) => heard.push(text),
    down() {},
  });
  const order = vi.fn(() => ({ accepted: true }));
  const accept = vi.spyOn(links, 'accept');
  const server = await serve('127.0.0.1:0', { links: [links], calls: [handling(ORDER, order)] }, security);
  const caller = new Caller(security);
  onTestFinished(() => {
    links.stop();
    caller.keepOnly([]);
    server.close();
  });
  const ask = ({ address }) => caller.call(address, { ...ORDER, timeoutMs: 10_000 }, {});
  return { id, address: `127.0.0.1:${server.port}`, warnings, heard, links, caller, order, accept, ask, server };
}

/** The connection says nothing, and would never close by itself. */
async function expectHangUp({ server }, other) {
  const silent = connect(server.port, '127.0.0.1').resume();
  const closed = once(silent, 'close');
  // Connections are accepted in order.
  await other.ask({ address: `127.0.0.1:${server.port}` });
  server.close();
  expect(await Promise.race([closed, once(AbortSignal.timeout(5000), 'abort')])).toEqual([false]);
}

test('a server that closes ends its connections', async () => expectHangUp(await member('a'), await member('b')));

async function expectTrust(a, b) {
  a.links.dial([b]);
  await expect.poll(() => [a.heard, b.heard]).toEqual([[`from ${b.id}`], [`from ${a.id}`]]);
  expect(await a.ask(b)).toEqual({ accepted: true });
  expect(await a.caller.withoutStrangers([b])).toEqual([b]);
  expect([...a.warnings, ...b.warnings]).toEqual([]);
}

async function expectDistrust(a, b) {
  a.links.dial([b]);
  await expect.poll(() => a.links.settled).toBe(true);
  for (let i = 0; i < 3; i++) await expect(a.ask(b)).rejects.toThrow();
  expect(a.heard).toEqual([]);
}

const secret = (fleetSecret?, fleetSecretPrevious?) => ({ fleetSecret, fleetSecretPrevious });

test.each([
  [secret(), secret()],
  [secret('old'), secret('old')],
  [secret('new', 'old'), secret('old')],
  [secret('old'), secret('new', 'old')],
  [secret('new'), secret('new', 'old')],
])('%j gets on with %j', async (a, b) => expectTrust(await member('a', a), await member('b', b)));

test.each([
  [secret('old'), secret('new')],
  [secret('new', 'old'), secret('other')],
  [secret(), secret('new')],
  [secret('new'), secret()],
])('%j and %j refuse each other, with one line each', async (ours, theirs) => {
  const [a, b] = [await member('a', ours), await member('b', theirs)];
  await expectDistrust(a, b);
  expect(b.heard).toEqual([]);
  expect(b.order).not.toHaveBeenCalled();
  expect(a.warnings).toEqual([expect.stringMatching(`^not using the member at ${b.address}: .*--fleet-secret`)]);
  expect(b.warnings).toEqual([expect.stringMatching(/^refusing calls from 127.0.0.1: .*--fleet-secret/)]);
});

test('a server that lets anyone in is not believed, and never sees the secret', async () => {
  const [a, b] = [await member('a', secret('open sesame')), await member('b')];
  await expectDistrust(a, b);
  expect(await a.caller.withoutStrangers([a, b])).toEqual([a]);
  expect(a.warnings).toEqual([expect.stringContaining('does not prove --fleet-secret')]);
  await expect.poll(() => b.accept.mock.calls.length).toBeGreaterThan(0);
  const headers = b.accept.mock.calls[0][0].metadata.getMap();
  expect(headers).toHaveProperty('kiwano-proof');
  expect(JSON.stringify(headers)).not.toContain('sesame');
});

test('a member of the first release is refused with the cause, and one that lacks our calls is named in the log', async () => {
  const a = await member('a', secret());
  const [{ path, requestSerialize, responseDeserialize }] = FIRST_VERSION_LINKS;
  const channel = openChannel(a.address);
  onTestFinished(() => channel.close());
  const [error] = await once(
    channel.makeBidiStreamRequest(path, requestSerialize, responseDeserialize).resume(),
    'error',
  );
  expect(error.details).toContain('finish the upgrade');

  await expect(a.caller.call(a.address, { ...ORDER, name: 'Unknown' }, {})).rejects.toThrow();
  expect(a.warnings).toEqual([expect.stringContaining('finish the upgrade')]);
});

describe.skipIf(lacksOpenssl())('with TLS', () => {
  function authority() {
    const created = new TestAuthority();
    onTestFinished(() => created.remove());
    return created;
  }
  const tls = ({ cert, key, ca }, more = {}) => ({ fleetTlsCert: cert, fleetTlsKey: key, fleetTlsCa: ca, ...more });

  test('a server that closes ends a connection before its handshake', async () => {
    const settings = tls(authority().issue('kiwano'));
    await expectHangUp(await member('a', settings), await member('b', settings));
  });

  test('members that dial by IP address go by the name', async () => {
    const ca = authority();
    const settings = () => tls(ca.issue('fleet.example'), { fleetTlsName: 'fleet.example', fleetSecret: 'both' });
    await expectTrust(await member('a', settings()), await member('b', settings()));
  });

  test.each([
    ['another authority', (ours) => tls({ ...authority().issue('kiwano'), ca: ours.issue('kiwano').ca })],
    ['another name', (ours) => tls(ours.issue('billing'), { fleetTlsName: 'billing' })],
    ['no TLS', () => ({})],
  ])('a member with %s is refused both ways', async (_, strangerOf) => {
    const ca = authority();
    const [a, b] = [await member('a', tls(ca.issue('kiwano'))), await member('b', strangerOf(ca))];
    await expectDistrust(a, b);
    await expectDistrust(b, a);
    expect([...a.order.mock.calls, ...b.order.mock.calls]).toEqual([]);
    expect(a.warnings[0]).toMatch(/^not using the member .* TLS failed .*--fleet-tls-ca/);
  });

  test('a caller from another authority is named in the log', async () => {
    const ours = authority().issue('kiwano');
    const [a, b] = [
      await member('a', tls(ours)),
      await member('b', tls({ ...authority().issue('kiwano'), ca: ours.ca })),
    ];
    await expectDistrust(b, a);
    await expect.poll(() => a.warnings).toEqual([expect.stringMatching(/^refusing calls from 127.0.0.1: TLS failed/)]);
  });

  test('renewed files serve new connections, in and out', async () => {
    const [files, next] = [authority().issue('kiwano'), authority()];
    const [a, b] = [await member('a', tls(files)), await member('b', tls(next.issue('kiwano')))];
    await expect(a.ask(b)).rejects.toThrow();
    await expect(b.ask(a)).rejects.toThrow();
    for (const [part, path] of Object.entries(next.issue('kiwano'))) copyFileSync(path, files[part]);
    await expect.poll(() => a.ask(b)).toEqual({ accepted: true });
    await expect.poll(() => b.ask(a)).toEqual({ accepted: true });
  });
});
