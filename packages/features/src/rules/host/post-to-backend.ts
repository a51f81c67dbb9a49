import { randomUUID } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { MAX_BACKEND_REPLY_BYTES, MAX_BACKEND_REQUESTS } from '../limits.ts';
import type { PostToBackend } from '../proxy/backend.ts';

async function textOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_BACKEND_REPLY_BYTES)
      throw new Error(`the backend's reply is over ${MAX_BACKEND_REPLY_BYTES} bytes`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** A request is sent once, since a call may not be safe to repeat. */
export function backendAt(url: string, secret: string, timeoutMs: number): PostToBackend {
  const webhook = new Webhook(secret);
  let running = 0;
  return async (type, data) => {
    if (running === MAX_BACKEND_REQUESTS) throw new Error(`${MAX_BACKEND_REQUESTS} requests wait for the backend`);
    const [id, now] = [`msg_${randomUUID()}`, new Date()];
    const body = JSON.stringify({ type, timestamp: now, data });
    const headers = {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': webhook.sign(id, now, body),
    };
    const signal = AbortSignal.timeout(timeoutMs);
    running++;
    try {
      const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
      return { status: response.status, text: await textOf(response) };
    } catch (error) {
      throw signal.aborted
        ? new Error(`the backend gave no answer within ${timeoutMs} ms, which is --backend-timeout-ms`)
        : error;
    } finally {
      running--;
    }
  };
}
