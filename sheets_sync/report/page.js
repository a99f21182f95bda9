const byId = (id) => document.getElementById(id);
const layers = document.querySelectorAll("#map .round");

function show(round) {
  byId("round").value = round;
  layers.forEach((layer, n) => layer.setAttribute("display", n === round ? "inline" : "none"));
  byId("shown").textContent = layers[round].dataset.name;
  byId("earlier").disabled = round === 0;
  byId("later").disabled = round === layers.length - 1;
}

byId("round").oninput = () => show(byId("round").valueAsNumber);
byId("earlier").onclick = () => show(byId("round").valueAsNumber - 1);
byId("later").onclick = () => show(byId("round").valueAsNumber + 1);
byId("zoom").onclick = () => {
  const map = byId("map");
  byId("zoom").textContent = map.classList.toggle("zoomed") ? "\u2212" : "+";
  map.scrollLeft = (map.scrollWidth - map.clientWidth) / 2;
};
show(layers.length - 1);
