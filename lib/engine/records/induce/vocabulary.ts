/** The words that markup uses for common fields, with the name that each field gets. Earlier entries win. */
const MEANINGS: readonly [name: string, words: string][] = [
  ["price", "price prices preis prix precio prezzo prijs cost lowprice"],
  ["shipping", "shipping ship versand"],
  ["discount", "discount procent rabatt"],
  ["salary", "salary compensation"],
  ["rating", "rating ratingvalue"],
  ["reviews", "reviews reviewcount ratingcount"],
  ["comments", "comments"],
  ["likes", "likes"],
  ["replies", "replies"],
  ["views", "views"],
  ["votes", "votes"],
  ["score", "score"],
  ["rank", "rank"],
  ["author", "author byline creator poster writer"],
  ["authors", "authors"],
  ["user", "user username nickname"],
  ["company", "company employer organization firma"],
  ["brand", "brand manufacturer vendor"],
  ["date", "date datum fecha pubdate datepublished datetime startdate timestamp"],
  ["location", "location locality city place headquarters"],
  ["address", "address addr adress streetaddress"],
  ["venue", "venue"],
  ["phone", "phone tel telephone"],
  ["email", "email"],
  ["domain", "domain"],
  ["category", "category categories cat categoria categorias kategorie"],
  ["tags", "tags tag"],
  ["sku", "sku"],
  ["stock", "stock availability"],
  ["status", "status"],
  ["badge", "badge badges ribbon sticker flair"],
  ["filename", "filename"],
  ["question", "question"],
  ["answer", "answer"],
  ["ingredients", "ingredients"],
  ["bio", "bio biography"],
  ["description", "description desc descr"],
  ["summary", "summary excerpt snippet abstract abstr blurb intro dek"],
  ["subtitle", "subtitle subheading tagline"],
];

/** Words of layout, style and scripting, which say nothing of a value. */
const EMPTY_WORDS = `item items list row rows col cols column columns cell grid flex box block inline wrap wrapper container
  inner outer content contents text txt value val field fields data info meta main body header footer head top bottom left
  right center middle start end small large big medium tiny mini normal regular default primary secondary muted light dark
  bold semibold italic font size color gray grey black white red green blue yellow orange bg border rounded shadow align
  justify float clear pull hidden visible show hide only mobile desktop tablet responsive link links anchor href btn button
  icon img span div card entry post product result results search listing listings node view module component widget
  element section panel media jsx css style styles styled root base ui the and has with for not new one two line lines clamp
  truncate ellipsis nowrap break word words space gap margin padding pad auto full none relative absolute fixed static
  overflow leading tracking uppercase lowercase capitalize underline hover focus transition opacity cursor pointer self
  grow shrink min max width height weight typography heading headline title mui chakra group table cont holder area layout
  first last alt odd even active track click target name label sub copy caption paragraph plain strong smalltext
  decoration whitespace order basis wide narrow neutral slate zinc variant theme testid test itemprop url single round between
  tight condensed discreet smaller larger tertiary nobreak nobr sup tooltip more add string nav form checkbox rich core extra
  sans serif mono fold wrapped stacked compact plain subtle faded highlight strike clickable inverse inverted
  invert locked unlocked disabled enabled selected visited ltr rtl clearfix lazy loaded thumb thumbnail image
  overlay tile bubble pill chip island stat property attribute definition key num number article`;

/** Classes that start with one of these set a style or hook a widget. */
const STYLING_WORDS = `font float align justify border bg rounded shadow flex pull leading tracking opacity cursor hover
  focus transition whitespace decoration position owl swiper slick`;

/** What the usual icons stand for. */
const ICONS: readonly [name: string, words: string][] = [
  ["location", "pin marker map geo"],
  ["date", "calendar"],
  ["time", "clock"],
  ["views", "eye view"],
  ["comments", "comment chat"],
  ["likes", "heart like"],
  ["stars", "star"],
  ["forks", "fork"],
  ["photos", "camera"],
];

/** What a folder in a link's address says that the link's text is. */
const FOLDERS: readonly [name: string, words: string][] = [
  ["author", "author authors"],
  ["user", "user users member members profile"],
  ["company", "company companies employer"],
  ["brand", "brand brands"],
  ["category", "category categories"],
  ["tags", "tag tags"],
];

