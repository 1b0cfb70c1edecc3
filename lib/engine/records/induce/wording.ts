/** The words by which boilerplate gives itself away. They are features, and markup decides without them. */

export const CONTROL_WORD =
  /^(?:btn|button|cta|more|readmore|share|sharing|social|wishlist|compare|cart|addtocart|basket|toggle|vote|actions?|tooltip|modal|dropdown|pager|pagination|paging|pages|pagenav)$/;
export const LABEL_WORD = /^(?:label|lbl|key|caption|term|heading|prefix|suffix|unit|sep|separator|divider|icon)$/;
export const VALUE_WORD =
  /^(?:status|state|stock|availability|date|month|time|author|category|type|location|brand|value|shipping|delivery|language|source|company|badge|flags?|ribbon|tags?)$/;
export const FIELD_WORD =
  /^(?:\p{L}*(?:pri[cx]e?|preis|miete|fläche)|repl(?:y|ies)|(?:view|comment|review|vote|like|post|topic|page|reaction)s?|date|location|salary|company|duration|size|rooms)$/iu;
export const VALUE_LINK = /\b(?:author|user|brand|categor\w+|cat|tags?|company|location)[/=]/i;
export const ACTION_LINK =
  /^mailto:(?:\?|$)|sharer?\b|intent\/|pin\/create|add[-_]?to[-_]?(?:cart|basket|wish|compare)|\b(?:cart|wishlist|compare|login|signin|vote|hide|report|bookmark|print)\b(?![-\w])/i;
export const DOCUMENT = /download|\.(?:pdf|docx?|xlsx?|csv|zip|mp[34])\b/i;
export const ICON = /icon|sprite|spacer|blank|pixel|arrow|bullet|smil|emoji|star|rating|button|\.svg\b|\.gif\b/i;

/** Words that ask the reader to do something with a record, rather than to go and read it. */
const CALL_TO_ACTION =
  /^(?:(?:apply|buy|order|book|shop|subscribe|register|enrol|bid) (?:now|here|online|today)|apply|buy|add to .{3,20}|compare|share|share (?:on|this).{0,12}|save|bookmark|follow|reply|(?:add|leave|post|write) (?:an? )?(?:comment|reply|review)|notify me|quick ?(?:view|look|shop)|contact (?:us|seller|agent)|get (?:tickets|a quote)|close|(?:\S+ )?(?:merken|kontaktieren|vergleichen|teilen|bewerben|kaufen|schlie(?:ss|ß)en)|in den warenkorb|(?:ajouter au|añadir al|aggiungi al) \S+|comparer|partager|postuler|acheter|comprar|comparar|compartir|notificarme|deja una? \S+)$/i;
const READ_MORE =
  /^(?:(?:read|learn|see|view|show) more|more|details|view|more (?:info|details)|continue reading|(?:view|see) details|weiterlesen|mehr erfahren|leer más|lire la suite|leggi tutto|ver (?:más|detalles)|en savoir plus|подробнее|читать далее|続きを読む)$/i;
const LINK_WORD =
  /^\P{L}{0,4}(?:by|in|on|at|to|of|from|for|and|or|via|ago|the|am|um|im|ab|von|und|le|el|la|de|en|et|il|a|par|por|di)\P{L}{0,4}$/iu;
const LONGEST_ACTION = 40;

export function isCallToAction(text: string): boolean {
  return text.length <= LONGEST_ACTION && CALL_TO_ACTION.test(bare(text));
}

export function isReadMore(text: string): boolean {
  return text.length <= LONGEST_ACTION && READ_MORE.test(bare(text));
}

/** Whether a text only joins a value to the sentence around it. */
export function isLinkWord(text: string): boolean {
  return LINK_WORD.test(text);
}

function bare(text: string): string {
  return text.replace(/^[\s[(+.…]+|[\s\])!.…»›>→]+$/g, "");
}
