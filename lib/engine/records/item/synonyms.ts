import { fold, wordsIn } from "../../match/words.ts";

/** What pages, and schema.org, call the columns that detail pages have and lists seldom do. One line is one column. */
const SYNONYMS = `
  publisher editor editorial editeur editore editora verlag uitgever uitgeverij wydawca wydawnictwo forlag издательство 出版社 imprint
  director directedby regie regisseur realisateur regia direccion режиссер 監督 导演
  cast actor actors starring stars darsteller reparto acteurs
  developer developedby entwickler developpeur desarrollador
  pages numberofpages pagecount printlength seiten seitenzahl paginas pagine paginas blz bladzijden stron страниц
  format binding bookformat einband bindwijze uitvoering encuadernacion formato reliure
  language inlanguage sprache langue idioma lingua taal jezyk язык
  year jahr annee ano anno jaar rok год baujahr
  date releasedate released publicationdate datepublished dateposted datefiled startdate erscheinungsdatum erscheinungstermin releasedatum verschijningsdatum parution
  servings serves yield yields recipeyield portions portionen personen personnes personas raciones porciones porzioni makes
  preptime prep preparation preparationtime vorbereitung arbeitszeit preparacion
  cooktime cook cooking cookingtime kochzeit cuisson coccion cottura
  totaltime total readyin gesamtzeit tiempototal tempstotal
  ingredients recipeingredient zutaten ingredientes ingredienti ingredienten
  instructions directions method steps recipeinstructions zubereitung
  votes ratingcount votos stimmen stemmen voti голосов
  weight gewicht poids peso waga вес 重量
  color colour farbe couleur colore cor kleur kolor цвет
  size grosse taille talla tamanho taglia maat rozmiar размер
  dimensions measurements abmessungen masse dimensiones dimensioni afmetingen wymiary
  material materials matiere materiale materiaal материал
  condition itemcondition zustand etat estado staat
  model modell modele modelo modello модель
  seller soldby merchant verkaufer vendeur vendedor venditore
  mileage odometer kilometerstand kilometrage kilometraje
  engine motor moteur motore
  fueleconomy mpg fuelefficiency fuelconsumption verbrauch
  transmission gearbox getriebe
  street streetaddress strasse rue calle
  postcode postalcode zip zipcode plz
  city addresslocality locality town stadt ville ciudad
  cuisine cuisines servescuisine recipecuisine kuche cocina
  organizer organiser host hostedby veranstalter organisateur
  deadline closingdate closes applyby validthrough expires bewerbungsfrist
  company hiringorganization employer
  venue location place`;

let groups: string[][] | undefined;

/** Other words for a column's name, each without its spaces. */
export function synonymsOf(name: string): string[] {
  groups ??= SYNONYMS.trim()
    .split("\n")
    .map((line) => fold(line).trim().split(" "));
  const word = wordsIn(name).join("");
  return groups.find(([first]) => first === word) ?? groups.find((group) => group.includes(word)) ?? [];
}
