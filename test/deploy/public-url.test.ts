import { expect, test } from 'vitest';
import { PRODUCTION, render } from './chart.ts';
import { lacksPrograms } from './programs.ts';

test.skipIf(lacksPrograms('helm'))('an Ingress with TLS refuses a publicUrl without', async () => {
  const publicUrl = 'http://play.example.com';
  await expect(render({ publicUrl }, PRODUCTION)).rejects.toThrow('publicUrl must start with https://');
  const plain = await render({ publicUrl, ingress: { tlsSecret: '' } }, PRODUCTION);
  expect(plain.all('Ingress')).toHaveLength(1);
});
