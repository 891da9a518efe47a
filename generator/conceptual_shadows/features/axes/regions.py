"""The atlas's regions: groups of axes that share a topic."""

from dataclasses import dataclass, replace

import numpy as np

from conceptual_shadows.core.items import Items
from conceptual_shadows.core.layout import Layout
from conceptual_shadows.core.neighbours import unit_rows
from conceptual_shadows.core.taxonomy import Taxonomy, members
from conceptual_shadows.features.axes.fit import Fit, lay_out
from conceptual_shadows.features.axes.naming import ALPHA, TABOO, shortened, surprise, typical_words

# Everyday topics, each a union of WordNet classes. The list is model-labelled: it offers labels,
# and the embedding decides which axes, if any, get them. Earlier labels win the room on the map.
TOPICS = {
    "food": "noun.food cooking.n.01 restaurant.n.01 taste_property.n.01",
    "animals": "animal.n.01",
    "medicine": "medicine.n.01 medicine.n.02 ill_health.n.01 disorder.n.01 symptom.n.01 drug.n.01 "
    "medical_procedure.n.01 health_professional.n.01 medical_science.n.01 body_part.n.01",
    "music": "music.n.01 musical_instrument.n.01 musician.n.01 musical_organization.n.01",
    "sport": "sport.n.01 athlete.n.01 athletic_game.n.01 contest.n.01 exercise.n.01",
    "places": "district.n.01 geographical_area.n.01",
    "clothing": "clothing.n.01 footwear.n.02 fabric.n.01 needlework.n.01",
    "computing": "computer_science.n.01 software.n.01 computer.n.01 computer_network.n.01",
    "numbers": "number.n.02 rank.n.02",
    "money": "assets.n.01 liabilities.n.01 monetary_unit.n.01 cost.n.01 finance.n.01",
    "law": "law.n.01 crime.n.01 legal_document.n.01 due_process.n.01",
    "plants": "plant.n.02 plant_part.n.01 botany.n.02",
    "vehicles": "conveyance.n.03",
    "religion": "religion.n.01 religion.n.02 spiritual_being.n.01 religious_person.n.01 "
    "spiritual_leader.n.01 sacred_text.n.01 theology.n.01",
    "politics": "politics.n.02 politician.n.01 political_orientation.n.01 vote.n.01 ruler.n.02",
    "chemistry": "chemistry.n.01 compound.n.02 chemical_element.n.01 chemical_process.n.01",
    "biology": "biology.n.01 cell.n.02 microorganism.n.01 macromolecule.n.01 organic_process.n.01",
    "home": "furniture.n.01 home_appliance.n.01 housing.n.01 room.n.01 building_material.n.01",
    "machines": "machinery.n.01 mechanism.n.05 tool.n.01 engine.n.01",
    "electronics": "electrical_device.n.01 electronic_equipment.n.01 electronic_device.n.01",
    "military": "military.n.01 serviceman.n.01 military_unit.n.01 weapon.n.01",
    "language": "language.n.01 linguistics.n.01 grammar.n.01 language_unit.n.01 "
    "written_symbol.n.01",
    "books": "literary_composition.n.01 book.n.01 book.n.02 writer.n.01",
    "film, TV": "movie.n.01 broadcasting.n.01 actor.n.01 broadcast.n.02",
    "art": "art.n.01 art.n.02 painter.n.01",
    "games": "card_game.n.01 board_game.n.01 game_of_chance.n.01 computer_game.n.01",
    "rocks": "geology.n.01 mineral.n.01 rock.n.02 gem.n.02",
    "maths": "mathematics.n.01 figure.n.06",
    "physics": "physics.n.01 particle.n.02 celestial_body.n.01 astronomy.n.01",
    "science": "science.n.01 scientist.n.01",
    "school": "education.n.01 educational_institution.n.01 student.n.01 academic_degree.n.01",
    "business": "enterprise.n.02 businessperson.n.01 commerce.n.01",
    "family": "relative.n.01",
    "weather": "atmospheric_phenomenon.n.01",
    "colours": "color.n.01",
    "time": "time_period.n.01",
    "philosophy": "philosophy.n.02 philosophical_doctrine.n.01",
    "feelings": "noun.feeling verb.emotion",
    "traits": "trait.n.01",
    "people": "person.n.01",
    "adverbs": "adverb",
    "verbs": "verb",
    "adjectives": "adjective",
}
TOPIC_COSINE = 0.28  # between a topic's words and an axis's top words
# That cosine plus the share of top words in the topic. Slang and foreign words fall into WordNet's
# classes by their spelling ("mon", "fri", "alto"), but only a few do, and they lie far from it.
TOPIC_FIT = 0.65
TOPIC_SAMPLE = 1000
CLUSTER_LEVEL = 0.7  # of the way from the cosine of any two axes up to that of neighbours
LONGEST_LABEL = 14
TABOO_LABEL = "taboo"


