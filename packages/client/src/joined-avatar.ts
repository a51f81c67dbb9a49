import {
  type ClientMessage,
  checkData,
  checkState,
  DEFAULT_SPACE,
  type Position,
  type ServerMessage,
  type Update,
} from '@kiwano/protocol';
import {
  checked,
  checkedCall,
  checkedDensity,
  checkedDestination,
  checkedPose,
  checkedSend,
  type Standing,
  snapshot,
} from './arguments.ts';
import type { Ending } from './connection.ts';
import type { Dialer } from './dialer.ts';
import { Duties } from './duties.ts';
import { AVATAR_EVENTS, Emitter } from './emitter.ts';
import { KiwanoError } from './error.ts';
import { farewell } from './farewell.ts';
import { Inputs } from './inputs.ts';
import { type Joined, serverError, type Welcome } from './join.ts';
import { Link, unanswered } from './link.ts';
import { letterOf, tellNews } from './news.ts';
import { deleteObject, putObject, type Writer } from './object-writes.ts';
import { ObjectView } from './objects.ts';
import { OwnFields } from './own-fields.ts';
import { OwnPosition } from './own-position.ts';
import { OwnState } from './own-state.ts';
import { Presence } from './presence.ts';
import { renewToken } from './renew-token.ts';
import { type Ack, type Answered, createRequests, isErrorEvent } from './requests.ts';
import { Smoother } from './smoother.ts';
import { StandingRequest } from './standing-request.ts';
import type { Avatar, AvatarEvents, Neighbor, Pose, SendOptions, SmoothOptions, World } from './types.ts';
import { announce, View } from './view.ts';

type Events = AvatarEvents<unknown, unknown, Position>;

/**
 * The `Avatar` that `connect` returns. It owns the view and the listeners, and the link only feeds them. It has no
 * private fields, which would throw behind the `Proxy` of a reactive store.
 */
