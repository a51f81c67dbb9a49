import type { ProxyFeatureFactory } from '@kiwano/proxy-core';
import { type Log, UsageError } from '@kiwano/runtime/pure';
import type { ProxyHost } from '../../feature.ts';
import { ProxyRules } from '../proxy/proxy-rules.ts';
import { type Hooks, hooksOf } from '../proxy/rules.ts';
import { LocalApi } from './local-api.ts';
import { backendAt } from './post-to-backend.ts';
import { RulesFile } from './rules-file.ts';
import { catchStrayErrors } from './stray-errors.ts';

/** In the metrics, for errors outside any hook. */
const STRAY = 'unhandled';

const lineOf = (error: unknown): string => String((error as Error)?.message ?? error).replace(/\s*\n\s*/g, ' ');

/** Its message names the place, and its stack is only the compiler's. */
const isCompileError = (error: unknown): boolean => ['TransformError', 'SyntaxError'].includes((error as Error)?.name);

async function firstHooks(rules: string | object | undefined, file: RulesFile | undefined): Promise<Hooks> {
  try {
    return file ? await file.load() : hooksOf(rules ?? {});
  } catch (error) {
    throw new UsageError(`${file ? `--rules ${rules}` : 'rules'}: ${lineOf(error)}`, { cause: error });
  }
}

function reloadOnSave(file: RulesFile, feature: ProxyRules, log: Log): void {
  let latest = 0;
  let failed = false;
  file.watch(async () => {
    const save = ++latest;
    try {
      const hooks = await file.load();
      if (save !== latest) return;
      feature.use(hooks);
      // Whoever has seen the error must also see its end.
      log[failed ? 'warn' : 'info']('reloaded the rules');
      failed = false;
    } catch (error) {
      if (save !== latest) return;
      failed = true;
      const cause = isCompileError(error) ? { reason: lineOf(error) } : { err: error };
      log.error(cause, 'the new rules do not load, so the old ones stay');
    }
  });
}

/** Loads the rules, and gives them the backend and the server API. Undefined if the proxy has neither rules nor a backend. */
export async function loadProxy(host: ProxyHost): Promise<ProxyFeatureFactory['create'] | undefined> {
  const { rules, backendUrl, backendSecret = '', backendTimeoutMs } = host.settings;
  if (rules === undefined && backendUrl === undefined) return undefined;
  const file = typeof rules === 'string' ? new RulesFile(rules) : undefined;
  const hooks = await firstHooks(rules, file);

  return (core) => {
    const api = new LocalApi(host);
    const feature = new ProxyRules(core, hooks, {
      backend: backendUrl === undefined ? undefined : backendAt(backendUrl, backendSecret, backendTimeoutMs),
      serverApi: api.send,
      async stop(): Promise<void> {
        file?.close();
        await api.stop();
        stopCatching?.();
      },
    });
    const stopCatching: (() => void) | undefined =
      file &&
      catchStrayErrors({
        alone: !host.embedded,
        raised: (error) => file.raised(error),
        report: (error) => feature.runner.fail(STRAY, undefined, error),
      });
    if (file) feature.runner.expect([STRAY]);
    if (file && host.dev) reloadOnSave(file, feature, host.log);
    return feature;
  };
}
