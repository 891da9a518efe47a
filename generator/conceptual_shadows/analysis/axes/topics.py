"""Everyday topics that can label a region of the atlas, each as a union of WordNet classes.

The list is model-labelled. It offers labels; the embedding decides which axes, if any, get them.
Where labels compete for room, earlier ones win.
"""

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
