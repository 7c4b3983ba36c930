// Small helpers for the page. Text is only ever set as text, never as HTML.
"use strict";

const $ = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(Math.min(value, high), low);
const numeral = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${numeral(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (probability) => (probability < 0.005 ? "<1%" : `${Math.min(Math.round(100 * probability), 99)}%`);
const imagePath = (name) => `images/${name}.jpg`;
const isWebAddress = (text) => /^https?:\/\/\S+$/.test(text) && URL.canParse(text);

// `element("p.note", { title }, "text")`. The properties are optional, and empty children are left out.
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(made, children.shift());
  made.append(...children.filter(Boolean));
  return made;
}

const link = (text, href) => element("a", { href, target: "_blank", rel: "noreferrer" }, text);

// For a button that changes something. The second click of a double click would hit what comes next.
const singleClick = (action) => (event) => event.detail > 1 || action(event);

// A passing word on what has just happened.
function say(text) {
  $("said").textContent = text;
  clearTimeout(say.timer);
  say.timer = setTimeout(() => $("said").replaceChildren(), 3000 + 40 * text.length);
}

// A notice stays until it is closed. It replaces an earlier one on the same topic.
function notify(topic, text, isAlarm = false) {
  $(`notice-${topic}`)?.remove();
  if (!text) return;
  const close = element("button.plain", { ariaLabel: "Close", onclick: () => notify(topic, "") }, "×");
  const notice = element("p.notice", { id: `notice-${topic}` }, element("span", text), !isAlarm && close);
  notice.classList.toggle("alarm", isAlarm);
  $("notices").append(notice);
}

// Small things to remember, without which the page still works. Decisions are never kept here.
const memory = {
  get(key) {
    try {
      return localStorage.getItem(`zice:${key}`);
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      localStorage.setItem(`zice:${key}`, value);
    } catch {
      // The storage is full, or switched off.
    }
  },
};
