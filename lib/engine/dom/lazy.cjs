// Libraries that few pages need, and that would double the command's start-up time. The engine is synchronous, so
// `import()` is out; a plain `require` is the one lazy form that both Node and bundlers understand.
exports.loadLinkedom = () => require("linkedom");
exports.loadChardet = () => require("chardet");
exports.loadAcorn = () => require("acorn");
exports.loadUrlEncoder = () => require("@exodus/bytes/whatwg.js");
exports.loadMathml = () => require("mathml-to-latex");
exports.loadRe2 = () => require("re2js");
exports.loadTldts = () => require("tldts");
exports.loadSaxes = () => require("saxes");
