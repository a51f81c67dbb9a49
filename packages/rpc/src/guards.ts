import {
  InterceptingCall,
  type Interceptor,
  Metadata,
  type ServerDuplexStream,
  type StatusObject,
  type sendUnaryData,
  status,
  type UntypedHandleCall,
} from '@grpc/grpc-js';
import type { FleetSecurity } from './fleet-security.ts';
import { OTHER_VERSION } from './grpc-methods.ts';

const PROOF_HEADER = 'kiwano-proof';

const UNPROVEN = 'it does not prove --fleet-secret: give every role the same one';

/** A refusal is a stranger's text, on its way to the log. */
const MAX_REFUSAL_LENGTH = 200;

const TLS_TROUBLE = /[\w -]*certificate[\w -]*|wrong version number|packet length too long/i;

export const TLS_ADVICE =
  'give every role --fleet-tls-cert from the same --fleet-tls-ca, for the same --fleet-tls-name';

/** Starts the details of a call that failed for lack of trust, which is already in the log. */
export const DISTRUSTED = 'not using the member';

function proofIn(metadata: Metadata): string | undefined {
  return metadata.get(PROOF_HEADER)[0]?.toString();
}

function refusalIn({ code, details }: StatusObject, proven: boolean): string | undefined {
  if (code === status.UNAUTHENTICATED) return details.slice(0, MAX_REFUSAL_LENGTH);
  if (code === status.UNIMPLEMENTED) return OTHER_VERSION;
  if (code === status.OK && !proven) return UNPROVEN;
  const trouble = code === status.UNAVAILABLE && TLS_TROUBLE.exec(details.slice(0, 1000))?.[0].trim();
  return trouble ? `TLS failed (${trouble}): ${TLS_ADVICE}` : undefined;
}

/** Adds a proof to every call to `address`, and lets nothing through from there that comes without the answer. */
export function guardCalls(security: FleetSecurity, address: string): Interceptor {
  return (options, nextCall) => {
    const { proof, accepts } = security.proofs.offer(options.method_definition.path, address, Date.now());
    let proven = false;
    const call: InterceptingCall = new InterceptingCall(nextCall(options), {
      start(metadata, _listener, start): void {
        if (proof) metadata.set(PROOF_HEADER, proof);
        start(metadata, {
          onReceiveMetadata(headers, next): void {
            proven = accepts(proofIn(headers));
            if (!proven) call.cancelWithStatus(status.UNAUTHENTICATED, UNPROVEN);
            next(headers);
          },
          // The status waits for every message, so one is not held back but emptied.
          onReceiveMessage: (message, next) => next(proven ? message : null),
          onReceiveStatus(outcome, next): void {
            const refusal = refusalIn(outcome, proven);
            const details = `${DISTRUSTED} at ${address}: ${refusal}`;
            if (refusal) security.complain(details);
            next(refusal ? { ...outcome, code: status.UNAUTHENTICATED, details } : outcome);
          },
        });
      },
    });
    return call;
  };
}

/** Runs `handler` only for a caller with a good proof, and answers that proof. */
export function guardHandler(
  security: FleetSecurity,
  ownAddress: () => string,
  path: string,
  handler: UntypedHandleCall,
): UntypedHandleCall {
  return (call: ServerDuplexStream<unknown, unknown>, reply?: sendUnaryData<unknown>): void => {
    const verdict = security.proofs.judge(proofIn(call.metadata), path, ownAddress(), Date.now());
    if ('refusal' in verdict) {
      security.complain(`refusing calls from ${call.getPeer().replace(/:\d+$/, '')}: ${verdict.refusal}`);
      const error = { code: status.UNAUTHENTICATED, details: verdict.refusal };
      if (reply) reply(error);
      else call.emit('error', error);
      return;
    }
    if (verdict.answer) {
      const headers = new Metadata();
      headers.set(PROOF_HEADER, verdict.answer);
      call.sendMetadata(headers);
    }
    (handler as (...given: unknown[]) => void)(call, reply);
  };
}
