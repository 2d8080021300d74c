// Builds elements. Every string becomes a text node, with nothing invisible in it.

const $ = selector => document.querySelector(selector);

const visible = text => text.replace(/[^\P{C}\n]|[\p{Zl}\p{Zp}]/gu, c => `\\u{${c.codePointAt(0).toString(16)}}`);

// el("p.muted", ...children) makes an element. Children that are false or missing are left out.
function el(selector, ...children) {
  const [tag, ...classes] = selector.split("."), node = document.createElement(tag);
  node.classList.add(...classes);
  return fill(node, ...children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat().filter(Boolean).map(child => child instanceof Node ? child : visible(String(child))));
  return node;
}

function button(onClick, ...children) {
  return Object.assign(el("button", ...children), { type: "button", onclick: onClick });
}

// paged adds the first items to a parent, and a button for more.
function paged(parent, items, size, render, from = 0) {
  parent.append(...items.slice(from, from + size).map(render));
  const left = items.length - from - size;
  if (left > 0) {
    const more = button(() => {
      const last = more.previousElementSibling;
      more.remove();
      paged(parent, items, size, render, from + size);
      last.nextElementSibling.querySelector("summary, a, [tabindex]")?.focus();
    }, `Show more (${left.toLocaleString("en")} left)`);
    parent.append(more);
  }
  return parent;
}

const clock = time => new Date(time).toLocaleTimeString("en-GB");
const moment = time => new Date(time).toLocaleString("sv");
const plural = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
