// Served as /widget.js. A classic script, since only those know their own tag.
(() => {
  const script = document.currentScript;
  const parsed = new Promise((resolve) => {
    if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', resolve);
    else resolve();
  });
  Promise.all([import(new URL('assets/latest/widget.js', script.src).href), parsed]).then(([{ mountWidget }]) =>
    mountWidget(script),
  );
})();
