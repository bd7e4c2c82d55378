"""What the ranker's trees know of each shortlisted candidate."""

import math

import numpy as np

from dateline.arrays import Array, kernel
from dateline.gazetteer.layout import PlaceType
from dateline.resolution.field import Field
from dateline.resolution.learned.beliefs import holds, shares, squared_km
from dateline.resolution.learned.company import LISTED, QUALIFIED, QUALIFIER, SAME_EVENT, SAME_SENTENCE, Company
from dateline.tagging.cues import Cue
from dateline.trees import Features

# Sums over the other names' candidates, each weighted by the belief in it; the distances are the least.
COHERENCE = (
    *("same_country", "same_state", "same_county", "within_25_km", "within_80_km", "within_250_km", "within_800_km"),
    *("country_named", "state_named", "county_named", "holds_others", "same_place"),
    *("qualifier_holds", "qualifier_state_elsewhere", "qualifier_country_elsewhere", "holds_qualified"),
    *("listed_with_like", "listed_with_unlike", "listed_with_near", "sentence_same_country", "event_same_state"),
    *("km_to_believed", "km_to_any"),
)
_RELATIVE = (
    *("population", "names", "prior", "belief", "support"),
    *("same_country", "same_state", "within_80_km", "within_250_km", "country_named", "state_named", "qualifier_holds"),
)
_FAR_KM = 13000.0
_CUES = np.array([cue.value for cue in Cue])[:, None]
# Sold to anyone, so they say nothing about the publisher.
_VANITY_DOMAINS = frozenset(("ai", "cc", "co", "fm", "io", "ly", "me", "tv", "ws"))


def candidate_features(field: Field, sites: Array, company: Company, priors: Array, beliefs: Array) -> Features:
    places, name = field.places, field.name_of
    believed = shares(field, beliefs)
    weights = believed * company.likelihood[name]
    features = {
        "population": np.log1p(places["population"]),
        "names": np.log1p(places["names"], dtype=np.float64),
        "type": places["type"],
        "seat": places["seat"],
        "kind": field.candidates["kind"],
        "alternation": field.candidates["alternation"],
        "prior": priors,
        "belief": beliefs,
        "support": beliefs - priors,
        "believed": believed,
        "publisher_country": _publisher_country(field),
    }
    coherence = _coherence(sites, field.candidate_starts, weights, company.others, company.bonds)
    features |= zip(COHERENCE, coherence, strict=True)
    values = np.array([features[key] for key in _RELATIVE])
    firsts = np.flatnonzero(np.diff(name, prepend=-1))
    highest = np.maximum.reduceat(values, firsts, axis=1).repeat(np.diff(firsts, append=len(name)), axis=1)
    features |= zip((f"{key}_behind" for key in _RELATIVE), highest - values, strict=True)
    of_names = name_features(field, company, weights)
    features |= zip(of_names, np.array(list(of_names.values()), np.float32)[:, name], strict=True)
    for key in ("same_country", "same_state", "within_250_km"):
        features[f"{key}_share"] = features[key] / np.maximum(features["company"], 1)
    return features


def name_features(field: Field, company: Company, weights: Array) -> Features:
    """Of each name and of the kind of text around it, given a weight for each candidate."""
    places = field.places

    def around(values: Array) -> Array:
        return np.asarray(np.append(field.totals(weights * values), 0)[company.others].sum(axis=1))

    size = around(np.ones(len(weights)))
    cues = np.array([name.cues for name in field.names], np.int64)
    return {
        "company": size,
        "company_countries": around(places["type"] <= PlaceType.COUNTRY) / (size + 0.01),
        "company_small": around(places["population"] < 100_000) / (size + 0.01),
        "namesakes": np.array([len(name.candidates) for name in field.names]),
        "mentions": company.mentions,
        "letters": np.array([len(name.text) for name in field.names]),
        "words": np.array([name.text.count(" ") for name in field.names]),
        **dict(zip((f"cue_{cue.name}".lower() for cue in Cue), (cues & _CUES) > 0, strict=True)),
    }


def _publisher_country(field: Field) -> Array:
    """1 where the publisher's domain is that of the candidate's country, -1 where it is another's, else 0."""
    domains = [(document.source or "").rpartition(".")[2].lower() for document in field.documents]
    rows = {
        domain: -1 if domain in _VANITY_DOMAINS else field.gazetteer.country_row("gb" if domain == "uk" else domain)
        for domain in set(domains)
    }
    home = np.array([rows[domain] for domain in domains])[field.document_of[field.name_of]]
    return np.asarray(np.where(home == field.places["country"], 1, -1) * (home >= 0))


@kernel
def _coherence(sites: Array, starts: Array, weights: Array, others: Array, bonds: Array) -> Array:
    found = np.zeros((len(sites), len(COHERENCE)), np.float32)
    for name in range(len(others)):
        for candidate in range(starts[name], starts[name + 1]):
            site, sums = sites[candidate], found[candidate]
            to_believed = to_any = _FAR_KM**2
            for slot in range(others.shape[1]):
                other, bond = others[name, slot], bonds[name, slot]
                if other < 0:
                    break
                for index in range(starts[other], starts[other + 1]):
                    near, weight = sites[index], weights[index]
                    if near["row"] == site["row"]:
                        sums[11] += weight
                        continue
                    local = min(site["type"], near["type"]) > PlaceType.COUNTRY
                    squared = squared_km(site, near) if local else _FAR_KM**2
                    inside, outside = holds(near, site), holds(site, near)
                    to_any = min(to_any, squared)
                    if bond & QUALIFIER and inside:
                        sums[12] = 1
                    if bond & QUALIFIED and outside:
                        sums[15] = 1
                    if weight < 0.003:
                        continue
                    if weight > 0.4:
                        to_believed = min(to_believed, squared)
                    country = site["country"] == near["country"] and site["country"] >= 0
                    state = site["admin1"] == near["admin1"] and site["admin1"] >= 0
                    sums[0] += weight * country
                    sums[1] += weight * state
                    sums[2] += weight * (site["admin2"] == near["admin2"] and site["admin2"] >= 0)
                    sums[3] += weight * (squared < 25.0**2)
                    sums[4] += weight * (squared < 80.0**2)
                    sums[5] += weight * (squared < 250.0**2)
                    sums[6] += weight * (squared < 800.0**2)
                    sums[7] += weight * (near["row"] == site["country"])
                    sums[8] += weight * (near["row"] == site["admin1"])
                    sums[9] += weight * (near["row"] == site["admin2"])
                    sums[10] += weight * outside
                    if bond & QUALIFIER and not inside:
                        sums[13] += weight * (near["type"] == PlaceType.STATE)
                        sums[14] += weight * (near["type"] == PlaceType.COUNTRY)
                    if bond & LISTED:
                        sums[16 if near["type"] == site["type"] else 17] += weight
                        sums[18] += weight * (squared < 250.0**2)
                    sums[19] += weight * (country and bond & SAME_SENTENCE > 0)
                    sums[20] += weight * (state and bond & SAME_EVENT > 0)
            sums[21], sums[22] = math.sqrt(to_believed), math.sqrt(to_any)
    return found.T