/** Words that ask the reader to do something with a record, rather than to go and read it. */
const CALL_TO_ACTION =
  /^(?:(?:apply|buy|order|book|shop|subscribe|register|enrol|bid) (?:now|here|online|today)|apply|buy|add to .{3,20}|compare|share|share (?:on|this).{0,12}|save|bookmark|follow|reply|(?:add|leave|post|write) (?:an? )?(?:comment|reply|review)|notify me|quick ?(?:view|look|shop)|contact (?:us|seller|agent)|get (?:tickets|a quote)|close|(?:\S+ )?(?:merken|kontaktieren|vergleichen|teilen|bewerben|kaufen|schlie(?:ss|ß)en)|in den warenkorb|(?:ajouter au|añadir al|aggiungi al) \S+|comparer|partager|postuler|acheter|comprar|comparar|compartir|notificarme|deja una? \S+)$/i;
const READ_MORE =
  /^(?:(?:read|learn|see|view|show) more|more (?:info|details)|continue reading|(?:view|see) details|weiterlesen|mehr erfahren|leer más|lire la suite|leggi tutto)$/i;
/** The verb before what a tooltip is about: "Go to last post", "Add a comment". */
const TOOLTIP_VERB = /^(?:go to|jump to|add|view(?! count)|see|visit)(?: an?| the| all)? /i;
/** Shorter words end others by chance. */
const SHORTEST_STEM = 5;
const COMPOUNDED = /^(?:price|rating|comments|author|category|address|description)$/;
const FALSE_COMPOUND = /(?:[aeo]|g|st)rating$|caprice/;

/** What a word before a value says that it is. */
const LEADS: readonly [name: string, words: string][] = [["author", "by von par por di door av"]];

export interface Vocabulary {
  meanings: ReadonlyMap<string, string>;
  leads: ReadonlyMap<string, string>;
  icons: ReadonlyMap<string, string>;
  folders: ReadonlyMap<string, string>;
  empty: ReadonlySet<string>;
  styling: ReadonlySet<string>;
}

let built: Vocabulary | undefined;

export function vocabulary(): Vocabulary {
  const index = (entries: typeof MEANINGS): Map<string, string> =>
    new Map(entries.flatMap(([name, words]) => words.split(" ").map((word): [string, string] => [word, name])));
  built ??= {
    meanings: index(MEANINGS),
    leads: index(LEADS),
    icons: index(ICONS),
    folders: index(FOLDERS),
    empty: new Set(EMPTY_WORDS.split(/\s+/)),
    styling: new Set(STYLING_WORDS.split(/\s+/)),
  };
  return built;
}

/** The field that a word names, by itself or as the end of a compound: "minirating", "Kaufpreis". */
export function meaningOf(word: string): string | undefined {
  const { meanings } = vocabulary();
  const own = meanings.get(word);
  if (own || word.length > 20) return own;
  for (let start = 1; start <= word.length - SHORTEST_STEM; start++) {
    const meaning = meanings.get(word.slice(start));
    if (meaning && COMPOUNDED.test(meaning) && !FALSE_COMPOUND.test(word)) return meaning;
  }
  return undefined;
}

export function isCallToAction(text: string): boolean {
  return text.length <= 40 && CALL_TO_ACTION.test(bare(text));
}

export function isReadMore(text: string): boolean {
  return text.length <= 40 && READ_MORE.test(bare(text));
}

export function withoutVerb(tooltip: string): string {
  return tooltip.replace(TOOLTIP_VERB, "");
}

function bare(text: string): string {
  return text.replace(/^[\s[(+]+|[\s\])!.…»›>→]+$/g, "");
}

/** Whether a text only joins a value to the sentence around it. */
export function isLinkWord(text: string): boolean {
  return /^\P{L}{0,4}(?:by|in|on|at|to|of|from|for|and|or|via|ago|the|am|um|im|ab|von|und|le|el|la|de|en|et|il|a|par|por|di)\P{L}{0,4}$/iu.test(
    text,
  );
}
