/** What a value must look like to be of a column at all. */
export type Shape = "words" | "prose" | "amount" | "count" | "grade" | "date" | "time" | "code" | "link" | "image";

/** What a page lists. */
export type Topic = "job" | "property" | "shop";

/** A well-known column. Words are compared without case, accents or the spaces inside a phrase. */
export interface Meaning {
  shape: Shape;
  /** What pages, and users, call it. */
  words: string;
  /** A form of value that tells it apart from others of its shape. It is tried on folded text. */
  form?: RegExp;
  /** Words that give it away where they stand in a value. */
  cues?: string;
  /** Columns whose words pages also use for this one. */
  kin?: string[];
  topic?: Topic;
}

export const AREA_UNIT = String.raw`m2|m²|㎡|qm|mq|sqm|sq\.? ?(?:ft|m|feet)|ft2|ft²|м2|м²|кв\.? ?м|平米|平方米|坪`;

/** The columns that may be found by their values and place alone. Each has weights of its own. */
export const MAJOR: Readonly<Record<string, Meaning>> = {
  title: {
    shape: "words",
    words: `title name headline heading subject position role topic titel titre titulo titolo tytul nazwa nazev nom nombre
      nome naam namn bezeichnung poste puesto baslik judul название заголовок тема наименование 題名 件名 タイトル 商品名 标题 名称 職種 职位 제목`,
  },
  url: { shape: "link", words: "url link href permalink lien enlace ссылка" },
  image: {
    shape: "image",
    words:
      "image img photo picture thumbnail thumb cover imageurl photourl bild foto imagen imagem immagine фото 画像 图片",
  },
  price: {
    shape: "amount",
    kin: ["old_price", "salary"],
    words: `price prices cost rent saleprice specialprice currentprice finalprice newprice pricenow lowprice preis miete prix
      loyer precio preco prezzo prijs huur pris hinta cena pret fiyat harga τιμη цена ціна стоимость 価格 賃料 家賃 价格 售价 总价 價格 가격 السعر`,
  },
  old_price: {
    shape: "amount",
    kin: ["price", "discount"],
    words: `oldprice priceold wasprice pricewas fullprice was listprice pricelist originalprice priceoriginal formerprice previousprice
      compareat compareprice pricecompare pricebefore rrp msrp mrp uvp statt streichpreis alterpreis ancienprix prixbarre antes
      precioanterior adviesprijs стараяцена 定価 原价 정가`,
  },
  salary: {
    shape: "amount",
    kin: ["price", "category", "job_type"],
    topic: "job",
    words: `salary salaries pay wage wages compensation stipend remuneration payrate ctc gehalt lohn vergutung salaire salario
      sueldo stipendio retribuzione salaris wynagrodzenie mzda maas gaji зарплата оклад 給与 年収 月給 時給 薪资 薪水 月薪 연봉 급여`,
    form: /\d.*(?:\/ ?|\b(?:per|an?|pro|par|por|al) )(?:y(?:ea)?r|annum|h(?:ou)?r?|jahr|stunde|an|ano|anno|heure|hora)\b|\dk ?[-–]|brut|gross|\blpa\b/,
  },
  date: {
    shape: "date",
    kin: ["time"],
    words: `date posted published pubdate datetime timestamp created updated modified listed placed added issued filed when ago datum
      veroffentlicht publie fecha publicado pubblicato tarih tanggal дата 日付 日時 投稿日 発売日 日期 发布时间 날짜 등록일 작성일`,
  },
  description: {
    shape: "prose",
    words: `description desc descr summary excerpt snippet abstract blurb intro teaser dek standfirst synopsis perex beschreibung
      resume descripcion resumen descricao resumo descrizione omschrijving opis popis описание 説明 概要 简介 摘要 설명`,
  },
  company: {
    shape: "words",
    kin: ["brand", "author"],
    topic: "job",
    words: `company employer organization organisation recruiter advertiser building firm firma unternehmen arbeitgeber entreprise societe
      employeur empresa azienda bedrijf werkgever pracodawca foretag sirket perusahaan компания работодатель 会社 企業 公司 企业 회사 기업`,
    cues: `inc llc llp ltd limited corp corporation plc pvt pty gmbh ag kg sarl sas srl spa bv ab oy ltda group groupe grupo
      holding technologies solutions consulting labs recruitment ооо 株式会社 有限公司 集团 주식회사`,
  },
  location: {
    shape: "words",
    kin: ["venue", "area"],
    words: `location locations loc locality address addr adress place city town region district neighborhood neighbourhood suburb
      where workplace headquarters pin marker geo ort standort arbeitsort adresse stadt lage lieu ville localisation ubicacion direccion ciudad
      localidad endereco cidade localizacao indirizzo luogo citta localita adres locatie plaats lokalizacja miasto lokalita konum lokasi
      адрес город 住所 所在地 勤務地 地址 地点 城市 지역 주소`,
    form: /(?:^|[ ,(])\d{4,5} \/? ?(?!(?:kelvin|lumen|watt|volt|hour|stunden|mile|meter|gram|piece|page|seiten|mah|rpm|mhz|dpi|btu)s?\b)\p{L}{3}|\p{L} \((?!(?:19|20)\d\d\))\d{2,5}\)|, [a-z]{2}(?:,? \d{5})?(?: \(.*)?$|\b[a-z]{1,2}\d\d? \d[a-z]{2}$|^via \D+ \d|\p{L} \(\d[\d.,]* ?(?:km|mi|miles?)\b|(?:strasse|str\.|weg|platz|allee|gasse|straat|laan|plein|gatan|vagen|vej|gade|veien|katu) \d|^\d+\w? (?:\S+ ){1,3}(?:st|dr|drive|ct|court|way|pl|place|close|terrace|hwy)\b|.[都県市区省]|.[시구] /u,
    cues: `remote hybrid onsite worldwide anywhere remoto teletravail homeoffice удаленно street road avenue ave rd blvd lane strasse
      str rue calle avenida rua viale piazza ul ул москва europe emea usa unitedstates uk unitedkingdom canada australia india germany deutschland france
      spain espana italy italia netherlands poland brazil brasil mexico ireland singapore japan nsw vic qld ontario california texas
      florida newyork sanfrancisco losangeles chicago boston seattle austin toronto vancouver london manchester dublin berlin hamburg
      munchen munich koln frankfurt wien zurich paris lyon madrid barcelona lisboa milano roma amsterdam warszawa praha stockholm
      dusseldorf stuttgart leipzig marseille toulouse valencia torino porto bruxelles rotterdam krakow budapest montreal atlanta denver
      dallas houston miami washington istanbul dubai mumbai delhi bangalore bengaluru hyderabad pune jakarta sydney melbourne saopaulo 北京 上海 深圳 广州 東京 大阪 서울`,
  },
  author: {
    shape: "words",
    words: `author authors byline by creator writer poster starter user username nickname autor auteur autore verfasser von par por
      door yazar penulis oleh автор 著者 投稿者 作者 작성자`,
  },
  brand: {
    shape: "words",
    topic: "shop",
    words:
      "brand manufacturer vendor maker designer marke hersteller marque marca merk marka producent бренд производитель ブランド メーカー 品牌 브랜드",
  },
};

const count = (words: string, form?: RegExp): Meaning => ({ shape: "count", words, form });
const ofHomes = (words: string, form?: RegExp): Meaning => ({ ...count(words, form), topic: "property" });

/** Columns that are found only where a word or a form speaks for them. */
const MINOR: Readonly<Record<string, Meaning>> = {
  rating: {
    shape: "grade",
    kin: ["reviews"],
    words:
      "rating ratingvalue stars star reviewscore average avg bewertung sterne etoiles estrellas valoracion nota ocena рейтинг 評価 评分 평점",
    form: /^\d(?:[.,]\d\d?)? ?(?:(?:out of|von|sur|de|su|\/) ?(?:5|10)\b|stars?\b|avg\b)|^rated \d|^[★⭐]\W{0,6}\d|^\d(?:[.,]\d)? ?[★⭐]|^[1-5][.,]\d ?\(\d/,
  },
  reviews: {
    shape: "count",
    kin: ["rating"],
    topic: "shop",
    words: `reviews review ratings reviewcount ratingcount ratingnum bewertungen avis opiniones resenas avaliacoes recensioni opinie
      отзывов отзывы レビュー 评价 리뷰`,
    form: /^\( ?(?!(?:19|20)\d\d\))\d[\d.,]*k? ?\)$/,
  },
  area: ofHomes(
    `area floorarea livingarea floorsize surface sqft sqm squarefeet flache wohnflache superficie oppervlakte woonoppervlakte
      powierzchnia plocha boarea площадь 面積 面积 면적`,
    new RegExp(String.raw`^\D{0,16}\d[\d.,\s-]*(?:${AREA_UNIT})`),
  ),
  rooms: ofHomes("rooms zimmer zi raume pieces locali vani kamers pokoje pokoi rum ambientes oda комнат комн 間取り"),
  bedrooms: ofHomes(
    "bedrooms bedroom beds bed bd bds schlafzimmer chambres chambre habitaciones hab habs dormitorios dorm quartos camere slaapkamers",
  ),
  bathrooms: ofHomes(
    "bathrooms bathroom baths bath ba badezimmer bader sdb banos bano banheiros bagni bagno badkamers",
  ),
  plot_area: ofHomes("plot lot lotsize plotarea landarea grundstuck grundstucksflache terrain parcela perceel"),
  unit_price: {
    shape: "amount",
    kin: ["price"],
    words: "unitprice priceunit priceper baseprice grundpreis 单价",
    form: /\d.{0,6}(?:\/|per |pro ) ?(?:1 ?|100 ?)?(?:m2|kg|g|l|ml|oz|lb|sq|平|м2)(?![a-z])|^(?:ab|from) \d+ \p{L}+\.? \S?\d/u,
  },
  discount: {
    shape: "amount",
    kin: ["price"],
    words:
      "discount save saving savings off rabatt sparen remise reduction descuento ahorra desconto sconto korting скидка 割引",
    form: /^[-−] ?\d[\d.,]* ?%|% off/,
  },
  shipping: {
    shape: "words",
    words: "shipping delivery postage versand versandkosten lieferung livraison envio frete spedizione доставка 送料",
  },
  availability: {
    shape: "words",
    words:
      "availability stock inventory verfugbarkeit lieferbarkeit disponibilite disponibilidad voorraad наличие 在庫",
    cues: "instock outofstock soldout preorder lieferbar auflager ausverkauft enstock epuise disponible agotado disponibile вналичии 品切れ",
  },
  sku: {
    shape: "code",
    words: "sku mpn productcode itemnumber articlenumber partnumber partno artikelnummer artnr артикул 品番",
  },
  gtin: { shape: "code", words: "gtin ean upc barcode" },
  isbn: { shape: "code", words: "isbn", form: /^(?:isbn\S* )?97[89](?:-?\d){10}$/ },
  job_type: {
    shape: "words",
    words: "jobtype employmenttype contracttype worktype contract vertragsart contrat contrato",
    cues: "fulltime parttime permanent temporary freelance vollzeit teilzeit festanstellung cdi cdd tiempocompleto 正社員",
  },
  venue: { shape: "words", kin: ["location"], words: "venue veranstaltungsort salle 会場" },
  category: {
    shape: "words",
    words:
      "category categories cat genre kicker rubric kategorie rubrik categorie rubrique categoria kategoria категория рубрика カテゴリ 分类",
  },
  tags: { shape: "words", words: "tags tag keywords schlagworte etiquetas теги タグ 标签" },
  badge: { shape: "words", words: "badge badges ribbon sticker flair usertitle" },
  time: {
    shape: "time",
    kin: ["date"],
    words: "time starttime uhrzeit heure hora время 時間",
    form: /^\d{1,2}(?:[:h]\d\d(?::\d\d)? ?(?:[ap]\.?m\.?|uhr|h)?|(?:\.\d\d)? ?(?:[ap]\.?m\.?|uhr))(?: ?[-–] ?\d.{0,9})?$/,
  },
  deadline: {
    shape: "date",
    words: "deadline closes closingdate expires expirydate applyby bewerbungsfrist datelimite fechalimite scadenza",
  },
  duration: count("duration runtime dauer duree duracion", /^\W?\d+ ?(?:min|minutes|hours?|h ?\d+ ?min|weeks)\W?$/),
  reading_time: count("readingtime readtime minread minuteread lesezeit"),
  comments: count("comments comment kommentare commentaires comentarios commenti комментарии コメント 评论"),
  replies: count("replies reply answers antworten reponses respuestas ответы"),
  views: count("views viewcount hits eye aufrufe vues visitas просмотры 閲覧 조회"),
  likes: count("likes heart reactions"),
  phone: {
    shape: "code",
    words: "phone tel telephone telefon telefono телефон 電話 电话",
    form: /^\+\d[\d ().-]{7,}$|^\(\d{2,5}\) ?\d[\d -]{5,}$|^\d{3}[.-]\d{3}[.-]\d{4}$/,
  },
  email: { shape: "words", words: "email", form: /^[^\s@]+@[^\s@]+\.[a-z]+$/ },
  site: {
    shape: "words",
    words: "domain website",
    form: /^\(?(?:https?:\/\/)?[a-z\d-]+(?:\.[\w-]+)*\.[a-z]{2,}(?:(?:\/| ›).*)?\)?$/,
  },
};

/** Real words that may name a column which is not well known, where a class has them and the values have this shape. */
export const NOUNS: Readonly<Partial<Record<Shape, string>>> = {
  count:
    "rank score points votes posts downloads followers members stars forks photos pages mileage quantity sold age floor",
  words: `status condition model material seller agency agent publisher source subtitle team department language level artist
    director speaker instructor organizer court judge skills benefits experience ingredients question answer bio filename version
    license street city locality state region country channel episode cuisine industry sector promo`,
};

export const MEANINGS: ReadonlyMap<string, Meaning> = new Map(Object.entries({ ...MAJOR, ...MINOR }));

/** Words in the titles of jobs. */
export const JOB_TITLE =
  /\b(?:engineer|developer|manager|analyst|assistant|specialist|technician|officer|intern|nurse|senior|consultant|coordinator|executive|administrator|supervisor|representative|operative|clerk|worker|teacher|ingenieur|developpeur|technicien|responsable|analista|auxiliar|asistente|assistente|desarrollador|vendedor|addetto|specjalista|medewerker|[mwfhd]\/[mwfhd])\b|(?:arbeiter|entwickler|fachkraft|techniker|leiter)(?:in)?\b|менеджер|специалист|инженер|工程师|エンジニア/;

/** Words in a page's title, addresses and record classes. */
export const TOPICS: Readonly<Record<Topic, string>> = {
  job: `job jobs career careers vacancy vacancies hiring internship internships intern stelle stellen stellenangebote karriere emploi
    emplois empleo empleos trabajo vaga vagas emprego lavoro vacature vacatures praca prace jobb lowongan вакансии vakansii работа 求人 転職 招聘 채용`,
  property: `property properties realestate homes apartment apartments flats immobilie immobilien immo expose wohnung wohnungen
    immobilier appartement inmueble inmuebles pisos imovel imoveis immobili woning mieszkania квартиры недвижимость 賃貸 不動産 二手房`,
  shop: "product products shop store cart produkt produkte produit produits producto productos produto prodotto товар 商品",
};
