import type { Allocator, ApiFeature } from '@kiwano/allocator-core';
import type { ProxyContext, ProxyFeature, ProxyFeatureFactory } from '@kiwano/proxy-core';
import type { Registry } from '@kiwano/registry/pure';
import type { Role, RoleContext } from '@kiwano/runtime';
import type { AddedRole, Declarations, Settings } from '@kiwano/runtime/pure';
import type { ShardContext, ShardFeature } from '@kiwano/shard-core';
import type { Command } from 'commander';
import type { Stores } from './stores.ts';

/** What every role of a fleet is started with. */
export interface FleetContext extends RoleContext {
  registry: Registry;
  stores: Stores;
  /** Whether this is `kiwano dev`. */
  dev?: boolean;
  /** Whether it runs inside somebody's program, such as a test. */
  embedded?: boolean;
}

/** What a feature's part on a proxy may load with. */
export interface ProxyHost extends FleetContext {
  /** Every feature's part of the server API. */
  apiFeatures(allocator: Allocator): ApiFeature[];
}

/** What a feature's part on a shard gets beside the core. The clock stops if the shard starts over. */
export type ShardHost = Pick<FleetContext, 'settings' | 'clock' | 'meter' | 'log' | 'stores'>;

/** A role that a feature adds to the fleet, with a command of its own name. */
export interface FeatureRole extends AddedRole {
  description: string;
  /** Whether it is a client of the world, so that `kiwano dev` must start it after the proxies. */
  usesWorld?: boolean;
  /** How many `kiwano dev` starts. */
  replicasInDev(settings: Settings): number;
  /** Runs first in a process that has only this role. */
  tuneProcess?(): void;
  start(context: FleetContext): Promise<Role>;
}

/** One feature, with a factory for each of its parts. Every member but the name is optional. */
export interface Feature {
  /** Its parts on different roles find each other by this. */
  name: string;
  settings?: Declarations;
  shard?(core: ShardContext, host: ShardHost): ShardFeature;
  proxy?(core: ProxyContext, stores: Stores): ProxyFeature;
  /** For a part that needs files or the network. If it gives a factory, a real proxy uses that in place of `proxy`. */
  loadProxy?(host: ProxyHost): Promise<ProxyFeatureFactory['create'] | undefined>;
  api?(allocator: Allocator, stores: Stores): ApiFeature;
  roles?: FeatureRole[];
  addCommands?(program: Command): void;
  /** For the banner of `kiwano dev`: what else is running, and a sentence below the addresses. */
  banner?(settings: Settings): { running?: string; note?: string };
}
