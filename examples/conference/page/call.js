// One WebRTC connection to one partner. Kiwano carries only the signals that set it up.
const GIVE_UP_MS = 10_000;

/** `send` takes a signal to the partner. A call without a `number` makes the offer. */
export function openCall({ iceServers, send, number }) {
  const calling = number === undefined;
  number ??= Math.random();
  const connection = new RTCPeerConnection({ iceServers });
  const audio = Object.assign(new Audio(), { autoplay: true, muted: true });
  let workedAt = Date.now();
  let steps = Promise.resolve();
  /** Signals apply in order. A step that fails leaves the call unconnected, and it is then made anew. */
  function queue(step) {
    steps = steps.then(step).catch(({ message }) => console.warn(message));
  }
  async function describe() {
    connection.getTransceivers()[0].direction = 'sendrecv';
    await connection.setLocalDescription();
    send({ number, description: connection.localDescription });
  }

  connection.onicecandidate = ({ candidate }) => candidate && send({ number, candidate });
  connection.ontrack = ({ track }) => Object.assign(audio, { srcObject: new MediaStream([track]) });
  if (calling) {
    connection.addTransceiver('audio');
    queue(describe);
  }

  const isConnected = () => connection.connectionState === 'connected';
  return {
    isConnected,
    isDead() {
      if (isConnected()) workedAt = Date.now();
      return Date.now() - workedAt > GIVE_UP_MS;
    },
    isSpeaking() {
      const [source] = connection.getReceivers()[0]?.getSynchronizationSources() ?? [];
      return !audio.muted && source?.audioLevel > 0.02;
    },
    receive(signal) {
      if (signal.number !== number) return;
      queue(async () => {
        if (!signal.description) return connection.addIceCandidate(signal.candidate);
        await connection.setRemoteDescription(signal.description);
        if (!calling) await describe();
      });
    },
    /** Sets how loud the partner is, and the track that the partner gets, if any. */
    mix(volume, track) {
      Object.assign(audio, { volume, muted: volume === 0 });
      const [sender] = connection.getSenders();
      if (sender && sender.track !== track) queue(() => sender.replaceTrack(track));
    },
    close() {
      connection.close();
      audio.srcObject = null;
    },
  };
}
