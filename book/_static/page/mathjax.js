// MathJax's settings, which it reads as it starts.
"use strict";

window.MathJax = {
  loader: { paths: { fonts: new URL("../lib/@mathjax", document.currentScript.src).href } },
  output: { font: "mathjax-tex", linebreaks: { lineleading: 0.3 } },
  options: {
    ignoreHtmlClass: "tex2jax_ignore|mathjax_ignore",
    processHtmlClass: "tex2jax_process|mathjax_process|math|output_area",
    // MathJax's own speech needs a worker, which a page opened from disk cannot start.
    // Screen readers get MathML instead.
    menuOptions: {
      settings: {
        enrich: false,
        speech: false,
        braille: false,
        assistiveMml: true,
        inTabOrder: false, // or a keyboard would stop at every formula on its way to an exercise
      },
    },
  },
};
