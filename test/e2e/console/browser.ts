import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { findProgram, lacks } from '@kiwano/runtime/testing';
import { chromium } from 'playwright-core';
import { afterAll, onTestFinished } from 'vitest';

const executablePath = findProgram('chromium', 'google-chrome', 'chromium-browser');

export const lacksBrowser = () => lacks('chromium on the path', executablePath);

/** Gives an `openTab` whose tabs share one browser, which lasts as long as the suite. */
export function useBrowser(options = {}) {
  let browser;
  afterAll(async () => (await browser)?.close());
  return async (url, device = DESKTOP) => {
    browser ??= chromium.launch({ executablePath, ...options });
    return openTab(await browser, url, device);
  };
}

/** Small, since a machine without a graphics card paints every pixel itself. */
const DESKTOP = { viewport: { width: 800, height: 560 } };
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

async function openTab(browser, url, device) {
  const page = await browser.newPage(device);
  onTestFinished(() => page.close());
  const [requests, problems] = [[], []];
  page.on('request', (sent) => requests.push(sent.url()));
  page.on('websocket', (socket) => requests.push(socket.url()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (line) => /Content.Security.Policy|Trusted/i.test(line.text()) && problems.push(line.text()));
  await page.goto(url);
  return {
    page,
    requests,
    problems,
    text: (selector) => page.locator(selector).innerText(),
    texts: (selector) => page.locator(selector).allTextContents(),
    async submit(selector, text) {
      await page.fill(selector, text);
      await page.press(selector, 'Enter');
    },
    /** How many pixels of the map have exactly this color. */
    pixels: (color) =>
      page.evaluate((wanted) => {
        const canvas = document.querySelector('canvas');
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(wanted.slice(at, at + 2), 16));
        const word = ((255 << 24) | (blue << 16) | (green << 8) | red) >>> 0;
        return new Uint32Array(data.buffer).filter((pixel) => pixel === word).length;
      }, color),
  };
}

/** Serves a port of this machine under `/world`, and nothing else. */
export async function startIngress(port) {
  const inner = (url) => /^\/world(?:\/(.*))?$/.exec(url)?.[1] ?? (url === '/world' ? '' : undefined);
  const server = createServer((incoming, response) => {
    if (inner(incoming.url) === undefined) return response.writeHead(404).end();
    const { method, headers } = incoming;
    const onward = request({ host: '127.0.0.1', port, path: `/${inner(incoming.url)}`, method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(onward.on('error', () => response.destroy()));
  });
  server.on('upgrade', ({ url, headers }, socket) => {
    const onward = connect(port, '127.0.0.1');
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET /${inner(url)} HTTP/1.1\r\n${lines.join('')}\r\n`);
    for (const [from, to] of [
      [socket, onward],
      [onward, socket],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}/world`;
}
