// The reader's language and theme. A notebook's frame has no storage, so there they last as long as the page.

export function setting(name, value) {
  try {
    if (value) localStorage.setItem(`graphmem.${name}`, value);
    return localStorage.getItem(`graphmem.${name}`);
  } catch {
    return value;
  }
}

export const language = (setting("language") ?? navigator.language).startsWith("ko") ? "ko" : "en";
document.documentElement.lang = language;

function applyTheme(theme) {
  document.documentElement.dataset.theme = theme ?? (prefersDark.matches ? "dark" : "light");
  dispatchEvent(new Event("theme"));
}

export function switchTheme() {
  applyTheme(setting("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark"));
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => applyTheme(setting("theme"));
applyTheme(setting("theme"));
