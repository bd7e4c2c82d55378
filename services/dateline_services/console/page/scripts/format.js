// Numbers and places as people read them.

const countries = new Intl.DisplayNames("en", { type: "region" });

export const count = new Intl.NumberFormat("en").format;
export const percent = new Intl.NumberFormat("en", { style: "percent" }).format;
export const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, notation: "compact" }).format;

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** The places that hold `place`, smallest first. */
export function containers(place) {
  if (place.type === "country") return [];
  // A user's own places may carry any country code, and Intl throws on one that is malformed.
  const country = /^[A-Z]{2}$/.test(place.country) ? countries.of(place.country) : place.country;
  return [place.admin2, place.admin1, country].filter((name) => name && name !== place.name);
}

export const fullName = (place) => [place.name, ...containers(place).slice(-2)].join(", ");
