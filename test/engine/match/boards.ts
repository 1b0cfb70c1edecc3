// Made-up lists in several languages. Their classes say nothing, as on sites that are built with a bundler.
import type { Page } from "../../../lib/engine/dom/page.ts";
import { extract, learn, type Schema } from "../../../lib/engine/records/index.ts";

/** Picks a record's value from choices that are parted by ";". An empty choice leaves the value out. */
export type Pick = (choices: string) => string;

export function listOf(title: string, render: (pick: Pick, n: number) => string, head = ""): Page {
  const cards = Array.from({ length: 12 }, (_, n) => {
    const pick = (choices: string) => choices.split(";")[n % choices.split(";").length] ?? "";
    return `<li class="x1a">${render(pick, n).replace(/<(\w+)[^<>]*><\/\1>/g, (empty, tag) => (tag === "i" ? empty : ""))}</li>`;
  });
  const html = `<!doctype html><title>${title}</title>${head}<main><h1>${title}</h1><ul>${cards.join("\n")}</ul></main>`;
  return { html, url: "https://lists.example/all" };
}

export function tableOf(page: Page, schema?: Schema) {
  return extract(JSON.parse(JSON.stringify(learn(page, { schema }))), page);
}

const heading = (text: string, n: number) => `<h3><a href="/x/${n}">${text}</a></h3>`;
const picture = (n: number) => `<img src="/i/${n}.jpg">`;
const lines = (...texts: string[]) => texts.map((text, n) => `<div class="q${n}z">${text}</div>`).join("");

export const JOBS = {
  English: [
    listOf(
      "Jobs near you",
      (p, n) =>
        heading(p("Night baker;Crane driver;Dental nurse;Bookkeeper;Site surveyor;Head gardener;Line cook"), n) +
        lines(
          p("Fennel Yard;Oakhurst Ltd;Brightwater;Tolland & Rye;Marrow"),
          p("Leeds;Remote;Bath;London"),
          `<span>${p("Full-time;Part-time")}</span><span>${p("£28,000 a year;£14 per hour;")}</span><span>${p("Day shift;;Weekends;")}</span>`,
          p("3d;1w;12h"),
        ),
    ),
    { title: "Night baker", company: "Fennel Yard", location: "Leeds", salary: "£28,000 a year", date: "3d" },
  ],
  German: [
    listOf(
      "Stellenangebote",
      (p, n) =>
        lines(p("Weidner GmbH;Stadtwerke Aurich;Kolbe & Söhne;Nordlicht AG;Hofgut Lenz")) +
        heading(p("Bäcker (m/w/d);Kranführer (m/w/d);Pflegefachkraft;Buchhalterin;Leitung Einkauf;Koch;Gärtner"), n) +
        `<p>${p("Aurich;Berlin;Celle;Hamburg")}</p><b>${p("42.000 € - 48.000 €;;39.000 € - 41.000 €")}</b><small>${p("vor 2 Tagen;vor 1 Woche;Gestern")}</small>`,
    ),
    {
      title: "Bäcker (m/w/d)",
      company: "Weidner GmbH",
      location: "Aurich",
      salary: "42.000 € - 48.000 €",
      date: "vor 2 Tagen",
    },
  ],
  "French, on one line": [
    listOf(
      "Offres d'emploi",
      (p, n) =>
        heading(p("Boulanger H/F;Grutier H/F;Infirmière de nuit;Comptable;Chef de rang;Jardinier;Géomètre"), n) +
        lines(
          `${p("Maison Arnaud;Batiloire;Clinique du Parc;Groupe Verne;Orsel")} · ${p("Nantes (44);Lyon (69);Brest (29)")} · ${p("CDI;CDD")}`,
          p("2 100 € par mois;;2 600 € par mois"),
          p("il y a 3 jours;il y a 5 heures"),
        ),
    ),
    {
      title: "Boulanger H/F",
      company: "Maison Arnaud",
      location: "Nantes (44)",
      salary: "2 100 € par mois",
      date: "il y a 3 jours",
    },
  ],
  Russian: [
    listOf(
      "Вакансии",
      (p, n) =>
        heading(p("Пекарь в ночную смену;Крановщик;Медицинская сестра;Бухгалтер;Повар;Садовник;Геодезист"), n) +
        lines(
          p("от 60 000 ₽;;80 000 – 95 000 ₽"),
          p("ООО Колос;Стройтрест;Клиника Берег;ООО Вектор;Полдень"),
          p("Тверь;Москва;Казань"),
          p("12 марта;9 марта"),
        ),
    ),
    {
      title: "Пекарь в ночную смену",
      company: "ООО Колос",
      location: "Тверь",
      salary: "от 60 000 ₽",
      date: "12 марта",
    },
  ],
  Japanese: [
    listOf(
      "求人一覧",
      (p, n) =>
        heading(p("パン製造スタッフ;クレーン運転士;夜勤の看護師;経理事務;調理補助;造園スタッフ;測量士"), n) +
        lines(
          p("株式会社こむぎ;山川建設株式会社;みなと病院;青葉商事;株式会社つばめ"),
          p("東京都台東区;大阪府堺市;京都府宇治市"),
          p("月給22万円〜28万円;時給1,200円"),
          p("3日前;5日前"),
        ),
    ),
    {
      title: "パン製造スタッフ",
      company: "株式会社こむぎ",
      location: "東京都台東区",
      salary: "月給22万円〜28万円",
      date: "3日前",
    },
  ],
  "Spanish, with icons": [
    listOf(
      "Ofertas de empleo",
      (p, n) =>
        heading(p("Panadero de noche;Gruista;Enfermera;Contable;Jefe de sala;Jardinero;Topógrafo"), n) +
        lines(
          `<i class="fa fa-map-marker"></i> ${p("Soria;Lugo;Teruel")}`,
          `<i class="fa fa-building"></i> ${p("Horno Real;Obras Duero;Clínica Sol;Asesores Paz;Verdeal")}`,
          p("18.000 € - 21.000 € bruto/año;Salario no disponible"),
          p("Hace 2 días;Hace 6 horas"),
        ),
    ),
    {
      title: "Panadero de noche",
      company: "Horno Real",
      location: "Soria",
      salary: "18.000 € - 21.000 € bruto/año",
      date: "Hace 2 días",
    },
  ],
} as const;

