import { HTTPRoute } from '@kubernetes-models/gateway-api/gateway.networking.k8s.io/v1/HTTPRoute';
import { GCPBackendPolicy } from '@kubernetes-models/gke/networking.gke.io/v1/GCPBackendPolicy';
import { ScaledObject } from '@kubernetes-models/keda/keda.sh/v1alpha1/ScaledObject';
import { PrometheusRule } from '@kubernetes-models/prometheus-operator/monitoring.coreos.com/v1/PrometheusRule';
import { ServiceMonitor } from '@kubernetes-models/prometheus-operator/monitoring.coreos.com/v1/ServiceMonitor';

/** Classes made from the definitions that each project publishes, by kind. */
export const MODELS = { HTTPRoute, GCPBackendPolicy, ScaledObject, PrometheusRule, ServiceMonitor };

/** A copy that takes the path of a field out of `unread` when the field is read. */
function watched(value, path: string, unread: Set<string>) {
  if (typeof value !== 'object' || value === null) return value;
  const copy = Array.isArray(value) ? [] : {};
  for (const [key, child] of Object.entries(value)) {
    const inner = watched(child, `${path}.${key}`, unread);
    unread.add(`${path}.${key}`);
    const get = () => {
      unread.delete(`${path}.${key}`);
      return inner;
    };
    Object.defineProperty(copy, key, { enumerable: true, get });
  }
  return copy;
}

/**
 * Throws if a custom resource breaks its schema. A schema lets unknown fields pass, which the API server would drop or
 * refuse, so a field that the validation never reads is an error too.
 */
export function checkSchema(object) {
  const unread = new Set<string>();
  const model = new MODELS[object.kind]();
  Object.assign(model, object, { spec: watched(object.spec, 'spec', unread) }).validate();
  if (unread.size > 0) throw new Error(`a ${object.kind} has no ${[...unread].join(', ')}`);
}
