import type { ServerMessage, Update } from '@kiwano/protocol';
import type { Fleet } from './fleet.ts';
import type { Login } from './login.ts';
import type { ProxyProcess } from './processes.ts';
import { Viewer } from './viewer.ts';

/** A socket with one avatar. */
export class PlayerSocket extends Viewer {
  #login: Login;
  /** Where its avatar was at the last reset. */
  #viewSpace = new Set<string>();

  /** Returns what each of the avatar's messages must carry. */
  carry(login: Login) {
    this.#login = login;
    return {};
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
