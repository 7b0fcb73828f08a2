// Matching typed words against stored text, whatever their case, accents and quotation marks.

const LEAD_IN = 50;

export function folded(text) {
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC").toLowerCase();
  return bare.replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"');
}

export function wordsOf(query) {
  return folded(query).split(/\s+/).filter(Boolean);
}

/** The text with the words marked. It starts near the first of them, so that a long text shows its match. */
export function marked(text, words) {
  if (!words.length) return [text];
  const letters = [...text.normalize("NFC")];
  const pieces = letters.map(folded);
  const letterAt = pieces.flatMap((piece, index) => Array(piece.length).fill(index));
  const whole = pieces.join("");
  const isMarked = letters.map(() => false);
  for (const word of words) {
    for (let at = whole.indexOf(word); at >= 0; at = whole.indexOf(word, at + 1)) {
      isMarked.fill(true, letterAt[at], letterAt[at + word.length - 1] + 1);
    }
  }
  const first = isMarked.indexOf(true);
  const start = first > 2 * LEAD_IN ? first - LEAD_IN : 0;
  const parts = start ? ["…"] : [];
  for (let from = start, to; from < letters.length; from = to) {
    to = isMarked.indexOf(!isMarked[from], from);
    if (to < 0) to = letters.length;
    const run = letters.slice(from, to).join("");
    parts.push(isMarked[from] ? Object.assign(document.createElement("mark"), { textContent: run }) : run);
  }
  return parts;
}
