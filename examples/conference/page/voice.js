// Keeps a call open to each partner, at the volume of the distance.
import { openCall } from './call.js';
import { $, showProblem } from './dom.js';
import { choosePartners, loudness, wants } from './partners.js';

const REVIEW_MS = 250;

/** Gives the open calls, by the partner's id. */
export function startVoice(me, iceServers) {
  const calls = new Map();
  let [joined, microphone, state] = [false, null, null];

  function hangUp(id) {
    calls.get(id)?.close();
    calls.delete(id);
  }
  function open(id, number) {
    hangUp(id);
    calls.set(id, openCall({ iceServers, number, send: (signal) => me.send({ signal }, { to: id }) }));
  }
  const isAgreed = (id) => state?.wants.includes(id) && me.neighbors.has(id) && wants(me.neighbors.get(id), me.id);

  function review() {
    if (!joined) return;
    const self = { ...me.position, id: me.id, space: me.space, trusted: me.trusted };
    const chosen = choosePartners(self, me.neighbors.values(), calls);
    if (JSON.stringify(chosen) !== JSON.stringify(state)) me.setState(chosen);
    state = chosen;
    for (const [id, call] of calls) if (!isAgreed(id) || call.isDead()) hangUp(id);
    // The lesser id makes the offer, so two offers never cross.
    for (const id of state.wants) if (me.connected && me.id < id && isAgreed(id) && !calls.has(id)) open(id);
    for (const [id, call] of calls) {
      const other = me.neighbors.get(id);
      // Whoever is out of earshot gets no audio, so a changed page has nothing to turn up.
      call.mix(loudness(me.space, other, self), loudness(me.space, self, other) > 0 ? microphone : null);
    }
  }

  me.on('message', ({ from, data: { signal } }) => {
    if (!signal || !isAgreed(from)) return;
    if (signal.description?.type === 'offer' && from < me.id) open(from, Number(signal.number));
    calls.get(from)?.receive(signal);
  });
  me.on('leave', ({ id }) => hangUp(id));
  // A hidden tab's timers are slowed, but its updates keep coming.
  me.on('update', review);
  const timer = setInterval(review, REVIEW_MS);
  me.on('close', () => {
    clearInterval(timer);
    microphone?.stop();
  });

  async function openMicrophone() {
    try {
      return (await navigator.mediaDevices.getUserMedia({ audio: true })).getAudioTracks()[0];
    } catch {
      showProblem('The browser gives no microphone, so you can only listen.');
      return null;
    }
  }
  $('#voice').onclick = async ({ currentTarget: button }) => {
    if (button.ariaBusy) return;
    button.ariaBusy = 'true';
    joined = true;
    microphone?.stop();
    microphone = microphone ? null : await openMicrophone();
    Object.assign(button, { ariaBusy: null, ariaPressed: Boolean(microphone) });
    button.textContent = microphone ? 'Mic is on' : 'Mic is off';
  };
  return calls;
}
