// Works the report's controls as a reader would, and leaves what it saw in the page's title.
window.addEventListener("load", async () => {
  const pause = (ms) => new Promise((resolve) => window.setTimeout(resolve, ms));
  const section = document.querySelector("section");
  const [scrubber, wipe, button] = [".scrubber", ".wipe-slider", "button"].map((name) => section.querySelector(name));
  const slide = (slider, value) => {
    slider.value = value;
    slider.dispatchEvent(new window.Event("input"));
  };
  const seen = { startsAt: scrubber.value, curves: document.querySelectorAll(".curves").length, thumbnails: document.querySelectorAll(".thumbnail img").length };

  const before = section.querySelector("img").src;
  slide(scrubber, 3);
  slide(wipe, 20);
  seen.scrubbed = section.querySelector("img").src !== before && section.querySelector("output").value;
  seen.wipe = window.getComputedStyle(section.querySelector(".wipe img + img")).clipPath;
  button.click();
  await pause(300);
  button.click();
  seen.played = scrubber.valueAsNumber > 5;

  for (const image of document.images) image.loading = "eager";
  await pause(2000);
  seen.brokenImages = [...document.images].filter((image) => image.naturalWidth === 0).length;
  seen.heatMaps = document.querySelectorAll(".heat-map").length;
  seen.headings = [...document.querySelectorAll("section h2")].map((heading) => heading.textContent);
  seen.injected = document.querySelectorAll("marquee").length;
  document.title = encodeURIComponent(JSON.stringify(seen));
});
