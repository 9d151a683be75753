// Fit each section to a 1280 × 720 slide: shrink its text a little, or else carry the rest over to a new slide.
const SIZES = [26, 24, 22, 20];
const UNBROKEN = "tr, img, svg, summary, details:not([open]), h1, h2, h3";
const box = (node) => {
  const range = document.createRange();
  range.selectNode(node);
  return range.getBoundingClientRect();
};

// Every place where a slide could end, in reading order, with the lowest point of what comes before it.
// `within` is the height of the largest block that the break would cut in two.
function* breaks(parent, seen = { bottom: 0 }, within = 0) {
  for (const node of parent.childNodes) {
    const { height, bottom } = box(node);
    if (!height) continue;
    if (node.nodeType === Node.TEXT_NODE) {
      const range = document.createRange();
      for (const word of node.data.matchAll(/[!-~]{1,30}\s*|\S\s*/gu)) {
        range.setStart(node, word.index);
        range.setEnd(node, word.index + word[0].length);
        const line = range.getClientRects()[0];
        if (!line) continue;
        const indent = node.data.slice(0, word.index).match(/ *$/)[0].length;
        if (line.top > seen.bottom - 4) yield { node, offset: word.index - indent, above: seen.bottom, within };
        seen.bottom = Math.max(seen.bottom, range.getBoundingClientRect().bottom);
      }
    } else if (node.nodeType === Node.ELEMENT_NODE) {
      const stranded = node.previousElementSibling?.matches("h1, h2, h3, thead, b") || !node.previousSibling;
      if (!stranded && box(node).top > seen.bottom - 4) yield { node, above: seen.bottom, within };
      const tall = height > seen.room && node.matches("tr");
      if (tall || !node.matches(UNBROKEN)) yield* breaks(node, seen, height);
      seen.bottom = Math.max(seen.bottom, bottom);
    }
  }
}

function fit(slide) {
  const fits = () => slide.scrollHeight <= slide.clientHeight;
  if (SIZES.some((size) => ((slide.style.fontSize = `${size}px`), fits()))) return;
  const { top, bottom, height } = slide.getBoundingClientRect();
  const places = [];
  for (const place of breaks(slide, { bottom: 0, room: height })) {
    if (place.above > bottom - 24) break;
    if (place.above > top) places.push(place);
  }
  // Keep whole whatever could fit on a slide of its own, such as a chart, or a reply with its translation.
  const clean = places.filter((place) => !place.within || place.within > height - 24);
  const late = clean.filter((place) => !place.within || place.above > top + height / 3);
  const place = (late.length ? late : places).at(-1);
  if (!place) return;
  const rest = document.createRange();
  place.offset === undefined ? rest.setStartBefore(place.node) : rest.setStart(place.node, place.offset);
  rest.setEnd(slide, slide.childNodes.length);
  const holder = place.node.parentElement;
  const head = holder.closest("tbody")?.parentElement.tHead;
  const list = holder.closest("ol");
  const next = document.createElement("section");
  next.append(rest.extractContents());
  if (head) next.querySelector("table").prepend(head.cloneNode(true));
  if (list) next.querySelector("ol").start = list.start + list.children.length - (holder === list ? 0 : 1);
  slide.classList.add("continues");
  slide.after(next);
  fit(slide);
  fit(next);
}

onload = () => {
  document.querySelectorAll("main > section").forEach(fit);
  const slides = document.querySelectorAll("main > section");
  const [back, next] = document.querySelectorAll("nav button");
  const more = document.documentElement.lang === "zh" ? "未完，见下页" : "continues";
  let current = 0;
  const show = (number) => {
    current = Math.max(0, Math.min(slides.length - 1, number));
    slides.forEach((slide, n) => slide.classList.toggle("current", n === current));
    const note = slides[current].matches(".continues") ? ` · ${more}` : "";
    document.querySelector("nav output").value = `${current + 1} / ${slides.length}${note}`;
    history.replaceState(null, "", `#${current + 1}`);
  };
  back.onclick = () => show(current - 1);
  next.onclick = () => show(current + 1);
  onkeydown = (event) => {
    const step = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
    if (step) { event.preventDefault(); show(current + step); }
  };
  onhashchange = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
  onresize = () => document.body.style.setProperty("--scale", Math.min(innerWidth / 1280, innerHeight / 720));
  onhashchange();
  onresize();
};
