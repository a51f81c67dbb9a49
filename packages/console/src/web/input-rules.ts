/** What holds for every button and field of the page. `onEscape` is called for an Esc outside a field. */
export function applyInputRules(onEscape: () => void): void {
  // By its second click, a double click may be over another button, such as the next shard's ×.
  const ignoreRepeatedClick = (event: MouseEvent): void => {
    if (event.detail < 2 || !(event.target as Element).closest('button:not(#zoom *)')) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('click', ignoreRepeatedClick, { capture: true });

  addEventListener('keydown', ({ key, target, isComposing }) => {
    if (key !== 'Escape' || isComposing) return;
    if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) target.blur();
    else onEscape();
  });
}
