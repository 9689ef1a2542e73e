// Without this script the page shows all frames, one below the other.
const frames = [...document.querySelectorAll(".frame")];
const slider = document.getElementById("position");
const previous = document.getElementById("previous");
const next = document.getElementById("next");

function show(wanted) {
  const index = Math.max(0, Math.min(frames.length - 1, wanted));
  frames.forEach((frame, i) => { frame.style.display = i === index ? "" : "none"; });
  slider.value = index;
  previous.disabled = index === 0;
  next.disabled = index === frames.length - 1;
  document.getElementById("counter").textContent = `${index + 1} / ${frames.length}`;
}

const step = (by) => show(slider.valueAsNumber + by);
slider.max = frames.length - 1;
slider.addEventListener("input", () => step(0));
previous.addEventListener("click", () => step(-1));
next.addEventListener("click", () => step(1));
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && event.target !== slider) step(by);
});
show(frames.findIndex((frame) => frame.classList.contains("differs")));
