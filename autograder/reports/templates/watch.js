// In the class folder, this page follows the marks: it reloads, or hides while it is outdated.
// Anywhere else, it finds no stamp and does nothing more.
{
  const { stamp, address } = document.currentScript.dataset;
  const classes = document.documentElement.classList;
  let seen;
  const show = (now) => {
    classes.toggle("outdated", now !== stamp);
    classes.remove("unchecked");
    if (seen && now !== seen && now !== stamp && !now.startsWith("1x")) location.reload();
    seen = now;
  };
  // A page opened from a file may read an image's size, but no other file.
  const check = () => {
    const image = new Image();
    image.onload = () => show(`${image.naturalWidth}x${image.naturalHeight}`);
    image.onerror = () => seen && show("1x1");
    image.src = `${address}?${Date.now()}`;
  };
  check();
  setInterval(() => seen && !document.hidden && check(), 500);
  document.addEventListener("visibilitychange", () => {
    if (!seen) return;
    classes.add("unchecked");
    if (!document.hidden) check();
  });
}