export function joinedAvatar(
  dialer: Dialer,
  first: Joined,
  start: { pose: Pose<Position>; state: unknown; standing: Standing; reconnectTimeoutMs: number },
): Avatar<unknown, unknown, Position> {
  const { id } = first.welcome;
  let phase: 'joined' | 'leaving' | 'closed' = 'joined';
  let left = Promise.resolve();
  /** Only what piles up in an outage is paced. A burst of the game's own making is the server's to refuse. */
  let hasDropped = false;
  /** From a change of space to its first view. */
  let awaitsView = false;
  const smoother = new Smoother();
  const view = new View();
  const events = new Emitter<Events>(...AVATAR_EVENTS, 'roam');
  const presence = new Presence(ask, (change) => events.emit('presence', change));
  const density = new StandingRequest(ask);
  const objects = new ObjectView(events);
  const writer: Writer = {
    limits: () => link.limits,
    space: () => position.space,
    alive: () => phase === 'joined',
    ask: request,
  };
  const duties = new Duties({
    ...writer,
    id,
    ask: request,
    emit: (name, payload) => events.emit(name, payload as never),
  });
  const requests = createRequests((message) => link.send(message));
  // Before its first view, a new or resumed avatar has nobody to send to.
  requests.hold();
  const position = new OwnPosition(
    { space: first.welcome.space ?? DEFAULT_SPACE, pose: start.pose },
    {
      send: (pose, { jump }) => tell({ type: 'move', ...pose, time: link.stamp(), jump }),
      reconnect: () => link.restart('the answer to a travel was lost'),
      spaceChanged,
    },
  );
  const state = new OwnState(start.state, (message) => {
    if (tell(message)) requests.charge(message);
  });
  const fields = new OwnFields();
  const inputs = new Inputs(
    tell,
    () => link.welcome.world.inputsPerSecond,
    () => link.stamp(),
  );
  const link: Link = new Link(dialer, first, start.reconnectTimeoutMs, {
    greeting: ({ resume }: Welcome) => ({
      type: 'join',
      id,
      resume,
      ...start.standing,
      ...position.forJoin(),
      state: state.forJoin(),
    }),
    fallBack: (error) => position.fallBack(error),
    message: receive,
    drop,
    reconnect,
    relocated: renew,
    end,
  });

  /** A game loop may run a frame past the end, which is no mistake of its own. */
  function tell(message: ClientMessage<Position>): boolean {
    if (phase !== 'joined' || !link.up) return false;
    link.send(message);
    return true;
  }

  function request(message: ClientMessage<Position>, sendByMs?: number, answered?: Answered): Promise<Ack> {
    if (phase === 'joined') return requests.start(message, sendByMs, answered);
    return Promise.reject(new KiwanoError('closed', 'the avatar is no longer in the world'));
  }

  /** The view starts again even in the avatar's own space, and until then a message would reach nobody. */
  function sendTravel(message: ClientMessage<Position>, answered: Answered): Promise<Ack> {
    return request(message, Infinity, (reply) => {
      answered(reply);
      if (!(reply instanceof KiwanoError)) requests.hold();
    });
  }

  async function ask(message: ClientMessage<Position>): Promise<void> {
    if (link.up && phase === 'joined') await requests.start(message);
  }

  function receive(message: ServerMessage<Position>): void {
    if (phase === 'closed') return;
    if (message.type === 'update' && message.reset) {
      requests.doubt();
      requests.release(hasDropped ? link.welcome.world : undefined);
    }
    if (message.type === 'ack') {
      requests.settle(message.ref, message);
    } else if (message.type === 'error') {
      const error = serverError(message);
      // Of the messages without a ref, only a state can be over the rate.
      if (message.code === 'rate_limited' && message.ref === undefined && message.retryAfterMs !== undefined)
        state.retry(message.retryAfterMs);
      position.correct(error.position);
      if (isErrorEvent(error, requests.settle(message.ref, error))) events.emit('error', error);
    } else if (phase === 'joined') {
      hear(message);
    }
  }

  function hear(message: ServerMessage<Position>): void {
    if (message.type === 'update') {
      update(message);
    } else if (message.type === 'message') {
      events.emit('message', letterOf(message));
    } else if (message.type === 'presence') {
      presence.receive(message);
    } else if (message.type === 'teleport') {
      const { type: _, ...destination } = message;
      const { space, seq: __, ...pose } = destination;
      position.teleported(pose, space);
      events.emit('teleport', destination);
    } else if (message.type === 'self') {
      events.emit('self', fields.apply(message, position));
    } else if (message.type === 'arbiter.roam') {
      const { type: _, ...place } = message;
      events.emit('roam', place);
    } else {
      tellNews(message, events);
      duties.receive(message);
    }
  }

  function update(message: Update<Position>): void {
    if (awaitsView && !message.reset) return;
    awaitsView = false;
    const changes = view.apply(message);
    smoother.update(message, changes.move, link.welcome.world, performance.now());
    announce(changes, events);
    objects.apply(message);
    events.emit('update', { time: message.time });
  }

  /** Whoever has come along enters anew, so nobody glides from one space to the other. */
  function spaceChanged(change: Events['space']): void {
    awaitsView = true;
    announce(view.clear(), events);
    objects.clear();
    density.renew();
    requests.hold();
    events.emit('space', change);
  }

  function drop(ending: Ending): void {
    hasDropped = true;
    inputs.clear();
    requests.hold(unanswered(ending));
    if (ending.error) events.emit('error', ending.error);
    events.emit('drop', { code: ending.code, reason: ending.reason });
  }

  /** A new proxy knows nothing of what the avatar follows. */
  function renew({ space = DEFAULT_SPACE }: Welcome): void {
    const stayed = space === position.space;
    position.joined(space);
    presence.renew();
    if (stayed) density.renew();
  }

  function reconnect(welcome: Welcome): void {
    const { resumed } = welcome;
    if (!resumed) {
      requests.rejectAll(new KiwanoError('closed', 'the avatar was away too long to be resumed'));
      duties.keepOnly([]);
      const change = fields.clear();
      if (change) events.emit('self', change);
    }
    renew(welcome);
    state.catchUp();
    events.emit('reconnect', { resumed });
  }

  function end(ending: Ending): void {
    phase = 'closed';
    state.stop();
    inputs.clear();
    density.stop();
    requests.rejectAll(unanswered(ending));
    if (ending.error) events.emit('error', ending.error);
    announce(view.clear(), events);
    objects.clear();
    duties.keepOnly([]);
    presence.end(unanswered(ending));
    events.emit('close', { code: ending.code, reason: ending.reason });
  }

  function leave(): Promise<void> {
    if (phase !== 'joined') return left;
    phase = 'leaving';
    // The server answers nothing more once it has read the leave. Its own answer shows that the id is free.
    left = farewell(link, events, (close) =>
      requests.whenSettled(() => {
        if (!link.up) return;
        requests.release();
        requests.start({ type: 'leave' }).then(close, close);
      }),
    );
    return left;
  }

  const avatar: Avatar<unknown, unknown, Position> & { __v_skip: true } = {
    // Vue would otherwise hand out proxies of the neighbors, which it cannot see change.
    __v_skip: true,
    id,
    neighbors: view.neighbors,
    objects: objects.objects,
    duties: duties.byId,
    get world(): World {
      return link.welcome.world;
    },
    get space(): string {
      return position.space;
    },
    get position(): Pose<Position> {
      return position.pose;
    },
    get trusted(): unknown {
      return fields.trusted;
    },
    get private(): unknown {
      return fields.private;
    },
    get connected(): boolean {
      return link.up;
    },
    get bytesReceived(): number {
      return link.bytesReceived;
    },
    move: (pose, options) => position.move(checkedPose(pose, link.limits), options),
    travel: async (to) => position.travel(checkedDestination(to, link.limits), sendTravel),
    call: async (name, data?: unknown) => (await request(checkedCall(name, data, link.limits))).result,
    input: (data) => inputs.add(checked('data', data, checkData, link.limits), phase === 'joined' && link.up),
    setToken: (token) => renewToken(dialer, token, request),
    setState: (value) => state.set(snapshot(checked('state', value, checkState, link.limits))),
    send(data: unknown, options: SendOptions<Position> = {}): Promise<void> {
      const reply = request(checkedSend(data, options, link.limits)).then(() => {});
      // Marks a rejection as handled for those who ignore the promise. Those who await it still get it.
      reply.catch(() => {});
      return reply;
    },
    presence: (group) => presence.of(group),
    putObject: (object) => putObject(writer, object),
    deleteObject: (object) => deleteObject(writer, object),
    requestArbiter: (others, options) => duties.request(others, options),
    watchDensity: (area, options) => density.set(checkedDensity(area, options, link.limits)),
    smoothed(neighbor: Neighbor<unknown, Position>, options?: SmoothOptions): Pose<Position> {
      const nowMs = performance.now();
      return smoother.trackOf(view.original(neighbor), nowMs).poseAt(nowMs, options?.fullTurn);
    },
    smoothedTime(neighbor: Neighbor<unknown, Position>): number {
      const nowMs = performance.now();
      return Math.round(smoother.trackOf(view.original(neighbor), nowMs).timeAt(nowMs));
    },
    serverTime: () => link.clock.now(),
    on: (event, listener) => events.on(event, listener),
    leave,
  };
  return avatar;
}
