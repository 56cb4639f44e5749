// Runs in Chromium beside PAGES, a list of {name, width, html}. Lays each out in a frame, and
// leaves what it measured as JSON in the body.
"use strict";

function corners(text) {
  const box = text.getBBox(), matrix = text.getScreenCTM();
  // A text's box holds the font's leading too, which lines of text may share.
  const top = box.y + 1, bottom = box.y + box.height - 1, right = box.x + box.width;
  return [[box.x, top], [right, top], [right, bottom], [box.x, bottom]].map(
    ([x, y]) => new DOMPoint(x, y).matrixTransform(matrix));
}

function apartAlongSidesOf(a, b) {
  return [0, 1].some((side) => {
    const shadow = (p) => p.x * (a[side + 1].x - a[side].x) + p.y * (a[side + 1].y - a[side].y);
    const one = a.map(shadow), other = b.map(shadow);
    return Math.max(...one) <= Math.min(...other) || Math.max(...other) <= Math.min(...one);
  });
}

function faultsOf(svg) {
  const edge = svg.getBoundingClientRect(), faults = [];
  const labels = [...svg.querySelectorAll("text")].map((t) => [t.textContent, corners(t)]);
  labels.forEach(([text, box], index) => {
    if (box.some((p) => p.x < edge.left - 1 || p.x > edge.right + 1 ||
                        p.y < edge.top - 1 || p.y > edge.bottom + 1))
      faults.push(`${text} is cut off`);
    for (const [other, otherBox] of labels.slice(0, index))
      if (!apartAlongSidesOf(box, otherBox) && !apartAlongSidesOf(otherBox, box))
        faults.push(`${text} covers ${other}`);
  });
  return faults;
}

function measure(page) {
  const all = (selector) => [...page.querySelectorAll(selector)];
  all("details").slice(0, 8).forEach((fold) => { fold.open = true; });
  const plots = all("svg").filter((svg) => svg.checkVisibility());
  const roofline = plots.find((svg) => svg.getAttribute("aria-label") === "Roofline");
  const links = all("[href]").map((link) => link.getAttribute("href"));
  return {
    faults: plots.flatMap(faultsOf),
    plots: plots.length,
    labelled: roofline ? roofline.querySelectorAll("a.item:has(title):has(text)").length : 0,
    ceilings: roofline ? roofline.querySelectorAll(":scope > .halo").length : 0,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    elements: [...new Set(all("*").map((element) => element.localName))],
    attributes: [...new Set(all("*").flatMap((element) => element.getAttributeNames()))],
    dead_links: links.filter((link) => link[0] !== "#" || !page.getElementById(link.slice(1))),
    text: page.querySelector("main").textContent.slice(0, 100000),
    background: getComputedStyle(page.body).backgroundColor,
  };
}

const frames = PAGES.map(({ width, html }) => document.body.appendChild(
  Object.assign(document.createElement("iframe"), { width, height: 600, srcdoc: html })));
window.onload = () => {
  const found = PAGES.map(({ name }, index) => [name, measure(frames[index].contentDocument)]);
  document.body.textContent = JSON.stringify(Object.fromEntries(found));
};
