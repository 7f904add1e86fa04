// How wide a label is depends on its script and on the reader's fonts.
for (const box of document.querySelectorAll("svg g")) {
  const [text, size] = box.querySelectorAll("text");
  const room = box.querySelector("rect").width.baseVal.value - 24 - (size?.getComputedTextLength() ?? 0);
  const letters = [...text.textContent];
  while (text.getComputedTextLength() > room) {
    letters.length = Math.min(letters.length - 1, Math.ceil((letters.length * room) / text.getComputedTextLength()));
    text.textContent = `${letters.join("").trimEnd()}…`;
  }
}
