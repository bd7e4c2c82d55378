"""What the ranker's trees know of each shortlisted candidate."""

import math

import numpy as np

from dateline.arrays import Array, kernel
from dateline.gazetteer.layout import NameKind, PlaceType, Seat
from dateline.network import Network
from dateline.resolution.field import Field
from dateline.resolution.learned.beliefs import english_speaking, holds, is_stretch, shares, squared_km
from dateline.resolution.learned.company import LISTED, QUALIFIED, QUALIFIER, SAME_EVENT, SAME_SENTENCE, Company
from dateline.resolution.learned.publishers import publisher_features
from dateline.tagging.alternations import Alternation
from dateline.tagging.cues import cue_features
from dateline.tagging.retrieval import ALIKE, SPELLED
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
    *("population", "names", "linked", "prior", "belief", "support"),
    *("same_country", "same_state", "within_80_km", "within_250_km", "country_named", "state_named", "qualifier_holds"),
)
_FAR_KM = 13000.0
# The ranker also learns from the links that the starter network counts, so a few prove nothing.
_CHANCE_LINKS = 3
_PAIRED = (
    *(("cue_street", "by_part"), ("cue_building", "by_part"), ("cue_qualifies", "is_county")),
    *(("cue_town", "is_town"), ("cue_county", "is_county"), ("cue_state", "is_state"), ("cue_nature", "is_feature")),
    *(("cue_dateline", "is_town"), ("cue_qualifies", "is_town"), ("cue_after_direction", "is_town")),
    *(("cue_acts", "is_capital"), ("company_countries", "is_capital"), ("company_countries", "population")),
    *(("alone", "division_named_as_capital"), ("alone", "is_state"), ("cue_after_locative", "is_town")),
    *(("company_capitals", "is_capital"), ("company_capitals", "population")),
    *(("company_small", "population"), ("in_publisher", "population"), ("in_publisher", "is_town")),
)


def candidate_features(
    field: Field, sites: Array, company: Company, priors: Array, beliefs: Array, starter: Network
) -> Features:
    places, name = field.places, field.name_of
    believed = shares(field, beliefs)
    weights = believed * field.likelihood[name]
    features = {
        "population": np.log1p(places["population"]),
        "names": np.log1p(places["names"], dtype=np.float64),
        "type": places["type"],
        "seat": places["seat"],
        "kind": field.candidates["kind"],
        "alternation": field.candidates["alternation"],
        "linked": np.log1p(np.maximum(starter.link_counts(field.keys, field.ids, capped=False) - _CHANCE_LINKS, 0)),
        "prior": priors,
        "belief": beliefs,
        "support": beliefs - priors,
        "believed": believed,
        "english_speaking": english_speaking(field),
        "in_united_states": places["country"] == field.gazetteer.country_row("US"),
        "constant": np.ones(len(name)),
        **publisher_features(field, sites),
        **_kind_of_place_and_match(field),
    }
    coherence = _coherence(sites, field.candidate_starts, weights, company.others, company.bonds)
    features |= zip(COHERENCE, np.log1p(coherence), strict=True)
    values = np.array([features[key] for key in _RELATIVE])
    firsts = np.flatnonzero(np.diff(name, prepend=-1))
    highest = np.maximum.reduceat(values, firsts, axis=1).repeat(np.diff(firsts, append=len(name)), axis=1)
    features |= zip((f"{key}_behind" for key in _RELATIVE), highest - values, strict=True)
    of_names = name_features(field, company, weights)
    features |= zip(of_names, np.array(list(of_names.values()), np.float32)[:, name], strict=True)
    for key in ("same_country", "same_state", "within_250_km"):
        features[f"{key}_share"] = np.expm1(features[key]) / np.maximum(features["company"], 1)
    features["alone"] = features["same_state"] + features["listed_with_like"] + features["cue_state"] < 0.2
    features["contradicts_qualifier"] = features["qualifier_holds_behind"]
    # What holds for a whole name can tell its candidates apart only together with something of theirs.
    for of_name, of_place in _PAIRED:
        features[f"{of_name}_and_{of_place}"] = features[of_name] * features[of_place]
    return features


def _kind_of_place_and_match(field: Field) -> Features:
    types, kinds, alternations = field.places["type"], field.candidates["kind"], field.candidates["alternation"]
    likeness = field.candidates["likeness"]
    spelled = likeness & SPELLED > 0
    capital = field.places["seat"] == Seat.COUNTRY
    beside_capital = (field.totals(capital & (kinds == NameKind.PRIMARY)) > 0)[field.name_of]
    return {
        "division_named_as_capital": beside_capital & (types > PlaceType.COUNTRY) & (types < PlaceType.CITY),
        "is_country": types == PlaceType.COUNTRY,
        "is_region": types < PlaceType.COUNTRY,
        "is_state": types == PlaceType.STATE,
        "is_county": types == PlaceType.COUNTY,
        "is_town": types == PlaceType.CITY,
        "is_feature": types > PlaceType.NEIGHBOURHOOD,
        "is_capital": capital,
        "is_uncounted": field.places["population"] == 0,
        "by_alternate": kinds == NameKind.ALTERNATE,
        "by_unlike_alternate": (kinds == NameKind.ALTERNATE) & (likeness & ALIKE == 0),
        "by_shortened": kinds == NameKind.SHORTENED,
        "by_abbreviation": kinds == NameKind.ABBREVIATION,
        "by_code": kinds == NameKind.CODE,
        "by_demonym": alternations == Alternation.DEMONYM,
        "by_part": (alternations == Alternation.PART) | (alternations == Alternation.DIRECTION),
        "by_stretch": is_stretch(field),
        "spelled": spelled,
        "spelled_otherwise": ~spelled & (field.totals(spelled & (kinds <= NameKind.ABBREVIATION)) > 0)[field.name_of],
    }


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
        "company_capitals": around(places["seat"] == Seat.COUNTRY) / (size + 0.01),
        "company_small": around(places["population"] < 100_000) / (size + 0.01),
        "namesakes": np.log1p([len(name.candidates) for name in field.names]),
        "mentions": company.mentions,
        "letters": np.array([len(name.text) for name in field.names]),
        "words": np.array([name.text.count(" ") for name in field.names]),
        **cue_features(cues),
    }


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
