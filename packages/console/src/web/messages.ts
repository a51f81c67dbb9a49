import { byId, setText } from './dom.ts';

const NOTICE_MS = 8000;

/** Several parts fail at once when the server stops. The first of these that has a message is shown. */
const OUTAGE_SOURCES = ['geometry', 'allocator', 'avatar', 'camera'] as const;
type OutageSource = (typeof OUTAGE_SOURCES)[number];

const outages = new Map<OutageSource, string>();
let noticeTimer: ReturnType<typeof setTimeout> | undefined;

/** Shows the text in that element until the next call. Empty text hides the element. */
export function showMessage(id: string, text: string): void {
  setText(byId(id), text.charAt(0).toUpperCase() + text.slice(1));
  byId(id).hidden = text === '';
}

/** For what has happened once. It goes away by itself. */
export function notify(text: string): void {
  showMessage('notice', text);
  clearTimeout(noticeTimer);
  if (text) noticeTimer = setTimeout(() => notify(''), NOTICE_MS);
}

/** For what lasts. It stays until the same source gives empty text. */
export function showOutage(source: OutageSource, text: string): void {
  outages.set(source, text);
  const shown = OUTAGE_SOURCES.find((candidate) => outages.get(candidate));
  setText(byId('outage-text'), (shown && outages.get(shown)) ?? '');
  byId('outage').hidden = !shown;
  byId('reload').hidden = shown !== 'geometry';
}
