// Text reaches the page only as `textContent` and on the canvas. The page's policy forbids setting HTML.

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function tinted(target: HTMLElement, color: string): HTMLElement {
  target.style.setProperty('--color', color);
  return target;
}

/** Leaves equal text alone, so that it can be selected, and is not read out again. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function onSubmit(id: string, listener: () => void): void {
  byId(id).addEventListener('submit', (event) => {
    event.preventDefault();
    listener();
  });
}

export function counted(count: number, one: string, many: string = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}
