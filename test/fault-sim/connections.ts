import { CloseCode, type ServerMessage, type Update } from '@kiwano/protocol';
import type { Fleet } from './fleet.ts';
import type { Login } from './login.ts';
import type { ProxyProcess } from './processes.ts';
import { Relocation } from './relocation.ts';
import { Viewer } from './viewer.ts';
import type { Wire } from './wire.ts';

/** A socket with one avatar. */
export class PlayerSocket extends Viewer {
  /** The latest attempt to move, and how many have succeeded. */
  relocation: Relocation | undefined;
  relocations = 0;
  /** Whether the allocator will name another proxy. Otherwise a proxy's own requests would keep a crowd moving for ever. */
  wantsToMove = false;
  #login: Login;
  /** Where its avatar was at the last reset. */
  #viewSpace = new Set<string>();

  /** Returns what each of the avatar's messages must carry. */
  carry(login: Login) {
    this.#login = login;
    return {};
  }

  override send(message) {
    if (!this.relocation?.kept?.push(message)) super.send(message);
  }

  override hangUp(final: boolean) {
    super.hangUp(final);
    this.relocation?.stay();
  }

  override closed(code: number, wire: Wire) {
    if (this.relocation?.closed(code, wire)) return;
    // The client would resume, as after any broken connection.
    if (code === CloseCode.relocated) this.open = false;
    else super.closed(code, wire);
  }

  override take(message: ServerMessage, wire: Wire) {
    if (message.type === 'relocate' && message.step === 'open') this.#relocate();
    else if (!this.relocation?.take(message, wire) && message.type !== 'relocate') super.take(message, wire);
  }

  #relocate() {
    if (this.relocation?.over === false || this.relocation?.kept || this.relocation?.mayClaim) return;
    const { wantsToMove } = this;
    this.wantsToMove = false;
    this.relocation = new Relocation(this.fleet, this, {
      greeting: () => (wantsToMove ? this.#login.standbyGreeting() : undefined),
      relocated: (welcome) => {
        this.relocations++;
        this.restartTime();
        this.#login.relocated(welcome);
        if (this.density) this.watchDensity(this.density.area);
      },
    });
  }

  protected get receiver() {
    return { ...this.#login.receiver, spaces: this.#viewSpace };
  }

  protected notice(message: ServerMessage) {
    this.#login.notice(message);
  }

  protected override update(update: Update) {
    if (update.reset) this.#viewSpace = new Set([this.#login.startView()]);
    super.update(update);
  }
}

/** A trusted socket with many avatars, which also writes objects in its own name. */
export class GatewaySocket extends Viewer {
  /** By number. */
  readonly logins: Login[] = [];
  welcomed = false;
  /** All that its avatars may have been in. It is trusted, and its one view is the union of theirs. */
  readonly spaces = new Set<string>();

  constructor(fleet: Fleet, proxy: ProxyProcess) {
    super(`gateway${fleet.nextNumber()}`, fleet, proxy);
    const token = JSON.stringify({ grants: ['gateway'], groups: [] });
    this.request({ type: 'gateway', token, rules: fleet.rules && true }, () => {
      this.welcomed = true;
    });
  }

  carry(login: Login) {
    return { avatar: this.logins.push(login) - 1 };
  }

  protected get receiver() {
    return { spaces: this.spaces };
  }

  protected notice(message: ServerMessage) {
    for (const avatar of message.to ?? [message.avatar]) this.logins[avatar].notice(message);
  }
}