@dataclass(frozen=True)
class Region:
    label: str
    axes: list[int]
    patches: list[list[int]]  # the same axes, split where they do not touch; largest first
    is_topic: bool  # else the label is only a typical word
    share: float | None = None  # of its axes' top words, in the topic's WordNet classes
    expected: float | None = None  # the same share of all words


@dataclass(frozen=True)
class Atlas:
    layout: Layout
    regions: list[Region]  # topics in the order of `TOPICS`, and then any clusters


def make_atlas(
    fit: Fit, names: list[str | None], items: Items, taxonomy: Taxonomy | None, seed: int
) -> Atlas:
    """Where topics leave most named axes out, as in other languages, clusters fill the map."""
    taboo = np.array([bool(name and name.startswith(TABOO)) for name in names])
    named = np.array([name is not None for name in names])
    inside = _topic_words(items, taxonomy) if taxonomy else None
    found = -1 if inside is None else _topic_of_axes(fit, items, inside)
    topics = np.where(taboo, len(TOPICS), np.where(named, found, -1))
    layout = lay_out(fit, seed, topics)
    regions = []
    for number, label in enumerate([*TOPICS, TABOO_LABEL]):
        if axes := np.flatnonzero(topics == number).tolist():
            region = Region(label, axes, patches_of(layout, axes), True)
            if inside is not None and label in TOPICS:
                share = float(inside[number, fit.top[axes]].mean())
                region = replace(region, share=share, expected=float(inside[number].mean()))
            regions.append(region)
    free = named & (topics < 0)
    clusters = _clusters(fit, layout, free) if 2 * free.sum() > named.sum() else []
    for axes in sorted(clusters, key=len, reverse=True):
        label = _typical_label(fit, axes, items, {region.label for region in regions})
        regions.append(Region(label, axes, patches_of(layout, axes), False))
    return Atlas(layout, regions)


def _typical_label(fit: Fit, axes: list[int], items: Items, taken: set[str]) -> str:
    rows = np.unique(fit.top[axes])
    words = typical_words(rows, items, items.vectors[rows] - fit.mean)
    plain = (w for w in words[:20] if w.isalpha() and 2 < len(w) <= LONGEST_LABEL)
    return next((word for word in plain if word not in taken), shortened(words[0], LONGEST_LABEL))


def _topic_words(items: Items, taxonomy: Taxonomy) -> np.ndarray:
    """Topics x words, true where a word has a sense in the topic."""
    senses = taxonomy.senses_of(items.labels)
    synsets = (taxonomy.with_terms(classes.split()) for classes in TOPICS.values())
    return np.stack([members(senses, inside, len(items)) for inside in synsets])


def _topic_of_axes(fit: Fit, items: Items, inside: np.ndarray) -> np.ndarray:
    """Each axis's topic, or -1. WordNet must find it enriched, and the embedding must agree."""

    def centre(rows: np.ndarray) -> np.ndarray:
        sample = items.vectors[rows[:: len(rows) // TOPIC_SAMPLE + 1]]
        return unit_rows(unit_rows(sample - fit.mean).sum(axis=0))

    topics = np.stack([centre(np.flatnonzero(words)) for words in inside])
    cosines = np.stack([centre(rows) for rows in fit.top]) @ topics.T
    drawn = fit.top.shape[1]
    hits = inside[:, fit.top].sum(axis=2).T
    surprises = surprise(hits, inside.mean(axis=1) * drawn, drawn)
    passes = (surprises > np.log(surprises.size / ALPHA**2)) & (cosines > TOPIC_COSINE)
    passes &= cosines + hits / drawn > TOPIC_FIT
    scores = np.where(passes, cosines * np.sqrt(surprises.clip(0)), 0)
    return np.where(passes.any(axis=1), scores.argmax(axis=1), -1)


def _clusters(fit: Fit, layout: Layout, among: np.ndarray) -> list[list[int]]:
    """Groups of alike axes, among those that are true."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if among.sum() < 2:
        return np.argwhere(among).tolist()
    similarity = fit.similarity()
    chance = fit.chance_cosine()
    level = chance + CLUSTER_LEVEL * (layout.score(similarity) - chance)
    distances = 1 - similarity[np.ix_(among, among)][np.triu_indices(among.sum(), 1)]
    groups = np.zeros(len(among), int)
    groups[among] = fcluster(linkage(distances.clip(0), "average"), 1 - max(level, 0.2), "distance")
    return [np.flatnonzero(groups == group).tolist() for group in range(1, groups.max() + 1)]


def patches_of(layout: Layout, axes: list[int]) -> list[list[int]]:
    from scipy import ndimage

    occupants = layout.occupants()
    grid, count = ndimage.label(np.isin(occupants, axes))
    patches = [occupants[grid == patch].tolist() for patch in range(1, count + 1)]
    return sorted(patches, key=len, reverse=True)
