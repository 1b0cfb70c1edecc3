// Names that tell a place or a person where nothing on the page does. No such list is whole: a few hits in a column are enough.
import { share } from "../model/statistics.ts";

const setOf = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** Folded, and without spaces. Names that are also common words, such as Nice and Mobile, are left out. */
const PLACES = setOf(`
  argentina austria osterreich bangladesh belgium belgique bulgaria chile china colombia croatia cyprus czechia czechrepublic denmark
  egypt england estonia finland ghana greece hongkong hungary indonesia israel kenya latvia lithuania luxembourg malaysia malta morocco
  nederland newzealand nigeria norway pakistan peru philippines polska portugal qatar romania russia saudiarabia schweiz scotland serbia
  slovakia southafrica southkorea srilanka suisse sverige sweden switzerland taiwan thailand turkey turkiye uae ukraine vietnam wales
  africa asia apac latam northamerica
  alabama alaska arizona arkansas colorado connecticut delaware georgia hawaii idaho illinois indiana iowa kansas kentucky louisiana
  maine maryland massachusetts michigan minnesota mississippi missouri montana nebraska nevada newhampshire newjersey newmexico
  northcarolina northdakota ohio oklahoma oregon pennsylvania rhodeisland southcarolina southdakota tennessee utah vermont virginia
  westvirginia wisconsin wyoming alberta britishcolumbia manitoba quebec queensland newsouthwales tasmania bayern hessen sachsen
  niedersachsen nordrheinwestfalen badenwurttemberg brandenburg tirol cataluna andalucia lombardia lazio iledefrance bretagne
  maharashtra karnataka gujarat kerala tamilnadu punjab sindh gauteng westerncape selangor
  kent essex surrey devon cornwall hampshire yorkshire westyorkshire lancashire cheshire hertfordshire berkshire norfolk westmidlands
  aberdeen belfast birmingham bournemouth bradford brighton bristol cambridge cardiff coventry cork derby edinburgh exeter galway glasgow
  leeds leicester liverpool miltonkeynes newcastle norwich nottingham oxford plymouth portsmouth sheffield southampton swansea york
  albuquerque baltimore boise brooklyn cincinnati cleveland columbus detroit fortworth honolulu indianapolis jacksonville kansascity
  lasvegas louisville manhattan memphis milwaukee minneapolis mountainview nashville neworleans nyc oakland omaha orlando paloalto
  philadelphia phoenix pittsburgh portland raleigh richmond sacramento saltlakecity sanantonio sandiego sanjose stlouis tampa tucson
  calgary edmonton halifax ottawa winnipeg adelaide brisbane canberra goldcoast hobart perth auckland christchurch wellington
  aachen augsburg bielefeld bochum bonn braunschweig bremen chemnitz darmstadt dortmund dresden duisburg erfurt freiburg hannover
  heidelberg karlsruhe kassel kiel lubeck magdeburg mainz mannheim munster nurnberg potsdam regensburg rostock ulm wiesbaden wuppertal
  graz innsbruck linz salzburg vienna basel bern geneva geneve lausanne luzern
  bordeaux dijon grenoble lille montpellier nantes reims rennes rouen strasbourg toulon antwerpen antwerp brussel brussels gent leuven liege
  arnhem breda denhaag eindhoven groningen haarlem leiden nijmegen tilburg utrecht zwolle
  alicante bilbao granada malaga murcia sevilla valladolid vigo zaragoza braga coimbra lisbon
  bari bergamo bologna brescia catania firenze genova milan napoli padova palermo rome venezia verona
  aarhus bergen copenhagen københavn espoo goteborg helsinki malmo odense oslo stavanger tampere trondheim turku uppsala riga tallinn vilnius
  gdansk katowice łodz lublin poznan szczecin warsaw wrocław bratislava brno ostrava plzen prague bucharest bucuresti clujnapoca iasi
  timisoara belgrade beograd ljubljana sofia zagreb athens αθηνα θεσσαλονικη ankara antalya bursa izmir
  kyiv киев киів львів минск алматы санктпетербург екатеринбург казань краснодар новосибирск
  abudhabi cairo doha jeddah riyadh telaviv abuja accra capetown casablanca durban johannesburg lagos nairobi pretoria
  ahmedabad chandigarh chennai gurgaon gurugram jaipur kochi kolkata newdelhi noida colombo dhaka islamabad karachi lahore
  bandung bangkok beijing hanoi hochiminh kualalumpur manila osaka seoul shanghai shenzhen surabaya taipei tokyo
  belohorizonte bogota brasilia buenosaires campinas cdmx curitiba guadalajara lima medellin monterrey montevideo portoalegre recife
  riodejaneiro santiago`);

const GIVEN_NAMES = setOf(`
  aaron adam adrian ahmed alan alberto alejandro alessandro alex alexander alexandra ali alice alison amanda amit amy ana andrea andreas
  andrew andy angela ann anna anne anthony antonio ashley barbara ben benjamin bill bob brad brandon brian bruce carl carlos carol caroline
  catherine charles charlie charlotte chris christian christina christine christopher claire claudia colin craig dan daniel daniela dave david
  deborah dennis diana diego dmitry donald doug ed edward elena elizabeth ellen emily emma eric erik erin eva fabio felix fernando florian
  francesca francesco francisco francois frank gabriel gary george giovanni giulia giuseppe graham greg hannah hans harry heather helen henry
  ian isabel ivan jack jacob jake james jamie jan jane janet jason javier jean jeff jeffrey jennifer jenny jeremy jessica jim joao joe
  johannes john jon jonas jonathan jorge jose joseph josh joshua juan julia julian julie julien justin karen karl kate katherine katie keith
  kelly ken kevin kim kyle lars laura lauren linda lisa louise luca lucas lucy luis luke manuel marc marco margaret maria marie mario mark
  markus marta martin mary matt matthew matthias megan melissa michael michel michelle miguel mike mohamed mohammed muhammad nancy natalie
  nathan neil nicholas nick nicolas nicole nina olga oliver olivia olivier pablo paolo patricia patrick paul paula pedro peter phil philip
  philippe pierre piotr priya rachel rafael rahul rebecca ricardo richard rick rob robert roberto robin roger ryan sabine sam samantha samuel
  sandra sara sarah scott sean sebastian sergio sharon simon sophie stefan stephanie stephen steve steven stuart susan thomas tim timothy
  tobias todd tom tomasz tony tyler victor vincent wei william wolfgang zach`);

/** Whether a folded text, or a part of it between commas, is a place's name and no more. */
export function namesPlace(folded: string): boolean {
  return folded.split(/[,/(|·]| - /, 4).some((part) => PLACES.has(part.replace(/[^\p{L}]+/gu, "")));
}

/** The share of a text's names, between commas, that are a person's. */
export function namesPeople(text: string): number {
  return share(text.slice(0, 120).split(/[,;&]| and /, 3), (name) => {
    const given = /^ ?(\p{Lu}\p{Ll}+)(?: (?:van|von|de|\p{Lu}[\p{L}.'’-]*)){1,3} ?$/u.exec(name)?.[1];
    return given && GIVEN_NAMES.has(given.toLowerCase().normalize("NFD").replace(/\p{M}/gu, ""));
  });
}
