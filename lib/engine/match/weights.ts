export const MATCH_WEIGHTS: Readonly<Record<string, number>> = {};
