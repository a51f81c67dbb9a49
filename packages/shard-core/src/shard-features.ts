import { type CallHandler, featureEnvelope } from '@kiwano/rpc/messages';
import type { ShardContext, ShardFeature, ShardFeatureFactory } from './feature.ts';
import type { ShardOutput } from './output.ts';

/** The features of one shard, by name. */
export class ShardFeatures {
  readonly all: ShardFeature[] = [];
  readonly #byName = new Map<string, ShardFeature>();

  constructor(
    factories: readonly ShardFeatureFactory[],
    core: Omit<ShardContext, 'toPeer' | 'toProxy' | 'toAnyProxy'>,
    output: ShardOutput,
  ) {
    for (const { name, create } of factories) {
      const feature = create({
        ...core,
        toPeer: (id, codec, message) => output.toPeer(id, featureEnvelope(name, codec, message)),
        toProxy(id, codec, message): void {
          const route = core.routes.find(id);
          if (route) core.routes.send(route, featureEnvelope(name, codec, message));
        },
        toAnyProxy: (id, codec, message) =>
          core.relay.send(id, { feature: featureEnvelope(name, codec, message).body.value }),
      });
      this.all.push(feature);
      this.#byName.set(name, feature);
    }
  }

  get calls(): CallHandler[] {
    return this.all.flatMap(({ calls = [] }) => calls);
  }

  named(name: string): ShardFeature | undefined {
    return this.#byName.get(name);
  }
}
