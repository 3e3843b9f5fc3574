// Reads the page's keys and packs. src/review/report/html_words.c writes them, and describes the code.

const [BASE, COPY] = [94, 93];
const [SPACE, LESS] = [' ', '<'].map((character) => character.charCodeAt(0));

/** @returns {{ floats: Float32Array, packs: Uint8Array[] }} */
export function readWords() {
  const text = document.getElementById('words')?.textContent ?? '';
  let at = 0;

  function digit() {
    const code = text.charCodeAt(at++);
    return code - SPACE - (code > LESS ? 1 : 0);
  }

  function number(lead = digit()) {
    if (lead < 16) return lead;
    if (lead < 28) return (lead - 16) * BASE + digit();
    if (lead < 37) return ((lead - 28) * BASE + digit()) * BASE + digit();
    return ((((lead - 37) * BASE + digit()) * BASE + digit()) * BASE + digit()) * BASE + digit();
  }

  const sizes = Array.from({ length: number() }, () => number());
  const words = new Uint32Array(sizes.reduce((sum, size) => sum + size, 0));
  for (let done = 0; done < words.length;) {
    const lead = digit();
    if (lead === COPY) {
      const distance = number();
      for (const end = done + number(); done < end; done++) words[done] = words[done - distance];
    } else {
      words[done++] = number(lead);
    }
  }
  let start = sizes[0];
  return {
    floats: new Float32Array(words.buffer, 0, sizes[0]),
    packs: sizes.slice(1).map((size) => new Uint8Array(words.buffer, 4 * ((start += size) - size), 4 * size)),
  };
}
