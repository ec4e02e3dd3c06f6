module.exports = globalThis.requireOutside('unbash');