export const HOMES = {
  "German, on one line": [
    listOf(
      "Wohnungen mieten",
      (p, n) =>
        picture(n) +
        heading(p("Altbau am Park;Dachgeschoss mit Blick;Ruhige Lage im Hof;Neubau am Kanal;Loft in der Mühle"), n) +
        lines(
          p("24103 Kiel;24235 Laboe"),
          `${p("3;2;4")} Zimmer · ${p("80;54,5;112;67")} m² · ${p("1;2")}. OG`,
          `${700 + 35 * n} €`,
        ),
    ),
    { area: "80 m²", rooms: "3 Zimmer", location: "24103 Kiel", price: "700 €" },
  ],
  American: [
    listOf(
      "Homes for sale",
      (p, n) =>
        picture(n) +
        lines(
          `$${410 + 7 * n},000`,
          `<span>${p("3;2;4")} bds</span><span>${p("2;1")} ba</span><span>1,${200 + n} sqft</span>`,
          `<a href="/x/${n}">${14 + n} Alder St, Salem, OR 97301</a>`,
        ),
    ),
    {
      area: "1,200 sqft",
      bedrooms: "3 bds",
      bathrooms: "2 ba",
      location: "14 Alder St, Salem, OR 97301",
      price: "$410,000",
    },
  ],
  "Italian, with labels": [
    listOf(
      "Case in vendita",
      (p, n) =>
        picture(n) +
        heading(
          p("Trilocale con terrazzo;Bilocale ristrutturato;Attico panoramico;Villa con giardino;Rustico in collina"),
          n,
        ) +
        lines(
          `€ ${180 + 9 * n}.000`,
          `<b>Superficie:</b> ${70 + n}`,
          `<b>Locali:</b> ${p("3;2;5")}`,
          `<b>Bagni:</b> ${p("1;2")}`,
          p("Via Verdi 4, Parma;Via del Colle 12, Lucca;Piazza Nuova 1, Asti"),
        ),
    ),
    { area: "70", rooms: "3", bathrooms: "1", location: "Via Verdi 4, Parma", price: "€ 180.000" },
  ],
  Polish: [
    listOf(
      "Mieszkania na sprzedaż",
      (p, n) =>
        picture(n) +
        lines(`${520 + 11 * n} 000 zł`, `${9100 + 13 * n} zł/m²`) +
        heading(
          p(
            "Słoneczne, z balkonem;Po remoncie w kamienicy;Blisko parku i szkoły;Z widokiem na rzekę;Nowe, gotowe od zaraz",
          ),
          n,
        ) +
        `<p>${p("Podgórze, Kraków;Wrzeszcz, Gdańsk;Jeżyce, Poznań")}</p><span>${p("3 pokoje;2 pokoje")}</span><em>${55 + n} m²</em>`,
    ),
    { area: "55 m²", rooms: "3 pokoje", location: "Podgórze, Kraków", price: "520 000 zł" },
  ],
} as const;

const GOODS =
  "Copper kettle, two litres;Folding ladder for lofts;Storm lantern in brass;Striped cotton hammock;Pocket compass with lid;Waxed canvas satchel;Enamel mixing bowl";

/** A third of the goods are on sale. The first was 30 and is 20. */
export function shopOf(prices: (now: string, was: string | undefined) => string): Page {
  return listOf(
    "Kitchen and garden",
    (p, n) =>
      picture(n) +
      `<div class="k2">${p("Aldous;Corvina;Eastwick;Hirata")}</div>` +
      heading(p(GOODS), n) +
      `<div class="k3"><span>4.${n % 9}</span><span>(${11 + 7 * n})</span></div><div class="k4">${prices(`$${20 + 3 * n}.00`, n % 3 ? undefined : `$${30 + 4 * n}.00`)}</div>`,
  );
}
