import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';

/** Marks the namespaces of one run, so that they can be removed after an interruption. */
export const RUN_LABEL = 'kiwano-test-run';

function imageOf(name: string) {
  const [, repository, tag] = /^(.+):([\w.-]+)$/.exec(name) ?? [];
  if (!tag) throw new Error(`${name} is no image with a tag, such as registry.example.com/kiwano:1`);
  return { repository, tag };
}

export function readSettings({ env } = process) {
  if (!env.KUBECONFIG)
    throw new Error('Set KUBECONFIG to a cluster for tests. This test never uses your default context.');
  const className = env.KIWANO_TEST_INGRESS_CLASS || 'traefik';
  const platform = `helm/kiwano/platforms/${className}.yaml`;
  return {
    publicUrl: `http://${env.KIWANO_TEST_HOST || 'play.test'}`,
    routing: existsSync(platform) ? parse(readFileSync(platform, 'utf8')) : { ingress: { enabled: true, className } },
    current: { chart: 'helm/kiwano', image: imageOf(env.KIWANO_TEST_IMAGE || 'localhost/kiwano:test') },
    old: env.OLD_TREE && {
      chart: join(env.OLD_TREE, 'helm/kiwano'),
      image: imageOf(env.KIWANO_TEST_OLD_IMAGE || 'localhost/kiwano:old'),
    },
  };
}
