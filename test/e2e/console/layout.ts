import { expect } from 'vitest';

const SIZES = [
  { width: 390, height: 844 },
  { width: 844, height: 390 },
  { width: 667, height: 375 },
  { width: 1366, height: 657 },
];

/** Runs in the page. Only a list may be scrolled to bring a control into sight. */
function findCovered(selector) {
  const shown = [...document.querySelectorAll(selector)].filter((control) => control.checkVisibility());
  const covered = shown.filter((control) => {
    const list = control.closest('li')?.parentElement;
    if (list) list.scrollTop += control.getBoundingClientRect().top - list.getBoundingClientRect().top;
    const { left, top, width, height } = control.getBoundingClientRect();
    // The middle, and near each corner, inside its rounding.
    const points = [0.15, 0.5, 0.85].flatMap((x) => [0.15, 0.5, 0.85].map((y) => [left + x * width, top + y * height]));
    return Math.min(width, height) < 20 || points.some(([x, y]) => !control.contains(document.elementFromPoint(x, y)));
  });
  return { count: shown.length, covered: covered.map((control) => control.outerHTML.slice(0, 80)) };
}

/** At each size, a click on any control, and on whatever `others` selects, would reach it. */
export async function expectNothingCovered(page, others) {
  const original = page.viewportSize();
  for (const size of SIZES) {
    await page.setViewportSize(size);
    const { count, covered } = await page.evaluate(findCovered, `button, input, select, summary, ${others}`);
    expect(count).toBeGreaterThan(2);
    expect(covered, `at ${size.width}×${size.height}`).toEqual([]);
  }
  await page.setViewportSize(original);
}

/** `addLine` resolves when the chat, which is longer than its box, has one more line. */
export async function expectChatToStayWithReader(page, scroller, addLine) {
  const box = page.locator(scroller);
  const topOf = (line) => line.evaluate((element) => Math.round(element.getBoundingClientRect().top));
  const lines = box.locator('li');
  await box.evaluate((element) => element.scrollBy(0, -40));
  const before = await topOf(lines.first());
  await addLine();
  expect(Math.abs((await topOf(lines.first())) - before)).toBeLessThanOrEqual(1);

  await box.evaluate((element) => element.scrollBy(0, 10_000));
  await addLine();
  const { y, height } = await box.boundingBox();
  expect(await topOf(lines.last())).toSatisfy((top) => top >= y && top < y + height - 10);
}

export async function expectEscapeToLeave(page, field) {
  await page.press(field, 'Escape');
  expect(await page.evaluate(() => document.activeElement.tagName)).toBe('BODY');
}
