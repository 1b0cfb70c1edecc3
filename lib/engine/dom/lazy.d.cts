export function loadLinkedom(): typeof import("linkedom");
export function loadChardet(): typeof import("chardet");
export function loadUrlEncoder(): typeof import("@exodus/bytes/whatwg.js");
export function loadAcorn(): typeof import("acorn");
export function loadMathml(): typeof import("mathml-to-latex");
export function loadRe2(): typeof import("re2js");
export function loadTldts(): typeof import("tldts");
export function loadSaxes(): typeof import("saxes");
